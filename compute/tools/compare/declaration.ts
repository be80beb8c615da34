import { DISTANCE } from '../../geometry/attribute.ts';
import { defineTool } from '../define-tool.ts';

export const compare = defineTool({
  name: 'compare',
  title: 'Compare',
  summary: 'Measures how far a mesh or a cloud lies from a reference mesh.',
  inputs: [
    {
      name: 'measured',
      kinds: ['mesh', 'cloud'],
      label: 'Measured',
      help: 'The mesh or cloud that gains the attribute "distance".',
    },
    { name: 'reference', kinds: ['mesh'], label: 'Reference', help: 'The mesh to measure against.', isArgument: true },
  ],
  parameters: [
    {
      name: 'samples',
      label: 'Samples',
      help: 'Points spread evenly over each mesh, for the mean and RMS. Every vertex is measured as well.',
      type: 'integer',
      placeholder: 'N',
      min: 100,
      max: 50_000_000,
      default: 200_000,
    },
  ],
  output: { suffix: 'distances', colorBy: DISTANCE },
  farPieces: 'gathered',
  figures: {
    hausdorff: 'length',
    mean: 'length',
    rms: 'length',
    farthestFromReference: 'length',
    farthestFromMeasured: 'length',
  },
  example: 'meshwright compare small.ply scan.ply --preview error.png',
  load: () => import('./compare.ts'),
});
