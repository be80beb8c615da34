import type { Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { FarthestPoint } from '../spatial/farthest-point.ts';
import { type Advance, distancesTo, type NearestTriangles } from '../spatial/nearest-triangles.ts';
import { signDistances } from './mesh-sides.ts';
import { DistanceTally } from './tally.ts';

/** So many of the triangles with the farthest samples are searched all over for their true maximum. */
const SEARCHED_TRIANGLES = 4096;
/** Distances below this, in working units, are float32 rounding and not worth a search. */
const NOISE = 1e-4;

export interface OneSide {
  mean: number;
  meanSquare: number;
  greatest: number;
  vertexDistances: Float32Array;
  sampleDistances: Float32Array;
}

/** Each point's nearest triangle, and its distance. For a sign, the triangles must face outwards. */
export async function measurePoints(
  points: Float32Array,
  to: NearestTriangles,
  isSigned: boolean,
  advance: Advance,
): Promise<{ nearest: Uint32Array; distances: Float32Array }> {
  const nearest = await to.find(points, advance);
  const distances = distancesTo(to.bvh.surface, points, nearest);
  if (isSigned) signDistances(to.bvh, points, nearest, distances);
  return { nearest, distances };
}

/** Distances from one surface to another. Means are by area. */
export async function measureOneSide(
  from: Surface,
  to: NearestTriangles,
  sampleCount: number,
  isSigned: boolean,
  advance: Advance,
): Promise<OneSide> {
  const { nearest: nearestToVertices, distances: vertexDistances } = await measurePoints(
    from.positions,
    to,
    isSigned,
    (fraction) => advance(0.5 * fraction),
  );
  const { points, triangles } = sampleSurface(from, sampleCount);
  const { distances: sampleDistances } = await measurePoints(points, to, isSigned, (fraction) =>
    advance(0.5 + 0.4 * fraction),
  );
  const { mean, meanSquare } = new DistanceTally().add(points.length > 0 ? sampleDistances : vertexDistances);

  const worst = new Float32Array(from.indices.length / 3);
  for (let corner = 0; corner < from.indices.length; corner++) {
    const triangle = (corner / 3) | 0;
    worst[triangle] = Math.max(worst[triangle], Math.abs(vertexDistances[from.indices[corner]]));
  }
  for (let sample = 0; sample < triangles.length; sample++) {
    worst[triangles[sample]] = Math.max(worst[triangles[sample]], Math.abs(sampleDistances[sample]));
  }
  const sorted = worst.toSorted();
  const cutOff = Math.max(NOISE, sorted[Math.max(0, sorted.length - SEARCHED_TRIANGLES)]);
  const search = new FarthestPoint(from, to.bvh);
  let greatest = sorted[sorted.length - 1];
  for (let triangle = 0, searched = 0; triangle < worst.length && searched < 2 * SEARCHED_TRIANGLES; triangle++) {
    if (worst[triangle] < cutOff) continue;
    if (searched++ % 16 === 0) await advance(0.9 + (0.1 * triangle) / worst.length);
    greatest = search.raise(triangle, greatest, nearestToVertices[from.indices[3 * triangle]]);
  }
  return { mean, meanSquare, greatest, vertexDistances, sampleDistances };
}
