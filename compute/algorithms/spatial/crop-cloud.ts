import type { Job } from '../../core/job.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { inclusiveLimits } from '../../geometry/cloud/point-fields.ts';
import { vec3 } from '../../geometry/vector.ts';

const AXES = [0, 1, 2];

/** The points inside a box, its faces included, or those outside it. Only the chunks that its faces cut are read. */
export function pointsByBox(job: Job, cloud: CloudData, typed: Bounds, keepsInside: boolean): Promise<CloudData> {
  const limits = AXES.map((axis) => inclusiveLimits(cloud.coordinates, axis, typed.min[axis], typed.max[axis]));
  const box = { min: vec3((axis) => limits[axis][0]), max: vec3((axis) => limits[axis][1]) };
  return keepPoints(job, cloud, async (chunk) => {
    if (AXES.some((axis) => chunk.max[axis] < box.min[axis] || chunk.min[axis] > box.max[axis])) return !keepsInside;
    if (AXES.every((axis) => chunk.min[axis] >= box.min[axis] && chunk.max[axis] <= box.max[axis])) return keepsInside;
    return maskOf(await readExactPoints(job.store, cloud, chunk), box, keepsInside);
  });
}

function maskOf(points: Float64Array, { min, max }: Bounds, keepsInside: boolean): Uint8Array {
  const mask = new Uint8Array(points.length / 3);
  const [[minX, minY, minZ], [maxX, maxY, maxZ]] = [min, max];
  for (let i = 0; i < mask.length; i++) {
    const x = points[3 * i];
    const y = points[3 * i + 1];
    const z = points[3 * i + 2];
    const isInside = x >= minX && x <= maxX && y >= minY && y <= maxY && z >= minZ && z <= maxZ;
    mask[i] = isInside === keepsInside ? 1 : 0;
  }
  return mask;
}
