import { type Nearest, type PointTree, Within } from './point-tree.ts';

/** Neighbours are first looked for within this many times the usual squared reach. */
const REACH_MARGIN = 1.6;
/** Candidates are kept for a leaf that is no wider than this many reaches, up to this many for each neighbour wanted. */
const [WIDEST_LEAF, MOST_CANDIDATES] = [6, 24];
/** On a surface, squared distances spread evenly, so this many buckets nearly sort them. */
const BUCKETS = 32;

/**
 * The exact nearest neighbours of a tree's own points, taken in its order. The points of a leaf share one search for
 * candidates, which saves a fifth of the time of a search each. Of equally near points the earlier comes first.
 */
export class LeafSearch {
  private readonly candidates = new Within();
  private readonly near = new Within();
  private readonly sorted = new Within();
  private readonly starts = new Int32Array(BUCKETS);
  /** The candidates' x, y, z. */
  private readonly places: Float64Array;
  private tree?: PointTree;
  private own?: PointTree;
  private first = 0;
  private end = 0;
  /** Squared: how far from each of the leaf's points the candidates are complete, and the last searches' mean reach. */
  private reach = 0.5;
  private usualReach = Infinity;

  constructor(private readonly nearest: Nearest) {
    this.places = new Float64Array(3 * MOST_CANDIDATES * nearest.size);
  }

  /** Fills `nearest` from `tree`, for the point at `place` in `own`, which may be the same tree. */
  search(tree: PointTree, own: PointTree, place: number): void {
    const { nearest, near } = this;
    const { size } = nearest;
    if (tree !== this.tree || own !== this.own || place < this.first || place >= this.end) this.enter(tree, own, place);
    const x = own.points[3 * place];
    const y = own.points[3 * place + 1];
    const z = own.points[3 * place + 2];
    this.sift(x, y, z);
    if (near.count >= size) this.takeNearest(this.reach);
    if (near.count < size || nearest.distances[size - 1] === 0) {
      nearest.clear();
      tree.search(x, y, z, nearest);
      const reach = nearest.distances[size - 1];
      // Ties fall as they would among candidates, unless all are at one place, where there may be any number.
      if (reach > 0 && reach < Infinity) {
        tree.searchWithin(x, y, z, 1.000001 * Math.sqrt(reach), near);
        this.takeNearest(1.00001 * reach);
      }
    }
    const reach = nearest.distances[size - 1];
    this.usualReach = this.usualReach < 4 * reach ? 0.875 * this.usualReach + 0.125 * reach : reach;
  }

  private enter(tree: PointTree, own: PointTree, place: number): void {
    const { candidates, places } = this;
    const [first, end] = own.leafOf(place);
    [this.tree, this.own, this.first, this.end] = [tree, own, first, end];
    this.reach = REACH_MARGIN * this.usualReach;
    const { points } = own;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 3 * first; at < 3 * end; at += 3) {
      x += points[at] / (end - first);
      y += points[at + 1] / (end - first);
      z += points[at + 2] / (end - first);
    }
    let radius = 0;
    for (let at = 3 * first; at < 3 * end; at += 3)
      radius = Math.max(radius, (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2);
    candidates.count = 0;
    if (!(4 * radius < WIDEST_LEAF ** 2 * this.reach && this.reach < Infinity)) return;
    tree.searchWithin(x, y, z, 1.000001 * (Math.sqrt(radius) + Math.sqrt(this.reach)), candidates);
    if (3 * candidates.count > places.length) candidates.count = 0;
    for (let i = 0; i < candidates.count; i++)
      for (let c = 0; c < 3; c++) places[3 * i + c] = tree.points[3 * candidates.indices[i] + c];
    this.near.count = 0;
    this.near.makeRoom(candidates.count);
  }

  private sift(x: number, y: number, z: number): void {
    const { places, reach } = this;
    const { count: all, indices: from } = this.candidates;
    const { distances, indices } = this.near;
    let count = 0;
    for (let i = 0; i < all; i++) {
      const dx = places[3 * i] - x;
      const dy = places[3 * i + 1] - y;
      const dz = places[3 * i + 2] - z;
      const distance = dx * dx + dy * dy + dz * dz;
      distances[count] = distance;
      indices[count] = from[i];
      count += +(distance <= reach);
    }
    this.near.count = count;
  }

  /** A stable sort of `near`, none of which is farther than `reach`: by buckets, and then by insertion. */
  private takeNearest(reach: number): void {
    const { starts, sorted, nearest } = this;
    const { count, distances: given, indices: from } = this.near;
    sorted.makeRoom(count);
    const { distances, indices } = sorted;
    const scale = (BUCKETS - 1) / reach;
    for (let bucket = 0; bucket < BUCKETS; bucket++) starts[bucket] = 0;
    for (let i = 0; i < count; i++) starts[(given[i] * scale) | 0]++;
    for (let bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
      const own = starts[bucket];
      starts[bucket] = total;
      total = (total + own) | 0;
    }
    for (let i = 0; i < count; i++) {
      const slot = starts[(given[i] * scale) | 0]++;
      distances[slot] = given[i];
      indices[slot] = from[i];
    }
    const { size, distances: best, indices: bestIndices } = nearest;
    const end = starts[(distances[size - 1] * scale) | 0];
    for (let i = 0; i < end; i++) {
      const distance = distances[i];
      if (i >= size && distance >= best[size - 1]) continue;
      let slot = Math.min(i, size - 1);
      for (; slot > 0 && best[slot - 1] > distance; slot--) {
        best[slot] = best[slot - 1];
        bestIndices[slot] = bestIndices[slot - 1];
      }
      best[slot] = distance;
      bestIndices[slot] = indices[i];
    }
  }
}
