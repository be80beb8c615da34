import { MAX_CLOUD_POINTS } from '../../geometry/cloud/cloud.ts';
import { defineTool } from '../define-tool.ts';

const SUGGESTED_STEPS = 500;

export const sample = defineTool({
  name: 'sample',
  title: 'Sample',
  summary: "Spreads points evenly over a mesh's surface, with its normals and colours.",
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to sample. It need not be closed.' }],
  parameters: [
    {
      name: 'points',
      label: 'Points',
      help: 'How many points to make.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      max: MAX_CLOUD_POINTS,
      default: 100_000,
    },
    {
      name: 'spacing',
      label: 'Spacing',
      help: "One point for each square of this side, in the mesh's units.",
      type: 'length',
      placeholder: 'S',
      suggest: (_, { diagonal }) => Number((diagonal / SUGGESTED_STEPS).toPrecision(1)) || 1,
    },
  ],
  alternatives: { label: 'Density by', names: ['points', 'spacing'] },
  output: { kind: 'cloud', suffix: 'points' },
  isCpuOnly: true,
  figures: { area: 'area', spacing: 'length' },
  example: 'meshwright sample part.stl -o part-points.ply --points 1000000',
  load: () => import('./sample.ts'),
});
