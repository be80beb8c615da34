import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';

const writers = () => import('./write-vtk.ts');

export const VTK: Format = {
  name: 'VTK',
  extension: 'vtk',
  up: 'z',
  recognises: (head) => startsWith(head, /^# vtk DataFile/i),
  reader: async () => (await import('./read-vtk.ts')).readVtk,
  writers: {
    mesh: async () => (await writers()).writeVtk,
    curves: async () => (await writers()).writeVtk,
    cloud: async () => (await writers()).writeVtk,
    voxels: async () => (await writers()).writeVtkImage,
  },
};

const writeVtp = async () => (await import('./write-vtp.ts')).writeVtp;

export const VTP: Format = {
  name: 'VTP',
  extension: 'vtp',
  up: 'z',
  recognises: (head) => startsWith(head, /^\s*(<[?!][^>]*>\s*)*<VTKFile\b/),
  reader: async () => (await import('./read-vtk.ts')).readVtp,
  writers: { mesh: writeVtp, curves: writeVtp, cloud: writeVtp },
};
