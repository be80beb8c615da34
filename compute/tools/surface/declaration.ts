import { SMOOTHING_ROUNDS } from '../../algorithms/isosurface/defaults.ts';
import { defineTool } from '../define-tool.ts';
import { RESOLUTION, SOLID_INPUT } from '../shared/solid-parameters.ts';

export const surface = defineTool({
  name: 'surface',
  title: 'Surface',
  summary: 'Makes a smooth, closed, manifold mesh of a solid.',
  inputs: [{ ...SOLID_INPUT, solid: { takesShear: true } }],
  parameters: [
    {
      name: 'smoothing',
      label: 'Smoothing',
      help: 'Rounds of smoothing. However many there are, no vertex moves more than half a voxel.',
      type: 'integer',
      placeholder: 'N',
      max: 500,
      default: SMOOTHING_ROUNDS,
    },
    RESOLUTION,
  ],
  output: { kind: 'mesh', suffix: 'surface' },
  isCpuOnly: true,
  figures: { volume: 'volume' },
  example: 'meshwright surface skull.nrrd -o skull.stl',
  load: () => import('./surface.ts'),
});
