import { create } from 'zustand';

export interface Notice {
  id: number;
  level: 'error' | 'warning';
  text: string;
}

const MAX_NOTICES = 4;
let lastId = 0;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function notify(level: Notice['level'], text: string): void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((notice) => notice.text !== text), { id: ++lastId, level, text }].slice(-MAX_NOTICES),
  }));
}

export function dismissNotice(id: number): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}
