import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';

export const PCD: Format = {
  name: 'PCD',
  extension: 'pcd',
  up: 'z',
  tileRanks: { pcd: 4 },

  recognises: (head) =>
    startsWith(head, /^\s*(#[^\r\n]*[\r\n]\s*)*(VERSION[ \t][^\r\n]*[\r\n]\s*)?(FIELDS|COLUMNS)[ \t]/i),
  reader: async () => (await import('./read-pcd.ts')).readPcd,
  previewer: async () => (await import('./read-pcd.ts')).previewPcd,
  writers: {},
};
