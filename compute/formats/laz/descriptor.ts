import type { Format } from '../format.ts';
import { LAS } from '../las/descriptor.ts';

export const LAZ: Format = {
  name: 'LAZ',
  extension: 'laz',
  up: 'z',
  holdsCrsOf: ['cloud'],

  tileRanks: { laz: 1 },

  mediaType: 'application/vnd.laszip',

  reader: LAS.reader,
  previewer: LAS.previewer,
  writers: { cloud: async () => (await import('./write-laz.ts')).writeLaz },
};
