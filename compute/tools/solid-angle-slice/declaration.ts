import { STERADIANS } from '../../algorithms/solid-angle/steradians-attribute.ts';
import { defineTool } from '../define-tool.ts';
import { MEASURE, OBJECT } from '../shared/view-parameters.ts';

export const solidAngleSlice = defineTool({
  name: 'solid-angle-slice',
  title: 'Angle slice',
  summary: 'Colours a plane by the solid angle that a mesh fills from each place on it.',
  inputs: [OBJECT],
  parameters: [
    {
      name: 'axis',
      label: 'Across',
      help: 'The axis at right angles to the plane.',
      type: 'choice',
      choices: { up: 'The up axis', x: 'X', y: 'Y', z: 'Z' },
      default: 'up',
    },
    {
      name: 'position',
      label: 'Position',
      help: "The plane's coordinate on that axis. Without it, the plane passes through the object's centre.",
      type: 'number',
      placeholder: 'P',
      min: -Infinity,
    },
    {
      name: 'width',
      label: 'Width',
      help: "In the mesh's units. Without it, twice the object's diameter.",
      type: 'length',
      placeholder: 'W',
    },
    {
      name: 'resolution',
      label: 'Resolution',
      help: 'Samples along each side.',
      type: 'integer',
      placeholder: 'N',
      min: 2,
      max: 2048,
      default: 96,
    },
    MEASURE,
  ],
  output: { kind: 'mesh', suffix: 'slice', colorBy: STERADIANS, style: { opacity: 0.8 }, keepsInputsVisible: true },
  figures: { leastSteradians: 'solid-angle', mostSteradians: 'solid-angle' },
  example: 'meshwright solid-angle-slice statue.ply -o slice.ply --axis y --position 1.6',
  load: () => import('./solid-angle-slice.ts'),
});
