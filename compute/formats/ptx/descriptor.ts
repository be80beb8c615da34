import type { Format } from '../format.ts';

export const PTX: Format = {
  name: 'PTX',
  extension: 'ptx',
  up: 'z',
  tileRanks: { ptx: 3 },

  reader: async () => (await import('./read-ptx.ts')).readPtx,
  writers: {},
};
