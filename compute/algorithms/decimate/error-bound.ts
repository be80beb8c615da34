import type { Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import type { ComputeContext } from '../context.ts';
import { FarthestPoint } from '../spatial/farthest-point.ts';
import { type Advance, distancesTo, NearestTriangles } from '../spatial/nearest-triangles.ts';

const SAMPLES_PER_TRIANGLE = 8;
const MAX_SAMPLES = 2_000_000;
/** A proof stops after so many faults, which are enough to improve the next attempt. */
const MAX_PROOF_FAULTS = 500;

/** Checks reduced meshes against a bound on their two-sided Hausdorff distance from the original. */
export class ErrorBound {
  private readonly toOriginal: NearestTriangles;

  constructor(
    private readonly context: ComputeContext,
    private readonly original: Surface,
  ) {
    this.toOriginal = new NearestTriangles(context.job, context.gpu, original);
  }

  /** The original's vertices where `limit` is broken. If there is none, the bound is proven for every point of both surfaces. */
  async faults(reduced: Surface, limit: number, advance: Advance): Promise<number[]> {
    const { original, toOriginal } = this;
    const step =
      (index: number): Advance =>
      (fraction) =>
        advance((index + fraction) / 5);
    const cornersOf = (triangle: number): number[] => [...original.indices.subarray(3 * triangle, 3 * triangle + 3)];
    const toReduced = new NearestTriangles(this.context.job, this.context.gpu, reduced);
    const forward = await toReduced.find(original.positions, step(0));
    toReduced.release();

    // Samples find nearly every fault, at a small part of the cost of the proof.
    const faults: number[] = [];
    const distances = distancesTo(reduced, original.positions, forward);
    for (const vertex of original.indices) if (distances[vertex] > limit) faults.push(vertex);
    const { points } = sampleSurface(
      reduced,
      Math.min(MAX_SAMPLES, (SAMPLES_PER_TRIANGLE * reduced.indices.length) / 3),
    );
    const under = await toOriginal.find(points, step(1));
    for (const [sample, distance] of distancesTo(original, points, under).entries()) {
      if (distance > limit) faults.push(...cornersOf(under[sample]));
    }
    if (faults.length > 0) return faults;

    const backward = await toOriginal.find(reduced.positions, step(2));
    for (const triangle of await unproven(
      new FarthestPoint(original, toReduced.bvh),
      original,
      forward,
      limit,
      step(3),
    ))
      faults.push(...cornersOf(triangle.index));
    for (const { point } of await unproven(
      new FarthestPoint(reduced, toOriginal.bvh),
      reduced,
      backward,
      limit,
      step(4),
    )) {
      faults.push(...cornersOf(toOriginal.bvh.nearest(...point)));
    }
    return faults;
  }
}

interface Unproven {
  index: number;
  point: FarthestPoint['point'];
}

async function unproven(
  search: FarthestPoint,
  { indices }: Surface,
  hints: Uint32Array,
  limit: number,
  advance: Advance,
): Promise<Unproven[]> {
  const found: Unproven[] = [];
  for (let index = 0; 3 * index < indices.length && found.length < MAX_PROOF_FAULTS; index++) {
    if (index % 64 === 0) await advance((3 * index) / indices.length);
    if (!search.isWithin(index, limit, hints[indices[3 * index]])) found.push({ index, point: search.point });
  }
  return found;
}
