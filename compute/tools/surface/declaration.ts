import type { ToolDeclaration } from '../declaration.ts';
import { RESOLUTION, SMOOTHING_ROUNDS, SOLID_INPUT } from '../voxel-editing/declarations.ts';

export const surface: ToolDeclaration = {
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
  example: 'meshwright surface skull.nrrd -o skull.stl',
  load: async () => (await import('./surface.ts')).surfaceSolid,
};
