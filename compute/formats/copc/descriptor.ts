import type { Format } from '../format.ts';
import { LAS } from '../las/descriptor.ts';

export const COPC: Format = {
  name: 'COPC',
  extension: 'copc.laz',
  up: 'z',
  holdsCrsOf: ['cloud'],

  reader: LAS.reader,
  writers: { cloud: async () => (await import('./write-copc.ts')).writeCopc },
};
