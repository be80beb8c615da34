import type { Surface } from '../../geometry/distance/closest-point.ts';
import { type Bvh, NODE_WORDS } from '../spatial/bvh.ts';
import { boxesOverlap, boxOfTriangle, COUNT, emptyBox, growBox, LINK, trianglesInBox } from '../spatial/overlaps.ts';
import { CrossingTest } from '../spatial/triangle-crossing.ts';
import { type Edit, isGone, swapEdit } from './edit.ts';

/** Tells whether an edit would make a surface cross itself. It takes over the hierarchy, whose boxes grow with the edits. */
export class CrossingGuard {
  /** The triangles outside the edit that the last count found crossed. */
  readonly obstacles: number[] = [];
  /** The triangles looked at so far, which measures the work done. */
  work = 0;
  private readonly test: CrossingTest;
  private readonly parents: Uint32Array;
  private readonly leaves: Int32Array;
  /** A new triangle shares the leaf of an old one, and is found through this chain from it. */
  private readonly nextInLeaf: Int32Array;
  private readonly visits: Uint32Array;
  private visit = 0;
  private readonly near: number[] = [];
  private readonly box = new Float32Array(NODE_WORDS);
  private readonly reach = new Float32Array(NODE_WORDS);
  private editBoxes = new Float32Array(0);

  constructor(
    private readonly bvh: Bvh,
    /** The hierarchy's surface, with any room for new triangles after its own. */
    readonly surface: Surface = bvh.surface,
  ) {
    const count = surface.indices.length / 3;
    const { links, order } = bvh;
    this.test = new CrossingTest(surface, true);
    this.parents = new Uint32Array(bvh.boxes.length / NODE_WORDS);
    this.leaves = new Int32Array(count).fill(-1);
    this.nextInLeaf = new Int32Array(count).fill(-1);
    this.visits = new Uint32Array(count);
    for (let node = 0; node < this.parents.length; node++) {
      const link = links[NODE_WORDS * node + LINK];
      const size = links[NODE_WORDS * node + COUNT];
      if (size === 0) this.parents[link] = this.parents[link + 1] = node;
      for (let place = link; place < link + size; place++) this.leaves[order[place]] = node;
    }
  }

  /** Whether no more pairs would cross than do now. If more would, `obstacles` has their triangles. */
  allows(edit: Edit): boolean {
    const after = this.crossingsAfter(edit);
    if (after === 0) return true;
    const obstacles = [...this.obstacles];
    const before = this.crossings(edit.triangles);
    this.obstacles.splice(0, Infinity, ...obstacles);
    return after <= before;
  }

  crossingsAfter(edit: Edit): number {
    swapEdit(this.surface, edit);
    const count = this.crossings(edit.triangles);
    swapEdit(this.surface, edit);
    return count;
  }

  /** The crossing pairs that have one of `triangles` in them. */
  crossings(triangles: number[]): number {
    const { surface, visits, box, reach, near, obstacles, nextInLeaf } = this;
    const visit = ++this.visit;
    const live = triangles.filter((triangle) => !isGone(surface, triangle));
    if (this.editBoxes.length < NODE_WORDS * live.length)
      this.editBoxes = new Float32Array(2 * NODE_WORDS * live.length);
    let count = 0;
    emptyBox(reach);
    for (let index = 0; index < live.length; index++) {
      visits[live[index]] = visit;
      boxOfTriangle(surface, live[index], box, 0);
      count += this.crossingsWith(live[index], live, index);
      this.editBoxes.set(box, NODE_WORDS * index);
      growBox(reach, 0, box, 0);
    }
    near.length = obstacles.length = 0;
    trianglesInBox(this.bvh, reach, near);
    this.work += near.length;
    for (const first of near) {
      for (let other = first; other >= 0; other = nextInLeaf[other]) {
        if (visits[other] === visit || isGone(surface, other)) continue;
        visits[other] = visit;
        boxOfTriangle(surface, other, box, 0);
        const crossed = boxesOverlap(box, 0, reach, 0) ? this.crossingsWith(other, live, live.length) : 0;
        if (crossed > 0) obstacles.push(other);
        count += crossed;
      }
    }
    return count;
  }

  /** Makes the edit, which then holds what it replaced. Its first triangle must not be a new one. */
  commit(edit: Edit): void {
    const { surface, leaves, nextInLeaf, parents, box } = this;
    const [host] = edit.triangles;
    swapEdit(surface, edit);
    for (const triangle of edit.triangles) {
      if (isGone(surface, triangle)) continue;
      if (leaves[triangle] < 0) {
        leaves[triangle] = leaves[host];
        nextInLeaf[triangle] = nextInLeaf[host];
        nextInLeaf[host] = triangle;
      }
      boxOfTriangle(surface, triangle, box, 0);
      for (let node = leaves[triangle]; ; node = parents[node]) {
        growBox(this.bvh.boxes, NODE_WORDS * node, box, 0);
        if (node === 0) break;
      }
    }
  }

  /** How many of the first `count` of `live` cross `triangle`, whose box is in `box`. */
  private crossingsWith(triangle: number, live: number[], count: number): number {
    let crossed = 0;
    for (let index = 0; index < count; index++) {
      if (!boxesOverlap(this.editBoxes, NODE_WORDS * index, this.box, 0)) continue;
      crossed += +this.test.crosses(Math.min(triangle, live[index]), Math.max(triangle, live[index]));
    }
    return crossed;
  }
}
