import { defineTool } from '../define-tool.ts';
import { SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';

export const booleanTool = defineTool({
  name: 'boolean',
  title: 'Boolean',
  summary: 'Joins two solids, keeps what they share, or takes one from the other.',
  inputs: [
    {
      ...SOLID_INPUT,
      solid: { masksScan: ({ mesh, operation }) => !mesh && operation !== 'union', takesShear: true },
    },
    {
      name: 'other',
      kinds: ['voxels', 'mesh'],
      label: 'Other solid',
      help: 'A mesh, or a grid with any place, voxel size and axes.',
      isArgument: true,
      solid: { takesShear: true },
    },
  ],
  parameters: [
    {
      name: 'operation',
      label: 'Operation',
      help: 'Subtract takes the other solid from the first.',
      type: 'choice',
      choices: { subtract: 'Subtract', union: 'Union', intersect: 'Intersect' },
      default: 'subtract',
    },
    ...SOLID_PARAMETERS,
  ],
  output: solidOutput('boolean'),
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume', addedVolume: 'volume' },
  example: 'meshwright boolean bone.nrrd implant.stl -o seat.nrrd --operation subtract',
  load: () => import('./boolean.ts'),
});
