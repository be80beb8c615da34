import type { ToolDeclaration } from '../declaration.ts';
import { VIEWS } from './views-attribute.ts';

export const occlusion: ToolDeclaration = {
  name: 'occlusion',
  title: 'Occlusion',
  summary: 'Counts the cameras that see each point of a cloud.',
  inputs: [
    { name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'The points to test.' },
    { name: 'cameras', kinds: ['cameras'], label: 'Cameras', help: "A COLMAP text model, in the cloud's coordinates." },
  ],
  parameters: [
    {
      name: 'nearest',
      label: 'Nearest point only',
      help: 'Count only the nearest point of each pixel. Otherwise the points just behind it, on the same surface, count too.',
      type: 'switch',
    },
  ],
  output: { kind: 'cloud', suffix: 'views', colorBy: VIEWS },
  example: 'meshwright occlusion survey.las --cameras sparse/0 -o seen.las',
  load: async () => (await import('./occlusion.ts')).countViews,
};
