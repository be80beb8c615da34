import { defineTool } from '../define-tool.ts';

export const photosOfPoint = defineTool({
  name: 'photos-of-point',
  title: 'Photos of a point',
  summary: 'Lists the cameras that see one place in a cloud, nearest first.',
  inputs: [
    { name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'The points that may be in the way.' },
    { name: 'cameras', kinds: ['cameras'], label: 'Cameras', help: 'The calibrated cameras.' },
  ],
  parameters: [
    {
      name: 'at',
      label: 'Point',
      help: "The place, in the cloud's coordinates.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      isRequired: true,
    },
  ],
  isUnlisted: true,
  isCpuOnly: true,
  example: 'meshwright photos-of-point survey.las --cameras sparse/0 --at 500012.4,4500031.8,104.2',
  load: () => import('./photos-of-point.ts'),
});
