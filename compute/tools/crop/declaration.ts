import { mainBoundsOf } from '../../display/cloud-sample.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { boundsOf, type LayerData } from '../../geometry/layer.ts';
import { defineTool } from '../define-tool.ts';
import { boxRound } from './box.ts';

/** The first box holds the cloud without its strays. */
function suggestedBox(data: LayerData): Bounds {
  const bounds = boundsOf(data);
  if (!bounds) return { min: [0, 0, 0], max: [1, 1, 1] };
  return boxRound(data.kind === 'cloud' ? mainBoundsOf(data) : bounds);
}

export const crop = defineTool({
  name: 'crop',
  title: 'Crop',
  summary: 'Keeps the points or voxels inside a box, or those outside it.',
  inputs: [
    {
      name: 'cloud',
      kinds: ['cloud', 'voxels'],
      label: 'Layer',
      help: 'The points to crop, or a scan or mask, whose grid shrinks to what is kept.',
    },
  ],
  parameters: [
    {
      name: 'min',
      label: 'From',
      help: "The box's least corner. With only the two level coordinates, it has no floor.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [2, 3],
      isRequired: true,
      suggest: (cloud) => suggestedBox(cloud).min,
    },
    {
      name: 'max',
      label: 'To',
      help: "The box's greatest corner. With only the two level coordinates, it has no ceiling.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [2, 3],
      isRequired: true,
      suggest: (cloud) => suggestedBox(cloud).max,
    },
    {
      name: 'outside',
      label: 'Keep the outside',
      help: 'Remove the points in the box, and keep the rest. A point on a face is in the box.',
      type: 'switch',
    },
  ],
  output: { suffix: 'cropped' },
  isCpuOnly: true,
  acceptsDegrees: true,
  example: 'meshwright crop survey.las -o plot.las --min 500100,4500200 --max 500300,4500350',
  load: () => import('./crop.ts'),
});
