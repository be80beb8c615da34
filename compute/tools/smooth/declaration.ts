import { defineTool } from '../define-tool.ts';
import { CREASE } from '../shared/crease.ts';

export const smooth = defineTool({
  name: 'smooth',
  title: 'Smooth',
  summary: "Takes a scan's noise off a mesh, without shrinking it or rounding its creases.",
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to smooth.' }],
  parameters: [
    {
      name: 'rounds',
      label: 'Rounds',
      help: 'More rounds take off more noise, and more fine detail.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      max: 100,
      default: 3,
    },
    CREASE,
  ],
  output: { kind: 'mesh', suffix: 'smoothed' },
  figures: { meanMove: 'length', largestMove: 'length' },
  bytesPerTriangle: 250,
  isCpuOnly: true,
  farPieces: 'gathered',
  example: 'meshwright smooth scan.ply -o smooth.ply',
  load: () => import('./smooth.ts'),
});
