import type { StoreReader } from '../../core/store.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';

export type ClosestVertex = { point: Vec3; distance: number; index: number };

/** By a scan of x, y, z triples: one query does not pay for a tree. */
export function closestVertex(triples: ArrayLike<number>, [x, y, z]: Vec3): ClosestVertex {
  let [best, least] = [0, Infinity];
  for (let i = 0; 3 * i < triples.length; i++) {
    const squared = (triples[3 * i] - x) ** 2 + (triples[3 * i + 1] - y) ** 2 + (triples[3 * i + 2] - z) ** 2;
    if (squared < least) [best, least] = [i, squared];
  }
  return { point: vectorAt(triples, best), distance: Math.sqrt(least), index: best };
}

/** Scans the chunks from the closest outwards, until none can hold a closer point. */
export async function closestInCloud(
  store: StoreReader,
  cloud: CloudData,
  at: Vec3,
): Promise<ClosestVertex | undefined> {
  const gapTo = ({ min, max }: Bounds): number =>
    Math.hypot(...vec3((axis) => Math.max(0, min[axis] - at[axis], at[axis] - max[axis])));
  let best: ClosestVertex | undefined;
  for (const chunk of cloud.chunks.toSorted((a, b) => gapTo(a) - gapTo(b))) {
    if (best && gapTo(chunk) >= best.distance) break;
    const found = closestVertex(await readExactPoints(store, cloud, chunk), at);
    if (!best || found.distance < best.distance) best = { ...found, index: chunk.first + found.index };
  }
  return best;
}
