import { defineTool } from '../define-tool.ts';

export const transform = defineTool({
  name: 'transform',
  title: 'Transform',
  summary: 'Scales, turns and then moves a layer.',
  inputs: [
    { name: 'layer', kinds: ['mesh', 'cloud', 'voxels', 'cameras', 'curves', 'raster'], label: 'Layer', help: 'What to move.' },
  ],
  parameters: [
    {
      name: 'move',
      label: 'Move',
      help: "Along x, y and z, in the layer's units.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      default: [0, 0, 0],
    },
    {
      name: 'rotate',
      label: 'Rotate',
      help: 'Degrees about x, then y, then z.',
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      default: [0, 0, 0],
    },
    {
      name: 'scale',
      label: 'Scale',
      help: 'Multiplies every length.',
      type: 'number',
      placeholder: 'S',
      min: 1e-9,
      default: 1,
    },
    {
      name: 'pivot',
      label: 'Pivot',
      help: "The point to turn and scale about. It is the layer's centre if left out.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
    },
  ],
  output: { suffix: 'moved', isEdit: true },
  isCpuOnly: true,
  acceptsDegrees: true,
  farPieces: 'exact',
  example: 'meshwright transform scan.ply -o upright.ply --rotate 90,0,0 --scale 1000',
  load: () => import('./transform.ts'),
});
