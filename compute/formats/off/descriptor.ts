import type { Format } from '../format.ts';
import { looksLikeText, startsWith } from '../signatures.ts';

export const OFF: Format = {
  name: 'OFF',
  extension: 'off',
  aliases: ['coff', 'noff'],
  up: 'y',
  mediaType: 'model/x-off',

  recognises: (head) =>
    startsWith(head, /^\s*(#[^\r\n]*[\r\n]\s*)*(ST)?C?N?4?n?OFF[\s\d#]/i) && looksLikeText(head.subarray(0, 8)),
  reader: async () => (await import('./read-off.ts')).readOff,
  writers: { mesh: async () => (await import('./write-off.ts')).writeOff },
};
