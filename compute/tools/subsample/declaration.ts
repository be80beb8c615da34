import { typicalSpacing } from '../../geometry/cloud/chunk-spacing.ts';
import { defineTool } from '../define-tool.ts';
import { suggestedSpacing } from './suggested-spacing.ts';

export const subsample = defineTool({
  name: 'subsample',
  title: 'Subsample',
  summary: 'Thins a cloud until no two points are closer than a spacing.',
  inputs: [{ name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'The points to thin.' }],
  parameters: [
    {
      name: 'spacing',
      label: 'Spacing',
      help: "The least distance between two points that stay, in the cloud's units. By default, about twice its own spacing.",
      type: 'length',
      placeholder: 'S',
      suggest: (cloud, { spacing }) =>
        suggestedSpacing(spacing ?? (cloud.kind === 'cloud' ? typicalSpacing(cloud) : 0)),
    },
  ],
  output: { kind: 'cloud', suffix: 'subsampled' },
  isCpuOnly: true,
  figures: { spacing: 'length' },
  example: 'meshwright subsample survey.las -o thin.las --spacing 0.25',
  load: () => import('./subsample.ts'),
});
