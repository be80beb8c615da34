import { defineTool } from '../define-tool.ts';

export const merge = defineTool({
  name: 'merge',
  title: 'Merge',
  summary:
    'Makes one layer of several meshes, clouds or camera sets. Known units are converted, and nothing is welded.',
  inputs: [
    {
      name: 'layers',
      kinds: ['mesh', 'cloud', 'cameras'],
      label: 'Layers',
      help: 'Two or more of one kind.',
      isRepeated: true,
    },
  ],
  parameters: [],
  output: { suffix: 'merged' },
  isCpuOnly: true,
  acceptsDegrees: true,
  farPieces: 'exact',
  example: 'meshwright merge north.las south.las -o site.las',
  load: () => import('./merge.ts'),
});
