import { VIEWS } from '../../algorithms/visibility/views-attribute.ts';
import { defineTool } from '../define-tool.ts';

export const coverage = defineTool({
  name: 'coverage',
  title: 'Coverage',
  summary: 'Shows on a mesh how many cameras would see each part of it.',
  inputs: [
    { name: 'mesh', kinds: ['mesh'], label: 'Object', help: 'The mesh that gains the attribute "views".' },
    {
      name: 'cameras',
      kinds: ['cameras'],
      label: 'Cameras',
      help: "A planned path, or any cameras in the mesh's coordinates.",
    },
    {
      name: 'obstacles',
      kinds: ['mesh', 'cloud'],
      label: 'Obstacles',
      help: 'A mesh or cloud that may be in the way.',
      isOptional: true,
      isRepeated: true,
    },
  ],
  parameters: [
    {
      name: 'target',
      label: 'Add cameras until',
      help: 'The share of the area to be seen. Cameras are added round the object until it is, as a further result.',
      type: 'fraction',
      placeholder: 'SHARE',
    },
    {
      name: 'floor',
      label: 'Floor',
      help: 'No added camera is lower than this on the up axis.',
      type: 'number',
      placeholder: 'HEIGHT',
      min: -Infinity,
      isHeight: true,
      appliesWhen: ({ target }) => target !== undefined,
    },
    {
      name: 'samples',
      label: 'Samples',
      help: 'Points spread evenly over the mesh. Gaps and details much smaller than their spacing are not resolved.',
      type: 'integer',
      placeholder: 'N',
      min: 1000,
      max: 20_000_000,
      default: 100_000,
    },
    {
      name: 'points',
      label: 'As points',
      help: 'Gives the samples as a cloud, which shows more than the vertices of a coarse mesh can.',
      type: 'switch',
    },
  ],
  output: { kindFor: ({ points }) => (points ? 'cloud' : 'mesh'), suffix: 'coverage', colorBy: VIEWS },
  figures: {
    covered: 'fraction',
    floor: 'length',
    area: 'area',
    unseenArea: 'area',
    unseenShare: 'fraction',
    shareInThreeViews: 'fraction',
    meanViews: 'ratio',
  },
  example: 'meshwright coverage statue.ply --cameras path.txt --obstacles room.ply -o covered.ply',
  load: () => import('./coverage.ts'),
});
