import { InputError } from '../../core/errors.ts';
import { coordinate } from '../../core/wording.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { inclusiveLimits } from '../../geometry/cloud/point-fields.ts';
import { vec3 } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import { boxBetween } from './box.ts';
import type { crop } from './declaration.ts';

const AXES = [0, 1, 2];

export const run: ToolFunction<typeof crop> = async ({ job, up }, { cloud }, parameters) => {
  if (!cloud.bounds) throw new InputError('the cloud has no points');
  const typed = boxBetween(parameters.min, parameters.max, up);
  const limits = AXES.map((axis) => inclusiveLimits(cloud.coordinates, axis, typed.min[axis], typed.max[axis]));
  const box = { min: vec3((axis) => limits[axis][0]), max: vec3((axis) => limits[axis][1]) };
  const keepsInside = !parameters.outside;

  const data = await keepPoints(job, cloud, async (chunk) => {
    if (AXES.some((axis) => chunk.max[axis] < box.min[axis] || chunk.min[axis] > box.max[axis])) return !keepsInside;
    if (AXES.every((axis) => chunk.min[axis] >= box.min[axis] && chunk.max[axis] <= box.max[axis])) return keepsInside;
    return maskOf(await readExactPoints(job.store, cloud, chunk), box, keepsInside);
  });
  if (data.pointCount === 0) {
    const [from, to] = [cloud.bounds.min, cloud.bounds.max].map((corner) => corner.map(coordinate).join(','));
    throw new InputError(
      `no point lies ${keepsInside ? 'inside' : 'outside'} the box; the cloud reaches from ${from} to ${to}`,
    );
  }
  return { data, report: { removed: cloud.pointCount - data.pointCount } };
};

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
