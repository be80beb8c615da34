import type { Format } from '../format.ts';
import { isBinaryStl, isTextStl } from './signature.ts';

export const STL: Format = {
  name: 'STL',
  extension: 'stl',
  expects: { units: 'mm', up: 'z' },
  up: 'z',
  mediaType: 'model/stl',

  recognises: (head, size) => isBinaryStl(head, size) || isTextStl(head),
  reader: async () => (await import('./read-stl.ts')).readStl,
  writers: { mesh: async () => (await import('./write-stl.ts')).writeStl },
};
