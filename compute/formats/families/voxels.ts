import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const VOXEL_FORMATS: Format[] = [
  {
    name: 'binvox',
    extension: 'binvox',
    up: 'y',
    recognises: (head) => hasSignature(head, '#binvox'),
    reader: async () => (await import('../binvox/read-binvox.ts')).readBinvox,
    writers: { voxels: async () => (await import('../binvox/write-binvox.ts')).writeBinvox },
  },
];
