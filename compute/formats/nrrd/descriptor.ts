import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const NRRD: Format = {
  name: 'NRRD',
  extension: 'nrrd',
  aliases: ['nhdr'],
  up: 'z',
  recognises: (head) => hasSignature(head, 'NRRD000'),
  reader: async () => (await import('./read-nrrd.ts')).readNrrd,
  writers: { voxels: async () => (await import('./write-nrrd.ts')).writeNrrd },
};
