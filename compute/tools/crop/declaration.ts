import { mainBoundsOf } from '../../display/cloud-sample.ts';
import { roundedOutwards } from '../../geometry/cloud/point-fields.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import type { ToolDeclaration } from '../declaration.ts';

/** The first box holds the cloud without its strays. */
function suggestedCorner(data: LayerData, end: 0 | 1): Vec3 {
  if (data.kind !== 'cloud' || !data.bounds) return [end, end, end];
  const { min, max } = mainBoundsOf(data);
  return vec3((axis) => roundedOutwards(min[axis], max[axis])[end]);
}

export const crop: ToolDeclaration = {
  name: 'crop',
  title: 'Crop',
  summary: 'Keeps the points inside a box, or those outside it.',
  inputs: [{ name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'The points to crop.' }],
  parameters: [
    {
      name: 'min',
      label: 'From',
      help: "The box's least corner. With only the two level coordinates, it has no floor.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [2, 3],
      isRequired: true,
      suggest: (cloud) => suggestedCorner(cloud, 0),
    },
    {
      name: 'max',
      label: 'To',
      help: "The box's greatest corner. With only the two level coordinates, it has no ceiling.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [2, 3],
      isRequired: true,
      suggest: (cloud) => suggestedCorner(cloud, 1),
    },
    {
      name: 'outside',
      label: 'Keep the outside',
      help: 'Remove the points in the box, and keep the rest. A point on a face is in the box.',
      type: 'switch',
    },
  ],
  output: { kind: 'cloud', suffix: 'cropped' },
  isCpuOnly: true,
  example: 'meshwright crop survey.las -o plot.las --min 500100,4500200 --max 500300,4500350',
  load: async () => (await import('./crop.ts')).cropCloud,
};
