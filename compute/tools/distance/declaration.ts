import { DISTANCE } from '../../geometry/attribute.ts';
import { defineTool } from '../define-tool.ts';
import { RESOLUTION, SOLID_INPUT } from '../shared/solid-parameters.ts';

export const distance = defineTool({
  name: 'distance',
  title: 'Distance field',
  summary: "Gives each voxel its signed distance from the solid's surface, below zero inside.",
  inputs: [SOLID_INPUT],
  parameters: [
    {
      name: 'margin',
      label: 'Margin',
      help: "How far outside the solid the field reaches, in the model's units.",
      type: 'number',
      placeholder: 'D',
      default: 0,
    },
    {
      name: 'full',
      label: 'Fill the grid',
      help: 'Gives a value to every voxel of the grid and its margin, as programs that read distance fields expect.',
      type: 'switch',
    },
    RESOLUTION,
  ],
  output: { kind: 'voxels', suffix: 'distance', colorBy: DISTANCE, style: { slice: 'z', sliceAt: 0.5 } },
  isCpuOnly: true,
  figures: { leastDistance: 'length', greatestDistance: 'length' },
  example: 'meshwright distance part.stl -o field.nrrd --margin 5 --full',
  load: () => import('./distance.ts'),
});
