import type { Bounds } from '../../../compute/geometry/bounds.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { AXIS_NAMES } from '../layer-object.ts';

export const CUTAWAY_SHOWS = { below: 'It and all below', above: 'It and all above', alone: 'It alone' };

export interface Cutaway {
  axis: number;
  layer: number;
  shows: keyof typeof CUTAWAY_SHOWS;
}

/** The slice that a layer's `style` asks for: `slice` names the axis, and `sliceAt` is a fraction of the way along it. */
export function cutawayOf({ slice, sliceAt, sliceShows }: ParameterValues, dims: Vec3): Cutaway | undefined {
  const axis = AXIS_NAMES.indexOf(String(slice));
  if (axis < 0) return undefined;
  const layer = Math.floor(dims[axis] * (typeof sliceAt === 'number' ? sliceAt : 0.5));
  const shows = sliceShows === 'above' || sliceShows === 'alone' ? sliceShows : 'below';
  return { axis, layer: Math.min(dims[axis] - 1, Math.max(0, layer)), shows };
}

/** The part of the grid that is drawn, in voxels. */
export function shownBox(slice: Cutaway | undefined, dims: Vec3): Bounds {
  const box: Bounds = { min: [0, 0, 0], max: [...dims] };
  if (slice && slice.shows !== 'below') box.min[slice.axis] = slice.layer;
  if (slice && slice.shows !== 'above') box.max[slice.axis] = slice.layer + 1;
  return box;
}
