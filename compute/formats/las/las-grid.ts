import type { Job } from '../../core/job.ts';
import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { vec3 } from '../../geometry/vector.ts';
import type { LasGrid } from './header.ts';

const MAX_STEPS = 2 ** 31 - 2;

/** The grid that the cloud is on or came from, or else the finest decimal one on which it fits with room to spare. */
export function lasGridOf(job: Job, { coordinates }: CloudData, box: Bounds): LasGrid {
  const { type, scaling, sourceGrid } = coordinates;
  if (type === 'int32' && scaling) {
    return { scale: vec3((axis) => scaling.scale[axis]), offset: vec3((axis) => scaling.offset[axis]) };
  }
  if (sourceGrid) {
    const scale = vec3((axis) => sourceGrid.scale[axis]);
    const offsets = scale.map((step, axis) =>
      [sourceGrid.offset[axis], ...[1e6, 1].map((steps) => roundedTo(centreOf(box)[axis], steps * step))].find(
        (origin) => Math.max(box.max[axis] - origin, origin - box.min[axis]) / Math.abs(step) < MAX_STEPS,
      ),
    );
    if (!offsets.includes(undefined)) return { scale, offset: vec3((axis) => offsets[axis] as number) };
  }
  return finestGrid(job, box);
}

function finestGrid(job: Job, box: Bounds): LasGrid {
  const size = sizeOf(box);
  const powerFor = (extent: number): number => Math.max(-9, Math.ceil(Math.log10(extent / 2 ** 30)));
  // Heights are fitted apart: beside degrees of longitude they are large.
  const powers = vec3((axis) => powerFor(axis < 2 ? Math.max(size[0], size[1]) : Math.max(...size)));
  const scale = vec3((axis) => Number(`1e${powers[axis]}`));
  if (scale[2] > 0.001)
    job.warn(`LAS rounds the coordinates of a cloud this wide to steps of ${scale[2]}; PLY keeps them`);
  if (Math.max(...size) > 0 && Math.max(...size) < 1e6 * scale[0])
    job.warn(`LAS rounds the coordinates of a cloud this small to steps of ${scale[0]}; PLY keeps them`);
  return { scale, offset: vec3((axis) => roundedTo(centreOf(box)[axis], Number(`1e${powers[axis] + 8}`))) };
}

function roundedTo(value: number, step: number): number {
  return Math.round(value / step) * step;
}

/** The bounds of points once they are rounded to the grid. */
export function boundsOnGrid({ min, max }: Bounds, { scale, offset }: LasGrid): Bounds {
  const [least, greatest] = [min, max].map((corner) =>
    vec3((axis) => roundedTo(corner[axis] - offset[axis], scale[axis]) + offset[axis]),
  );
  return { min: least, max: greatest };
}
