import type { Format } from '../format.ts';

export const SWC: Format = {
  name: 'SWC',
  extension: 'swc',
  up: 'z',
  reader: async () => (await import('./read-swc.ts')).readSwc,
  writers: { curves: async () => (await import('./write-swc.ts')).writeSwc },
};
