import { type Notice, useJobs } from './job-state.ts';

const MAX_NOTICES = 4;
let lastId = 0;

export function notify(level: Notice['level'], text: string): void {
  useJobs.setState(({ notices }) => ({
    notices: [...notices.filter((notice) => notice.text !== text), { id: ++lastId, level, text }].slice(-MAX_NOTICES),
  }));
}

export function dismissNotice(id: number): void {
  useJobs.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}
