import type { Job } from '../../core/job.ts';
import type { Vec3 } from '../../geometry/vector.ts';

export interface Ball {
  /** The voxel at its centre. */
  at: Vec3;
  /** Every voxel with its centre this near is taken to be in it. */
  reach: number;
  diameter: number;
}

/** Steps of a voxel's depth that sorting tells apart. */
const LEVELS_PER_UNIT = 16;

/** The set voxels, deepest first. */
function byDepth(depths: Float32Array, count: number): Uint32Array {
  let deepest = 0;
  for (let at = 0; at < depths.length; at++) if (depths[at] > deepest) deepest = depths[at];
  const gain = Math.min(LEVELS_PER_UNIT, 2 ** 20 / deepest);
  const starts = new Uint32Array(Math.floor(deepest * gain) + 2);
  for (let at = 0; at < depths.length; at++) if (depths[at] > 0) starts[(((deepest - depths[at]) * gain) | 0) + 1]++;
  for (let level = 1; level < starts.length; level++) starts[level] += starts[level - 1];
  const order = new Uint32Array(count);
  for (let at = 0; at < depths.length; at++)
    if (depths[at] > 0) order[starts[((deepest - depths[at]) * gain) | 0]++] = at;
  return order;
}

/**
 * The diameter of the ball at a voxel. Along the axis on which depth peaks most sharply the peak may lie between two
 * centres, as it does in a wall that is an even number of voxels thick.
 */
function diameterAt(depths: Float32Array, dims: Vec3, spacing: Vec3, place: Vec3, at: number): number {
  const depth = depths[at];
  let [sharpest, radius] = [0, depth - 0.5];
  for (let axis = 0, stride = 1; axis < 3; stride *= dims[axis++]) {
    const before = place[axis] > 0 ? depths[at - stride] : 0;
    const after = place[axis] + 1 < dims[axis] ? depths[at + stride] : 0;
    const sharpness = (2 * depth - before - after) / spacing[axis];
    if (before > depth || after > depth || sharpness <= sharpest) continue;
    const slope = (depth - Math.min(before, after)) / spacing[axis];
    sharpest = sharpness;
    // A face along the grid is half a voxel short of the centres beyond it; a slanting one comes closer to some.
    radius = depth + Math.abs(after - before) / 2 - (slope > 0.999 ? spacing[axis] / 2 : 0.3);
  }
  return 2 * Math.max(radius, 0.5);
}

/**
 * Balls that stand for all those which fit in the solid. `depths` has each voxel's distance from the nearest unset one.
 * A voxel's ball is passed over if a larger one, that stands for a neighbour, all but holds it. `owners` is
 * scratch space of the same length.
 */
export async function inscribedBalls(
  job: Job,
  depths: Float32Array,
  owners: Int32Array,
  count: number,
  dims: Vec3,
  spacing: Vec3,
): Promise<Ball[]> {
  const [width, height] = dims;
  const area = width * height;
  const strides = Int32Array.of(1, -1, width, -width, area, -area);
  const slack = 0.75 * Math.cbrt(spacing[0] * spacing[1] * spacing[2]);
  const order = byDepth(depths, count);
  const balls: Ball[] = [];
  const [sizeX, sizeY, sizeZ] = spacing;
  owners.fill(-1);

  const visit = (first: number, end: number): void => {
    for (let index = first; index < end; index++) {
      const at = order[index];
      const z = (at / area) | 0;
      const y = ((at - z * area) / width) | 0;
      const x = at - z * area - y * width;
      const depth = depths[at];
      let owner = -1;
      for (let side = 0, best = 0; side < 6; side++) {
        const neighbour = at + strides[side];
        const other = neighbour >= 0 && neighbour < owners.length ? owners[neighbour] : -1;
        if (other < 0 || other === owner) continue;
        const { at: centre, reach } = balls[other];
        const dx = (x - centre[0]) * sizeX;
        const dy = (y - centre[1]) * sizeY;
        const dz = (z - centre[2]) * sizeZ;
        const room = reach - depth - Math.sqrt(dx * dx + dy * dy + dz * dz);
        if (room < best) continue;
        best = room;
        owner = other;
      }
      if (owner < 0) {
        const diameter = diameterAt(depths, dims, spacing, [x, y, z], at);
        owner = balls.push({ at: [x, y, z], reach: depth + slack + depth / 64, diameter }) - 1;
      }
      owners[at] = owner;
    }
  };
  for (let first = 0; first < count; first += 65_536) {
    await job.advance('Fitting balls', first / count);
    visit(first, Math.min(count, first + 65_536));
  }
  return balls;
}
