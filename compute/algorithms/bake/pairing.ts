import { InputError } from '../../core/errors.ts';
import { median, quantile } from '../../core/quantile.ts';
import { rounded } from '../../core/wording.ts';
import { boundsOfPoints, diagonalOf } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import type { Connectivity as LinkedSurface } from '../../geometry/topology/surface.ts';
import { normalOn, triangleOf } from '../../geometry/topology/triangles.ts';
import { dot, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import type { Bvh } from '../spatial/bvh.ts';
import { type Hits, MISS } from '../spatial/cast-rays.loop.ts';
import { RAY_WORDS } from '../spatial/ray-caster.ts';

const SAMPLES = 2000;
/** These are fractions of the light mesh's diagonal. */
const [LEAST_GAP, DEEPEST_GROOVE, LEAST_REACH, MOST_GAP] = [0.002, 0.02, 0.05, 0.15];
/** A hit is believed up to this many times as far as the dense mesh is known to be. */
const SLANT = 3;

/** How a light mesh lies against a dense one. */
export interface Pairing {
  diagonal: number;
  /** The meshes are nowhere much further apart than this, except over a hole or a rare spike. */
  usualGap: number;
  reach: number;
  /** -1 if the dense mesh is inside out. */
  facing: number;
  /** For each dense triangle: whether it touches a hole or an edge of the scan. */
  isAtBorder: Uint8Array;
}

/** In shared memory. */
export function trianglesAtBorders({ points, pointOfVertex, nextOnEdge }: LinkedSurface): Uint8Array {
  const isOpen = new Uint8Array(pointOfVertex.length);
  for (let side = 0; side < points.length; side++) if (nextOnEdge[side] === side) isOpen[points[side]] = 1;
  const isAtBorder = sharedArray(Uint8Array, points.length / 3);
  for (let corner = 0; corner < points.length; corner++) isAtBorder[triangleOf(corner)] |= isOpen[points[corner]];
  return isAtBorder;
}

/** `scale` has taken both from their own units. */
export function pairMeshes(low: Surface, high: Bvh, isAtBorder: Uint8Array, scale: number): Pairing {
  const { points, triangles } = sampleSurface(low, SAMPLES);
  const normalOf = ({ positions, indices }: Surface, triangle: number): Vec3 =>
    normalOn(positions, ...vectorAt(indices, triangle));
  const gaps = new Float64Array(triangles.length);
  const innerGaps: number[] = [];
  let [opposed, nearest] = [0, 0];
  for (const [sample, triangle] of triangles.entries()) {
    nearest = high.nearest(...vectorAt(points, sample), nearest);
    gaps[sample] = Math.sqrt(high.distanceSquared);
    if (!isAtBorder[nearest]) innerGaps.push(gaps[sample]);
    opposed += Number(dot(normalOf(low, triangle), normalOf(high.surface, nearest)) < 0);
  }
  const diagonal = diagonalOf(boundsOfPoints(low.positions, low.indices));
  if (median(gaps) > MOST_GAP * diagonal) {
    throw new InputError(
      `the meshes are not in the same place: the light one is ${rounded(diagonal / scale, 3)} across, and typically ` +
        `${rounded(median(gaps) / scale, 3)} from the dense one; register them first`,
    );
  }
  // A hole in the dense mesh makes large gaps, which must not pass for usual ones.
  const usualGap = Math.max(LEAST_GAP * diagonal, SLANT * Math.max(quantile(innerGaps, 0.99), median(gaps)));
  const reach = Math.max(usualGap, LEAST_REACH * diagonal);
  return { diagonal, usualGap, reach, facing: opposed > 0.75 * gaps.length ? -1 : 1, isAtBorder };
}

/** Where a texel's ray went through a hole or past an edge, gives it the nearest triangle, at a distance of zero. */
export function settleHits(
  high: Bvh,
  { usualGap, diagonal, isAtBorder }: Pairing,
  rays: Float32Array,
  hits: Hits,
  count: number,
): void {
  for (let ray = 0, nearest = 0; ray < count; ray++) {
    const distance = hits.triangles[2 * ray] === MISS ? Infinity : Math.abs(hits.distances[2 * ray + 1]);
    if (distance <= usualGap) continue;
    nearest = high.nearest(rays[RAY_WORDS * ray], rays[RAY_WORDS * ray + 1], rays[RAY_WORDS * ray + 2], nearest);
    if (distance <= SLANT * Math.sqrt(high.distanceSquared)) continue;
    if (!isAtBorder[nearest] && distance <= DEEPEST_GROOVE * diagonal) continue;
    hits.triangles[2 * ray] = nearest;
    hits.distances[2 * ray + 1] = 0;
  }
}
