import { type Notice, useJobs } from './job-state.ts';

const MAX_NOTICES = 4;
let lastId = 0;

export function notify(level: Notice['level'], text: string): void {
  useJobs.setState(({ notices }) => ({
    notices: [...notices.filter((notice) => notice.text !== text), { id: ++lastId, level, text }].slice(-MAX_NOTICES),
  }));
}

/** Time enough to look up from the view and read it. A job's messages stay in the Jobs panel. */
export function readingMs({ level, text }: Notice): number {
  return (level === 'error' ? 20_000 : 8000) + 60 * text.length;
}

export function dismissNotice(id: number): void {
  useJobs.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}
