import earcut, { deviation, refine } from 'earcut';
import { seededRandom } from '../../../core/random.ts';
import { length, subtract, type Vec3, vectorsIn } from '../../../geometry/vector.ts';
import { ontoRimPlane, type Rim } from './rim.ts';

/** Corners are shaken by this fraction of a rim's reach. Earcut skips a corner that is exactly in line with its neighbours, which would leave a crack. */
const JITTER = 1e-9;
const MAX_DEVIATION = 1e-6;

// Both functions number the rims' corners in turn, and give triangles that run against the rims.

/** The Delaunay triangles within an outer rim and round inner ones. Undefined if rims cross, seen along its normal. */
export function spanFace(outer: Rim, inners: Rim[] = []): Vec3[] | undefined {
  const [project, random] = [ontoRimPlane(outer), seededRandom(1)];
  const flat: number[] = [];
  const holes: number[] = [];
  for (const rim of [outer, ...inners]) {
    if (rim !== outer) holes.push(flat.length / 2);
    for (const corner of rim.corners) flat.push(...project(corner).map((at) => at + JITTER * outer.reach * random()));
  }
  const corners = earcut(flat, holes);
  const isWhole = corners.length / 3 === flat.length / 2 + 2 * holes.length - 2;
  if (!isWhole || !(deviation(flat, holes, 2, corners) < MAX_DEVIATION)) return undefined;
  refine(corners, flat);
  const triangles = vectorsIn(corners);
  const runsWithRim = triangles.some(
    (triangle) => triangle.includes(0) && triangle[(triangle.indexOf(0) + 1) % 3] === 1,
  );
  return runsWithRim ? triangles.map(([a, b, c]) => [c, b, a]) : triangles;
}

/** A tube between two rims that run opposite ways, which takes the shorter of the two next rungs at each step. */
export function spanWall({ corners: ones }: Rim, { corners: others }: Rim): Vec3[] {
  const gap = (one: number, other: number): number => length(subtract(ones[one], others[other]));
  const start = others.reduce((best, _, at) => (gap(0, at) < gap(0, best) ? at : best), 0);
  const triangles: Vec3[] = [];
  for (let steps = 0, backSteps = 0; steps < ones.length || backSteps < others.length; ) {
    const [one, nextOne] = [steps, steps + 1].map((at) => at % ones.length);
    const [other, nextOther] = [backSteps, backSteps + 1].map((at) => (start + 2 * others.length - at) % others.length);
    if (backSteps === others.length || (steps < ones.length && gap(nextOne, other) <= gap(one, nextOther))) {
      triangles.push([nextOne, one, ones.length + other]);
      steps++;
    } else {
      triangles.push([ones.length + other, ones.length + nextOther, one]);
      backSteps++;
    }
  }
  return triangles;
}
