import type { Format } from '../format.ts';

export const SVG: Format = {
  name: 'SVG',
  extension: 'svg',
  up: 'z',
  // A drawing is in paper coordinates, so no .prj file goes with it.
  holdsCrsOf: ['curves'],
  writers: { curves: async () => (await import('./write-svg.ts')).writeSvg },
};
