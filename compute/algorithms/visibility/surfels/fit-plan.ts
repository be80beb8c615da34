import { quantile } from '../../../core/quantile.ts';
import { type Bounds, overlap } from '../../../geometry/bounds.ts';
import { BLOCK_POINTS, blockCountOf, type Chunk, type CloudData } from '../../../geometry/cloud/cloud.ts';
import { subtract, type Vec3, vec3 } from '../../../geometry/vector.ts';
import type { Blocks } from '../blocks.ts';

/** How far, in spacings, a chunk borrows its neighbours' points, so that surfaces run across its border. */
const HALO = 8;
/** A chunk this many times as sparse as the cloud holds strays, unless its points lie on planes. */
const SPARSEST_CHUNK = 4;

/** Runs of a neighbour's points, as first and count, of which those inside the bounds are borrowed. */
export interface Loan extends Bounds {
  runs: number[];
  /** From the neighbour's origin to the borrower's. */
  shift: Vec3;
}

/** All that fitting one chunk needs to know of the cloud, but for its positions. */
export interface FitPlan {
  index: number;
  first: number;
  count: number;
  loans: Loan[];
  /** Null where the cloud is too small to say. */
  maxSpacing: number | null;
}

export class FitPlanner {
  private readonly spacings: number[];
  private readonly maxSpacing: number | null;

  constructor(
    private readonly cloud: CloudData,
    private readonly blocks: Blocks,
  ) {
    this.spacings = cloud.chunks.map((chunk, index) => roughSpacing(chunk, blocks.boundsOf(index)));
    const full = this.spacings.filter((_, index) => cloud.chunks[index].count >= 4 * BLOCK_POINTS);
    this.maxSpacing = full.length > 0 ? SPARSEST_CHUNK * quantile(full, 0.5) : null;
  }

  planFor(index: number): FitPlan {
    const { cloud, maxSpacing } = this;
    const chunk = cloud.chunks[index];
    const halo = HALO * Math.min(this.spacings[index], maxSpacing ?? Infinity);
    const near = { min: vec3((axis) => chunk.min[axis] - halo), max: vec3((axis) => chunk.max[axis] + halo) };
    const loans: Loan[] = [];
    for (let otherIndex = 0; otherIndex < cloud.chunks.length; otherIndex++) {
      const other = cloud.chunks[otherIndex];
      if (other === chunk || !overlap(near, other)) continue;
      const local = { min: subtract(near.min, other.origin), max: subtract(near.max, other.origin) };
      const runs = runsNear(local, other, this.blocks.boundsOf(otherIndex));
      if (runs.length > 0) loans.push({ ...local, runs, shift: subtract(other.origin, chunk.origin) });
    }
    return { index, first: chunk.first, count: chunk.count, loans, maxSpacing };
  }
}

function runsNear({ min, max }: Bounds, chunk: Chunk, boxes: Float32Array): number[] {
  const isNear = (block: number): boolean =>
    block < blockCountOf(chunk) &&
    min.every((least, axis) => least <= boxes[6 * block + 3 + axis] && max[axis] >= boxes[6 * block + axis]);
  const runs: number[] = [];
  for (let block = 0; block < blockCountOf(chunk); block++) {
    if (!isNear(block)) continue;
    const first = block * BLOCK_POINTS;
    while (isNear(block + 1)) block++;
    runs.push(chunk.first + first, Math.min(chunk.count, (block + 1) * BLOCK_POINTS) - first);
  }
  return runs;
}

/** From the sizes of its blocks alone, taking each to hold a surface across its two longest sides. */
export function roughSpacing(chunk: Chunk, boxes: Float32Array): number {
  const spacings = Array.from({ length: blockCountOf(chunk) }, (_, block) => {
    const [a, b, c] = vec3((axis) => boxes[6 * block + 3 + axis] - boxes[6 * block + axis]);
    return Math.sqrt(Math.max(a * b, b * c, a * c) / Math.min(BLOCK_POINTS, chunk.count - block * BLOCK_POINTS));
  });
  return quantile(spacings, 0.3);
}
