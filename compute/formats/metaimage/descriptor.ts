import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';

export const METAIMAGE: Format = {
  name: 'MetaImage',
  extension: 'mha',
  aliases: ['mhd'],
  up: 'z',
  recognises: (head) => startsWith(head, /^\s*(\w+[ \t]*=.*[\r\n]\s*)*NDims\s*=/),
  reader: async () => (await import('./read-metaimage.ts')).readMetaImage,
  writers: { voxels: async () => (await import('./write-metaimage.ts')).writeMetaImage },
};
