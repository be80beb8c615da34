import type { Bounds } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { cross, dot, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { evenly, pointAlong } from './chords.ts';

/** `area` is the part of the surface that the point stands for. */
export type SampleVisitor = (point: Vec3, normal: Vec3, area: number) => void;

const SAMPLES_PER_PAUSE = 4096;
/** It keeps rounding from deciding between two counts, or between two equal edges. */
const SLACK = 1e-3;
/** In spacings: the longest edge of a triangle that one point will do for. */
const SMALL = 1.3;

/**
 * Visits points about `spacing` apart on the part of a surface that lies in a box. They are set in columns on each
 * triangle's longest edge, so a sliver gets them all along its length, and no triangle goes without one.
 */
export async function forEachSample(
  surface: Surface,
  box: Bounds,
  spacing: number,
  visit: SampleVisitor,
  advance: (fraction: number) => Promise<void>,
): Promise<void> {
  const { positions, indices } = surface;
  const [lowZ, highZ] = [box.min[2], box.max[2]];
  let sincePause = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const az = positions[3 * indices[at] + 2];
    const bz = positions[3 * indices[at + 1] + 2];
    const cz = positions[3 * indices[at + 2] + 2];
    if (Math.max(az, bz, cz) < lowZ || Math.min(az, bz, cz) >= highZ) continue;
    if (++sincePause >= SAMPLES_PER_PAUSE) {
      sincePause = 0;
      await advance(at / indices.length);
    }
    if (visitIfSmall(surface, at, box, spacing, visit)) continue;
    const [start, base, side] = fromLongestEdge(
      vectorAt(positions, indices[at]),
      vectorAt(positions, indices[at + 1]),
      vectorAt(positions, indices[at + 2]),
    );
    const doubled = cross(base, side);
    const [doubledArea, baseLength] = [length(doubled), length(base)];
    if (!(doubledArea > 0)) continue;
    const normal = scale(doubled, 1 / doubledArea);
    // The apex stands over this fraction of the base, which lies between its ends because it is the longest edge.
    const apex = Math.min(1, Math.max(0, dot(side, base) / baseLength ** 2));
    const [rise, height] = [pointAlong(side, base, -apex), doubledArea / baseLength];
    const columns = stepsFor(baseLength, spacing);
    const stride = scale(base, 1 / columns);
    const foot = pointAlong(start, stride, 0.5);
    const [firstColumn, endColumn] = stepsWithin(box, height, foot, stride, columns);
    for (let column = firstColumn; column < endColumn; column++) {
      const middle = (column + 0.5) / columns;
      const fraction = middle < apex ? middle / apex : (1 - middle) / (1 - apex);
      const count = stepsFor(fraction * height, spacing);
      const step = scale(rise, fraction / count);
      // A column of one point has it at any height, so that a sliver is sampled all across.
      const first = pointAlong(
        pointAlong(foot, stride, column),
        step,
        count > 1 ? 0.5 : 0.02 + 0.96 * evenly(at + column, 1),
      );
      const area = (doubledArea * (areaUpTo((column + 1) / columns, apex) - areaUpTo(column / columns, apex))) / count;
      const [from, end] = stepsWithin(box, 0, first, step, count);
      for (let index = from; index < end; index++) visit(pointAlong(first, step, index), normal, area);
      sincePause += 1 + Math.max(0, end - from);
      if (sincePause < SAMPLES_PER_PAUSE) continue;
      sincePause = 0;
      await advance(at / indices.length);
    }
  }
}

/** Most of a scan's triangles need just one point, which is found here with no arrays made on the way. */
function visitIfSmall(
  { positions, indices }: Surface,
  at: number,
  { min, max }: Bounds,
  spacing: number,
  visit: SampleVisitor,
): boolean {
  const a = 3 * indices[at];
  const b = 3 * indices[at + 1];
  const c = 3 * indices[at + 2];
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const longest = Math.max(
    ux * ux + uy * uy + uz * uz,
    vx * vx + vy * vy + vz * vz,
    (ux - vx) ** 2 + (uy - vy) ** 2 + (uz - vz) ** 2,
  );
  if (longest > (SMALL * spacing) ** 2) return false;
  // Off the middle, so that a ray along the normal of a regular mesh meets no edge of its far side.
  const x = positions[a] + 0.32 * ux + 0.35 * vx;
  const y = positions[a + 1] + 0.32 * uy + 0.35 * vy;
  const z = positions[a + 2] + 0.32 * uz + 0.35 * vz;
  if (x < min[0] || y < min[1] || z < min[2] || x >= max[0] || y >= max[1] || z >= max[2]) return true;
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const size = Math.sqrt(nx * nx + ny * ny + nz * nz);
  if (size > 0) visit([x, y, z], [nx / size, ny / size, nz / size], size / 2);
  return true;
}

/** Of a triangle whose base and height are 1, from the start of its base. */
function areaUpTo(along: number, apex: number): number {
  return along <= apex ? along ** 2 / (2 * apex || 1) : 0.5 - (1 - along) ** 2 / (2 * (1 - apex));
}

function stepsFor(distance: number, spacing: number): number {
  return Math.max(1, Math.ceil(distance / spacing - SLACK));
}

/** The corner at which the longest edge starts, that edge, and the other edge from there. */
function fromLongestEdge(a: Vec3, b: Vec3, c: Vec3): [Vec3, Vec3, Vec3] {
  const [ab, bc, ca] = [subtract(b, a), subtract(c, b), subtract(a, c)];
  const [first, second, third] = [dot(ab, ab), dot(bc, bc) * (1 - SLACK), dot(ca, ca) * (1 - 2 * SLACK)];
  if (first >= second && first >= third) return [a, ab, scale(ca, -1)];
  return second >= third ? [b, bc, scale(ab, -1)] : [c, ca, scale(bc, -1)];
}

/** The first of a row's points that is in the box or its margin, and the one after the last. */
function stepsWithin({ min, max }: Bounds, margin: number, first: Vec3, step: Vec3, count: number): [number, number] {
  let [from, end] = [0, count];
  for (let axis = 0; axis < 3; axis++) {
    const [below, above] = [min[axis] - margin - first[axis], max[axis] + margin - first[axis]];
    if (step[axis] === 0) {
      if (below > 0 || above <= 0) return [0, 0];
      continue;
    }
    const [low, high] = [below / step[axis], above / step[axis]];
    from = Math.max(from, Math.ceil(Math.min(low, high)));
    end = Math.min(end, Math.ceil(Math.max(low, high)));
  }
  return [from, end];
}
