import { type Bounds, emptyBounds } from '../../geometry/bounds.ts';
import { coveredArea } from '../../geometry/cloud/chunk-spacing.ts';
import type { Chunk } from '../../geometry/cloud/cloud.ts';

/** A first view has about this many points, however large the cloud. */
export const OVERVIEW_POINTS = 131_072;
/** And it takes them from about this many places on the disk. */
const OVERVIEW_READS = 8192;
/** A point budget is drawn in about this many calls. */
const NODES_PER_BUDGET = 32;

/**
 * A run of a cloud's chunks, and a sample of them that can be drawn in their place. Nodes need nothing but the
 * chunks' bounds and counts, so the tree of a cloud of any size costs no reading. Children are made on first use.
 */
export class DetailNode {
  readonly bounds: Bounds;
  /** How many of each chunk's points the sample has. */
  readonly quotas: number[];
  readonly pointCount: number;
  /** Whether the sample is every point. */
  readonly isComplete: boolean;
  /** About how far apart the sample's points, or its clumps, are. */
  readonly spacing: number;
  private halves: DetailNode[] | undefined;

  /** `clump` is how many of the sample's points come from one short read; 1 for an even sample. */
  private constructor(
    readonly chunks: Chunk[],
    /** The place of the first of them among the cloud's chunks. */
    readonly first: number,
    readonly parent: DetailNode | undefined,
    samplePoints: number,
    private childPoints: number,
    readonly clump = 1,
  ) {
    this.bounds = emptyBounds();
    for (const chunk of chunks) grow(this.bounds, chunk);
    const areas = chunks.map(coveredArea);
    this.quotas = shareOut(chunks, areas, samplePoints);
    this.pointCount = sum(this.quotas);
    this.isComplete = chunks.every(({ count }, at) => this.quotas[at] === count);
    const thinned = (values: number[]): number =>
      sum(values.filter((_, at) => this.isComplete || this.quotas[at] < chunks[at].count));
    this.spacing = Math.sqrt((clump * thinned(areas)) / thinned(this.quotas));
  }

  /** The root: a first view that is quick to read. */
  static overviewOf(chunks: Chunk[], budget: number): DetailNode {
    const isHuge = sum(chunks.map(({ count }) => count)) > 32 * OVERVIEW_POINTS;
    return new DetailNode(
      chunks,
      0,
      undefined,
      OVERVIEW_POINTS,
      nodePointsFor(budget),
      isHuge ? OVERVIEW_POINTS / OVERVIEW_READS : 1,
    );
  }

  /** For the overview: gives it descendants whose size suits another point budget. */
  suitBudget(budget: number): void {
    if (nodePointsFor(budget) !== this.childPoints) this.halves = undefined;
    this.childPoints = nodePointsFor(budget);
  }

  /** None if it is complete. Together they have more points than it has. */
  get children(): DetailNode[] {
    if (this.isComplete) return [];
    this.halves ??= this.divide();
    return this.halves;
  }

  /** Which of this sample's points lie in a descendant's chunks. */
  rangeOf({ first, chunks }: DetailNode): { start: number; count: number } {
    const skipped = first - this.first;
    return {
      start: sum(this.quotas.slice(0, skipped)),
      count: sum(this.quotas.slice(skipped, skipped + chunks.length)),
    };
  }

  private divide(): DetailNode[] {
    const nodeOf = (chunks: Chunk[], first: number): DetailNode =>
      new DetailNode(chunks, first, this, this.childPoints, this.childPoints);
    const halve = ({ chunks, first, pointCount }: DetailNode): DetailNode[] => {
      // A lone chunk is not cut, but sampled twice as densely.
      if (chunks.length === 1) return [new DetailNode(chunks, first, this, 2 * pointCount, this.childPoints)];
      const cut = bestCut(chunks);
      return [nodeOf(chunks.slice(0, cut), first), nodeOf(chunks.slice(cut), first + cut)];
    };
    let parts = halve(this);
    // The overview can be larger than several nodes, and a step down must never lose detail.
    while (sum(parts.map(({ pointCount }) => pointCount)) <= this.pointCount)
      parts = parts.flatMap((part) => (part.isComplete ? [part] : halve(part)));
    return parts;
  }
}

function nodePointsFor(budget: number): number {
  return Math.min(OVERVIEW_POINTS, budget / NODES_PER_BUDGET);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * Shares a sample out between evenness in space, which a scan's thin far field needs, and evenness among the points,
 * which keeps scattered noise from taking it all. What a small chunk cannot use goes to the others.
 */
function shareOut(chunks: Chunk[], areas: number[], total: number): number[] {
  if (sum(chunks.map(({ count }) => count)) <= total) return chunks.map(({ count }) => count);
  const weights = chunks.map(({ count }, at) => Math.sqrt(count * areas[at]));
  if (!weights.some((weight) => weight > 0)) weights.fill(1);
  const isWhole = chunks.map(() => false);
  let gain = 0;
  for (let changed = true; changed; ) {
    let [left, weight] = [total, 0];
    for (let at = 0; at < chunks.length; at++) {
      if (isWhole[at]) left -= chunks[at].count;
      else weight += weights[at];
    }
    gain = weight > 0 ? left / weight : 0;
    changed = false;
    for (let at = 0; at < chunks.length; at++) {
      if (isWhole[at] || gain * weights[at] < chunks[at].count) continue;
      isWhole[at] = true;
      changed = true;
    }
  }
  return chunks.map(({ count }, at) => (isWhole[at] ? count : Math.max(1, Math.round(gain * weights[at]))));
}

/** Chunks are stored in a spatial order, so some cut in any run of them leaves two compact runs. */
function bestCut(chunks: Chunk[]): number {
  const before = growingCosts(chunks);
  const after = growingCosts([...chunks].reverse()).reverse();
  // Neither side gets under an eighth, which bounds the tree's depth.
  const margin = Math.max(1, chunks.length >> 3);
  let best = chunks.length >> 1;
  for (let cut = margin; cut <= chunks.length - margin; cut++)
    if (before[cut - 1] + after[cut] < before[best - 1] + after[best]) best = cut;
  return best;
}

/** For each run from the first chunk on: its points times the square of its diagonal. */
function growingCosts(chunks: Chunk[]): number[] {
  const bounds = emptyBounds();
  const { min, max } = bounds;
  let points = 0;
  return chunks.map((chunk) => {
    grow(bounds, chunk);
    points += chunk.count;
    return points * ((max[0] - min[0]) ** 2 + (max[1] - min[1]) ** 2 + (max[2] - min[2]) ** 2);
  });
}

/** In place, since this runs on the interface's thread for thousands of chunks. */
function grow({ min, max }: Bounds, other: Bounds): void {
  for (let axis = 0; axis < 3; axis++) {
    min[axis] = Math.min(min[axis], other.min[axis]);
    max[axis] = Math.max(max[axis], other.max[axis]);
  }
}
