import { defineTool } from '../define-tool.ts';

export const denoise = defineTool({
  name: 'denoise',
  title: 'Denoise',
  summary: 'Removes stray points and floating clumps. Wires, trees and the thin far end of a scan stay.',
  inputs: [{ name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'A survey or a scan.' }],
  parameters: [
    {
      name: 'spacing',
      label: 'Spacing',
      help: 'The distance between neighbouring points of real surfaces, which is otherwise measured from place to place. A smaller one removes more.',
      type: 'length',
      placeholder: 'S',
      panel: 'more',
    },
    { name: 'invert', label: 'Keep only the noise', help: 'Gives the points that would be removed.', type: 'switch' },
  ],
  output: { kind: 'cloud', suffix: 'denoised' },
  figures: { removedFraction: 'fraction', spacing: 'length' },
  isCpuOnly: true,
  example: 'meshwright denoise survey.laz -o clean.laz',
  load: () => import('./denoise.ts'),
});
