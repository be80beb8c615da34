import type { Format } from '../format.ts';

export const DXF: Format = {
  name: 'DXF',
  extension: 'dxf',
  up: 'z',
  writers: { curves: async () => (await import('./write-dxf.ts')).writeDxf },
};
