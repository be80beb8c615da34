import { defineTool } from '../define-tool.ts';

export const ground = defineTool({
  name: 'ground',
  title: 'Ground',
  summary: 'Gives class 2 to the points of the bare earth, under trees and between buildings.',
  inputs: [{ name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'A survey from the air or from the ground.' }],
  parameters: [
    {
      name: 'cell',
      label: 'Cell',
      help: 'The terrain is laid through the lowest point of each square of this size. It follows the spacing by default; a larger one removes more low plants, and rounds off ridges.',
      type: 'length',
      placeholder: 'S',
      panel: 'more',
    },
    {
      name: 'tolerance',
      label: 'Tolerance',
      help: 'How far above smooth terrain a ground point may lie. By default, three times the noise and at least 10 cm.',
      type: 'length',
      placeholder: 'D',
      panel: 'more',
    },
  ],
  output: { kind: 'cloud', suffix: 'ground', colorBy: 'classification' },
  figures: { groundFraction: 'fraction', cell: 'length' },
  isCpuOnly: true,
  example: 'meshwright ground survey.laz -o classified.laz',
  load: () => import('./ground.ts'),
});
