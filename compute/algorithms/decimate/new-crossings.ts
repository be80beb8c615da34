import { distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { length, vec3 } from '../../geometry/vector.ts';
import { Bvh, NODE_WORDS } from '../spatial/bvh.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { boxOfTriangle, crossingPairs, HIGH, trianglesInBox } from '../spatial/overlaps.ts';

/** The original is sifted in runs of triangles, which in most files lie together. */
const RUN = 32;
const CELLS_PER_REACH = 4;
const RUNS_PER_PAUSE = 1024;

/**
 * Of a reduced mesh's crossing `pairs`, those that it did not inherit: no crossing of the original is within `reach`
 * of both triangles. Only the original's triangles near the pairs are searched, after one pass over the rest.
 */
export async function newCrossings(
  reduced: Surface,
  pairs: Uint32Array,
  original: Surface,
  reach: number,
  advance: Advance,
): Promise<Uint32Array> {
  if (pairs.length === 0) return pairs;
  const triangles = [...new Set(pairs)];
  const indices = Uint32Array.from(
    triangles.flatMap((triangle) => [...reduced.indices.subarray(3 * triangle, 3 * triangle + 3)]),
  );
  const crossed = new Bvh({ positions: reduced.positions, indices });
  const near = await trianglesNear(original, crossed, reach, advance);
  const inherited = near.indices.length > 0 ? await crossingPairs(new Bvh(near), advance, true) : [];

  const excused = new Set<number>();
  const cells = new Set<string>();
  const box = new Float32Array(2 * NODE_WORDS);
  for (let at = 0; at < inherited.length && excused.size < triangles.length; at += 2) {
    if (at % RUNS_PER_PAUSE === 0) await advance(at / inherited.length);
    boxOfTriangle(near, inherited[at], box, 0);
    boxOfTriangle(near, inherited[at + 1], box, NODE_WORDS);
    const low = vec3((axis) => Math.max(box[axis], box[NODE_WORDS + axis]));
    const half = vec3((axis) => (Math.min(box[HIGH + axis], box[NODE_WORDS + HIGH + axis]) - low[axis]) / 2);
    const centre = vec3((axis) => low[axis] + half[axis]);
    const radius = reach + length(half);
    // Parts that touch cross all over, and one crossing tells as much as the next.
    const cell = [
      ...centre.map((value) => Math.floor((CELLS_PER_REACH * value) / reach)),
      Math.round(Math.log2(radius)),
    ].join();
    if (reach > 0 && cells.has(cell)) continue;
    cells.add(cell);
    box.set(centre);
    box.set(centre, HIGH);
    for (const index of around(crossed, box, radius))
      if (!excused.has(triangles[index]) && distanceToTriangle(crossed.surface, index, ...centre) <= radius * radius)
        excused.add(triangles[index]);
  }
  return pairs.filter((_, at) => !excused.has(pairs[at]) || !excused.has(pairs[at ^ 1]));
}

/** Widens `box` by `reach`, and returns the triangles that may be in it. */
function around(bvh: Bvh, box: Float32Array, reach: number, enough = Infinity): number[] {
  for (let axis = 0; axis < 3; axis++) {
    box[axis] -= reach;
    box[HIGH + axis] += reach;
  }
  const found: number[] = [];
  trianglesInBox(bvh, box, found, enough);
  return found;
}

/** Unlike `boundsOfPoints` it makes no object and sees one type of array, which matters at a call for each run. */
function boxOfCorners(positions: Float32Array, corners: Uint32Array, box: Float32Array): void {
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let greatest = -Infinity;
    for (let at = 0; at < corners.length; at++) {
      const value = positions[3 * corners[at] + axis];
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    box[axis] = least;
    box[HIGH + axis] = greatest;
  }
}

async function trianglesNear(surface: Surface, bvh: Bvh, reach: number, advance: Advance): Promise<Surface> {
  const { positions, indices } = surface;
  const box = new Float32Array(NODE_WORDS);
  const kept: number[] = [];
  for (let first = 0; first < indices.length; first += 3 * RUN) {
    if (first % (3 * RUN * RUNS_PER_PAUSE) === 0) await advance(first / indices.length);
    const run = indices.subarray(first, first + 3 * RUN);
    boxOfCorners(positions, run, box);
    if (around(bvh, box, reach, 1).length === 0) continue;
    for (let at = 0; at < run.length; at += 3) {
      boxOfTriangle(surface, (first + at) / 3, box, 0);
      if (around(bvh, box, reach, 1).length > 0) kept.push(run[at], run[at + 1], run[at + 2]);
    }
  }
  return { positions, indices: Uint32Array.from(kept) };
}
