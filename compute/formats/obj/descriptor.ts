import type { Format } from '../format.ts';
import { looksLikeText, startsWith } from '../signatures.ts';

export const OBJ: Format = {
  name: 'OBJ',
  extension: 'obj',
  up: 'y',
  mediaType: 'model/obj',

  recognises: (head) => startsWith(head, /^(v[ \t]+[-+.\d]|mtllib )/m) && looksLikeText(head),
  reader: async () => (await import('./read-obj.ts')).readObj,
  writers: { mesh: async () => (await import('./write-obj.ts')).writeObj },
};

export const OBJ_POLYLINES: Format = {
  name: 'OBJ polylines',
  extension: 'obj',
  up: 'y',
  writers: { curves: async () => (await import('./write-obj-lines.ts')).writeObjLines },
};
