import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const E57: Format = {
  name: 'E57',
  extension: 'e57',
  up: 'z',
  holdsCrsOf: ['cloud'],

  tileRanks: { e57: 2 },

  mediaType: 'model/e57',

  units: 'm',
  expects: { units: 'm', up: 'z' },
  recognises: (head) => hasSignature(head, 'ASTM-E57'),
  reader: async () => (await import('./read-e57.ts')).readE57,
  previewer: async () => (await import('./read-e57.ts')).previewE57,
  writers: { cloud: async () => (await import('./write-e57.ts')).writeE57 },
};
