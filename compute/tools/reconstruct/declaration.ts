import { defineTool } from '../define-tool.ts';

export const reconstruct = defineTool({
  name: 'reconstruct',
  title: 'Reconstruct',
  summary:
    'Makes a mesh of a cloud, with its colours: closed for an object, and trimmed to the data for anything else.',
  inputs: [
    {
      name: 'cloud',
      kinds: ['cloud'],
      label: 'Cloud',
      help: 'The points. They need no normals; any that they have, or their scanners, help to tell outside from inside.',
    },
  ],
  parameters: [
    {
      name: 'closure',
      label: 'Holes',
      help: 'Whether to span the places where the scan has no data. By default they are spanned if the points go most of the way round an object.',
      type: 'choice',
      choices: { auto: 'Decide from the points', closed: 'Close them all', open: 'Leave them open' },
      default: 'auto',
    },
    {
      name: 'cell',
      label: 'Cell size',
      help: "About the length of a triangle's side. By default it follows the points' spacing and noise. A larger one is quicker and smoother.",
      type: 'length',
      placeholder: 'S',
    },
  ],
  output: { kind: 'mesh', suffix: 'mesh' },
  figures: { cell: 'length', noise: 'length', filled: 'fraction' },
  isCpuOnly: true,
  example: 'meshwright reconstruct scan.ply -o part.ply',
  load: () => import('./reconstruct.ts'),
});
