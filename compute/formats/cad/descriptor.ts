import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';
import { isIges } from './signature.ts';

export const STEP: Format = {
  name: 'STEP',
  extension: 'step',
  aliases: ['stp', 'stpz'],
  up: 'z',
  mediaType: 'model/step',

  isTessellated: true,
  recognises: (head) => startsWith(head, /^\s*ISO-10303-21\s*;/i),
  reader: async () => (await import('./read-cad.ts')).readStep,
  writers: {},
};

export const IGES: Format = {
  name: 'IGES',
  extension: 'iges',
  aliases: ['igs'],
  up: 'z',
  mediaType: 'model/iges',

  isTessellated: true,
  recognises: isIges,
  reader: async () => (await import('./read-cad.ts')).readIges,
  writers: {},
};
