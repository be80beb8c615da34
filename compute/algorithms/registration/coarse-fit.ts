// Settles and judges rough poses on two scans' keypoints. Lengths are in cells.
import { followedBy, movedTriples, type Similarity } from '../../geometry/motion/similarity.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';
import type { Keypoints } from './keypoints.ts';
import { PlaneMatches } from './point-to-plane.ts';

/** A point that is farther to the side of the nearest keypoint lies beyond the scan's border. */
const MOST_ASIDE = 0.9;
/** The least cosine between normals that are matched, and between those that agree. */
const [MATCHED_COSINE, AGREED_COSINE] = [0.7, 0.8];
/** Surfaces this near agree, besides what their roughness allows. Up to `APART`, they contradict each other. */
const [AGREED, APART] = [0.1, 1.2];
const LEAST_MATCHES = 12;
/** A fit's score loses this much for each keypoint that contradicts it. */
const CONFLICT_COST = 3;

/**
 * Where two scans of one thing overlap they coincide, up to the border of one of them. In a wrong pose they touch, and
 * then part where both go on: those keypoints conflict.
 */
export interface Verdict {
  motion: Similarity;
  /** Counts of the source's keypoints. */
  agreeing: number;
  conflicting: number;
  score: number;
}

export class CoarseFit {
  readonly count: number;
  private readonly tree: PointTree;
  private readonly nearest = new Nearest(1);
  private readonly matches: PlaneMatches;
  /** Of the last match: the mean of the two normals, the cosine between them, and the source's height. */
  private readonly normal = new Float64Array(3);
  private cosine = 0.5;
  private height = 0.5;

  constructor(
    readonly source: Keypoints,
    readonly target: Keypoints,
    private readonly scales: boolean,
  ) {
    this.count = source.roughnesses.length;
    this.tree = new PointTree(target.tree);
    this.matches = new PlaneMatches(this.count, scales);
  }

  /** A round of symmetric ICP (Rusinkiewicz, 2019) for each of `widths`, on one keypoint in every `stride`. */
  settle(start: Similarity, widths: readonly number[], stride = 1): Similarity {
    const { matches } = this;
    let motion = start;
    for (const width of widths) {
      const [points, normals] = this.placed(motion);
      matches.count = 0;
      for (let at = 0; at < points.length; at += 3 * stride)
        if (this.match(points, normals, at, width) >= 0 && Math.abs(this.cosine) > MATCHED_COSINE)
          matches.add(points, at, this.normal, this.height, 1);
      const step = matches.count >= LEAST_MATCHES && matches.solve(width, 1);
      if (!step) break;
      motion = followedBy(motion, step.motion);
    }
    return motion;
  }

  judge(motion: Similarity): Verdict {
    const [points, normals] = this.placed(motion);
    const isAgreed = new Uint8Array(this.target.roughnesses.length);
    const doubted: number[] = [];
    let agreeing = 0;
    for (let index = 0; index < this.count; index++) {
      const other = this.match(points, normals, 3 * index, APART);
      if (other < 0) continue;
      if (this.agrees(index, other)) {
        agreeing++;
        isAgreed[other] = 1;
      } else doubted.push(other);
    }
    // The far side of a thin wall, which only one scan saw, contradicts nothing.
    const conflicting = doubted.filter((other) => !isAgreed[other]).length;
    return { motion, agreeing, conflicting, score: agreeing - CONFLICT_COST * conflicting };
  }

  /** Whether the shape that the scans share keeps them from sliding on each other. */
  isHeld(motion: Similarity): boolean {
    const [points, normals] = this.placed(motion);
    const [own, others] = [0, 1].map(() => new PlaneMatches(this.count, this.scales));
    for (let at = 0; at < points.length; at += 3) {
      const other = 3 * this.match(points, normals, at, APART);
      if (other < 0 || !this.agrees(at / 3, other / 3)) continue;
      const facing = this.target.normals.slice(other, other + 3).map((value) => value * Math.sign(this.cosine));
      own.add(points, at, normals.subarray(at, at + 3), 0, 1);
      others.add(this.tree.points, other, facing, 0, 1);
    }
    return own.isHeld(others);
  }

  /** The root mean square of the distance between where two motions put the source. */
  distanceBetween(first: Similarity, second: Similarity): number {
    const [a, b] = [first, second].map((motion) => movedTriples(motion, this.source.tree.points));
    let sum = 0;
    for (let at = 0; at < a.length; at++) sum += (a[at] - b[at]) ** 2;
    return Math.sqrt(sum / this.count);
  }

  private agrees(index: number, other: number): boolean {
    const squared = AGREED ** 2 + this.source.roughnesses[index] ** 2 + this.target.roughnesses[other] ** 2;
    return this.height ** 2 < squared && Math.abs(this.cosine) > AGREED_COSINE - squared;
  }

  private placed(motion: Similarity): [points: Float64Array, normals: Float64Array] {
    const { tree, normals } = this.source;
    return [movedTriples(motion, tree.points), movedTriples({ ...motion, scale: 1, shift: [0, 0, 0] }, normals)];
  }

  /** The target's keypoint that the point at `points[at]` lies over, within `reach`, or -1. */
  private match(points: Float64Array, normals: Float64Array, at: number, reach: number): number {
    const { nearest, tree, normal } = this;
    const others = this.target.normals;
    nearest.clear(reach * reach + MOST_ASIDE ** 2);
    tree.search(points[at], points[at + 1], points[at + 2], nearest);
    const other = 3 * nearest.indices[0];
    if (other < 0) return -1;
    let cosine = 0;
    let above = 0;
    let below = 0;
    for (let c = 0; c < 3; c++) {
      const offset = points[at + c] - tree.points[other + c];
      cosine += normals[at + c] * others[other + c];
      above += offset * others[other + c];
      below += offset * normals[at + c];
    }
    if (nearest.distances[0] - above * above > MOST_ASIDE ** 2 + 0.1 * above * above) return -1;
    const sign = cosine < 0 ? -1 : 1;
    const factor = 1 / Math.sqrt(2 + 2 * sign * cosine);
    for (let c = 0; c < 3; c++) normal[c] = factor * (others[other + c] + sign * normals[at + c]);
    this.cosine = cosine;
    this.height = factor * (above + sign * below);
    return other / 3;
  }
}
