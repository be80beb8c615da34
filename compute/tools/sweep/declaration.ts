import { defineTool } from '../define-tool.ts';
import { fractionOfSize, SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';

import { READ_POSES } from './tasks.ts';

export const sweep = defineTool({
  name: 'sweep',
  title: 'Sweep a tool',
  summary: 'Removes all that a tool passes through, on a straight line or through a list of poses.',
  inputs: [
    SOLID_INPUT,
    { name: 'tool', kinds: ['mesh'], label: 'Tool', help: 'A mesh of the drill, burr or blade.', isArgument: true },
  ],
  parameters: [
    {
      name: 'depth',
      label: 'Depth',
      help: "How far the tool travels, in the model's units.",
      type: 'length',
      placeholder: 'D',
      suggest: fractionOfSize(0.25),
    },
    {
      name: 'poses',
      label: 'Poses',
      help: "A CSV file of the places of the tool's origin, x,y,z, with qw,qx,qy,qz or rx,ry,rz (degrees) or i,j,k if it turns.",
      type: 'file',
      placeholder: 'FILE.csv',
    },
    {
      name: 'direction',
      label: 'Direction',
      help: 'Of the travel to a depth. Without it, straight down.',
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      appliesWhen: (values) => !('poses' in values),
    },
    {
      name: 'aim',
      label: 'Aim the tool',
      help: 'Turns the tool, about its origin, so that what points down in its own file points along the direction.',
      type: 'switch',
      appliesWhen: (values) => !('poses' in values),
    },
    {
      name: 'from',
      label: 'Start',
      help: "Where the tool's origin starts its travel to a depth. Without it, the tool starts where it lies.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      appliesWhen: (values) => !('poses' in values),
    },
    {
      name: 'spin',
      label: 'Spin',
      help: "The tool's own axis that it spins about.",
      type: 'choice',
      choices: { none: 'None', x: 'About x', y: 'About y', z: 'About z' },
      default: 'none',
    },
    {
      name: 'pivot',
      label: 'Spin axis through',
      help: "In the tool's coordinates. Without it, its origin; or its middle, if it starts where it lies.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      appliesWhen: ({ spin }) => spin !== 'none',
    },
    ...SOLID_PARAMETERS,
  ],
  alternatives: { label: 'Move by', names: ['depth', 'poses'] },
  output: solidOutput('swept'),
  tasks: [READ_POSES],
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume', travel: 'length' },
  example: 'meshwright sweep bone.nrrd reamer.stl -o reamed.nrrd --from 0,0,40 --depth 12 --spin z',
  load: () => import('./sweep.ts'),
});
