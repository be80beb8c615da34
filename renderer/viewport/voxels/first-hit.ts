import { Box3, type Plane, type Ray, Vector3 } from 'three';
import type { Bounds } from '../../../compute/geometry/bounds.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { brickCounts, lookUpBrick } from '../../../compute/geometry/voxel-grid.ts';
import type { Bricks } from './brick-textures.ts';

/** In voxels. */
const STEP = 0.25;

/** Where a ray first meets a voxel that is drawn. Everything is in grid coordinates. */
export function firstHit(
  ray: Ray,
  { table, words }: Bricks,
  dims: Vec3,
  shown: Bounds,
  sections: Plane[],
): Vector3 | undefined {
  const box = new Box3(new Vector3(...shown.min), new Vector3(...shown.max)).expandByScalar(-1e-3);
  const point = box.containsPoint(ray.origin) ? ray.origin.clone() : ray.intersectBox(box, new Vector3());
  if (!point) return undefined;
  const [alongX, alongY] = brickCounts(dims);
  for (box.expandByScalar(5e-4); box.containsPoint(point); point.addScaledVector(ray.direction, STEP)) {
    const [x, y, z] = [point.x | 0, point.y | 0, point.z | 0];
    const rows = lookUpBrick(table[(y >> 5) + alongY * ((x >> 5) + alongX * (z >> 5))], words);
    const isSet = rows !== undefined && ((rows[(y & 31) + 32 * (z & 31)] >>> (x & 31)) & 1) === 1;
    if (isSet && sections.every((plane) => plane.distanceToPoint(point) >= 0)) return point;
  }
  return undefined;
}
