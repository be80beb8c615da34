import { defineTool } from '../define-tool.ts';

export const nearest = defineTool({
  name: 'nearest',
  title: 'Nearest point',
  summary: 'Gives the exact coordinates of the vertex, cloud point or camera that is nearest to a place.',
  inputs: [{ name: 'layer', kinds: ['mesh', 'cloud', 'cameras'], label: 'Layer', help: 'What to search.' }],
  parameters: [
    {
      name: 'at',
      label: 'At',
      help: 'The place.',
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      isRequired: true,
    },
  ],
  isCpuOnly: true,
  isUnlisted: true,
  farPieces: 'exact',
  figures: { point: 'position', distance: 'length' },
  example: 'meshwright nearest survey.las --at 500020,4500031,102',
  load: () => import('./nearest.ts'),
});
