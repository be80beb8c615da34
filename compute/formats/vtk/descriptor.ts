import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';

export const VTK: Format = {
  name: 'VTK',
  extension: 'vtk',
  up: 'z',
  recognises: (head) => startsWith(head, /^# vtk DataFile/i),
  reader: async () => (await import('./read-vtk.ts')).readVtk,
  writers: { curves: async () => (await import('./write-vtk.ts')).writeVtk },
};
