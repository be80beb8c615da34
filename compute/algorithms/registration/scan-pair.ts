import { followedBy, inverseOf, movedTriples, NO_MOTION, type Similarity } from '../../geometry/motion/similarity.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';
import { CoarseFit } from './coarse-fit.ts';
import { type Keypoints, keypointsOf } from './keypoints.ts';
import { type ScanToFit, spreadOver } from './scan.ts';

/** The smaller scan gets about the first number of keypoints, and the larger at most the second. */
const [KEYPOINTS, MOST_KEYPOINTS] = [1100, 25_000];
/** A keypoint's fit needs a cell of this many spacings. */
const LEAST_SPACINGS = 1.5;
/** In cells: how far a place on a scan can be from its keypoints. */
const NEAR = 2;
const POINTS_PER_KEYPOINT = 20;

function scaling(factor: number): Similarity {
  return { ...NO_MOTION, scale: factor };
}

/** The keypoints of two scans at one size of cell, with the moving scan `factor` times as large as it is given. */
export class ScanPair {
  /** Its source is the scan with the fewer keypoints. */
  readonly fit: CoarseFit;
  /** In the fixed scan's units. */
  readonly cell: number;
  private readonly keypoints: Keypoints[];
  private readonly isSwapped: boolean;

  constructor(
    private readonly moving: ScanToFit,
    fixed: ScanToFit,
    private readonly factor: number,
    scales: boolean,
  ) {
    const areas = [moving.area * factor * factor, fixed.area];
    const sparsest = Math.max(...[moving, fixed].map(({ points }, scan) => (3 * areas[scan]) / points.length));
    let cell = Math.sqrt(
      Math.max(Math.min(...areas) / KEYPOINTS, Math.max(...areas) / MOST_KEYPOINTS, LEAST_SPACINGS ** 2 * sparsest),
    );
    for (;;) {
      this.keypoints = [keypointsOf(moving, cell / factor), keypointsOf(fixed, cell)];
      const counts = this.keypoints.map(({ roughnesses }) => roughnesses.length);
      this.isSwapped = counts[0] > counts[1];
      // The area of an unevenly sampled scan is judged too small.
      const excess = Math.min(...counts) / KEYPOINTS;
      if (excess < 2) break;
      cell *= Math.sqrt(excess);
    }
    this.cell = cell;
    const [source, target] = this.isSwapped ? this.keypoints.toReversed() : this.keypoints;
    this.fit = new CoarseFit(source, target, scales);
  }

  /** A motion of the moving scan as one of the source's keypoints. */
  toCells(motion: Similarity): Similarity {
    const inCells = [scaling(this.cell / this.factor), motion, scaling(1 / this.cell)].reduce(followedBy);
    return this.isSwapped ? inverseOf(inCells) : inCells;
  }

  fromCells(motion: Similarity): Similarity {
    const forward = this.isSwapped ? inverseOf(motion) : motion;
    return [scaling(this.factor / this.cell), forward, scaling(this.cell)].reduce(followedBy);
  }

  /** An even sample of the moving points that a motion takes near the fixed scan, and their fraction of all. */
  pointsNear(motion: Similarity): { points: Float64Array; fraction: number } {
    const [own, others] = this.keypoints;
    const all = spreadOver(this.moving.points, Math.max(20_000, POINTS_PER_KEYPOINT * own.roughnesses.length));
    const placed = movedTriples(followedBy(motion, scaling(1 / this.cell)), all);
    const [tree, nearest] = [new PointTree(others.tree), new Nearest(1)];
    let kept = 0;
    for (let at = 0; at < all.length; at += 3) {
      nearest.clear(NEAR * NEAR);
      tree.search(placed[at], placed[at + 1], placed[at + 2], nearest);
      if (nearest.indices[0] >= 0) for (let c = 0; c < 3; c++) all[kept++] = all[at + c];
    }
    return { points: all.subarray(0, kept), fraction: kept / all.length };
  }
}
