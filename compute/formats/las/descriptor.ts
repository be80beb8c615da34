import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const LAS: Format = {
  name: 'LAS',
  extension: 'las',
  up: 'z',
  holdsCrsOf: ['cloud'],

  tileRanks: { las: 1 },

  mediaType: 'application/vnd.las',

  recognises: (head) => hasSignature(head, 'LASF'),
  reader: async () => (await import('./read-las.ts')).readLas,
  previewer: async () => (await import('./read-las.ts')).previewLas,
  writers: { cloud: async () => (await import('./write-las.ts')).writeLas },
};
