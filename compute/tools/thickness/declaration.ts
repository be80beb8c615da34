import { THICKNESS } from '../../geometry/attribute.ts';
import { defineTool } from '../define-tool.ts';
import { SOLID_INPUT, SOLID_PARAMETERS } from '../shared/solid-parameters.ts';

export const thickness = defineTool({
  name: 'thickness',
  title: 'Wall thickness',
  summary: 'Gives each voxel the diameter of the largest ball that holds it and fits in the solid.',
  inputs: [SOLID_INPUT],
  parameters: [
    {
      name: 'thinnerThan',
      label: 'Too thin below',
      help: "Also reports the volume that is thinner than this, in the model's units.",
      type: 'length',
      placeholder: 'T',
    },
    ...SOLID_PARAMETERS,
  ],
  output: { kindFor: ({ mesh }) => (mesh ? 'mesh' : 'voxels'), suffix: 'thickness', colorBy: THICKNESS },
  isCpuOnly: true,
  figures: {
    volume: 'volume',
    thinVolume: 'volume',
    leastThickness: 'length',
    meanThickness: 'length',
    greatestThickness: 'length',
  },
  example: 'meshwright thickness part.stl --thinner-than 0.8 --mesh -o thickness.ply',
  load: () => import('./thickness.ts'),
});
