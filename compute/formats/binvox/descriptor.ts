import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const BINVOX: Format = {
  name: 'binvox',
  extension: 'binvox',
  up: 'y',
  recognises: (head) => hasSignature(head, '#binvox'),
  reader: async () => (await import('./read-binvox.ts')).readBinvox,
  writers: { voxels: async () => (await import('./write-binvox.ts')).writeBinvox },
};
