import { DISTANCE } from '../../geometry/attribute.ts';
import { defineTool } from '../define-tool.ts';

export const compare = defineTool({
  name: 'compare',
  title: 'Compare',
  summary: 'Measures how far a mesh or a cloud lies from a reference: a design, or an earlier scan.',
  inputs: [
    {
      name: 'measured',
      kinds: ['mesh', 'cloud'],
      label: 'Measured',
      help: 'The mesh or cloud that gains the attribute "distance".',
    },
    {
      name: 'reference',
      kinds: ['mesh', 'cloud'],
      label: 'Reference',
      help: 'The mesh or cloud to measure against.',
      isArgument: true,
    },
  ],
  parameters: [
    {
      name: 'signed',
      label: 'Signed',
      help: 'Makes the distance negative inside or below the reference.',
      type: 'switch',
    },
    {
      name: 'tolerance',
      label: 'Tolerance',
      help: 'Reports the fraction of the points or the area that is within this distance either way, and draws it green.',
      type: 'length',
      placeholder: 'D',
    },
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
    withinTolerance: 'fraction',
    signedMean: 'length',
    standardDeviation: 'length',
    lowest: 'length',
    highest: 'length',
  },
  example: 'meshwright compare small.ply scan.ply --preview error.png',
  load: () => import('./compare.ts'),
});
