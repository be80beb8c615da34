import type { Format } from '../format.ts';
import { isZip, startsWith } from '../signatures.ts';

export const THREE_MF: Format = {
  name: '3MF',
  extension: '3mf',
  up: 'z',
  mediaType: 'model/3mf',

  expects: { units: 'mm', up: 'z' },
  isZip: true,
  // An office document has such entries too, and the reader then says what it lacks.
  recognises: (head) => isZip(head) && startsWith(head, /\[Content_Types\]\.xml|_rels\/\.rels|3D\/3dmodel\.model/i),
  reader: async () => (await import('./read-3mf.ts')).read3mf,
  writers: { mesh: async () => (await import('./write-3mf.ts')).write3mf },
};
