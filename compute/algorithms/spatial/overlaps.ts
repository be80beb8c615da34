import type { Surface } from '../../geometry/distance/closest-point.ts';
import { type Bvh, MAX_DEPTH, NODE_WORDS } from './bvh.ts';
import { type OrientedBoxes, separates } from './oriented-boxes.ts';

/** A box is laid out as a node is: its least corner at word 0, and its greatest at this word. */
export const HIGH = 4;
export const [LINK, COUNT] = [3, 7];
const LEAF_PAIRS_PER_PAUSE = 16_384;

/** The box of the triangle at each place in a hierarchy's order. */
export function triangleBoxesOf(
  { order, surface }: Bvh,
  boxes: Float32Array = new Float32Array(NODE_WORDS * order.length),
): Float32Array {
  for (let place = 0; place < order.length; place++) boxOfTriangle(surface, order[place], boxes, NODE_WORDS * place);
  return boxes;
}

/** The arrays of a `Bvh`, which another thread can be given. */
export type PairHierarchy = Pick<Bvh, 'links' | 'boxes' | 'order'> & {
  oriented: Pick<OrientedBoxes, 'places' | 'boxes'> | undefined;
};

/** Visits the pairs of triangles whose boxes overlap, under the pairs of nodes that are pushed. */
export class PairSearch {
  /** Pairs of nodes whose boxes overlap. */
  private readonly stack = new Uint32Array(8 * MAX_DEPTH);
  private depth = 0;
  private placesDone = 0;

  constructor(
    private readonly bvh: PairHierarchy,
    private readonly triangleBoxes: Float32Array,
    private readonly visit: (low: number, high: number) => void,
  ) {}

  get progress(): number {
    return this.placesDone / this.bvh.order.length;
  }

  /** Searches for a while, and returns whether there is more to do. */
  resume(): boolean {
    const { stack } = this;
    const { links, boxes } = this.bvh;
    for (let leafPairs = 0; this.depth > 0 && leafPairs < LEAF_PAIRS_PER_PAUSE; ) {
      const b = stack[--this.depth];
      const a = stack[--this.depth];
      if (links[a + COUNT] > 0 && links[b + COUNT] > 0) {
        this.testLeaves(a, b);
        leafPairs++;
      } else if (a === b) {
        const left = NODE_WORDS * links[a + LINK];
        this.push(left + NODE_WORDS, left + NODE_WORDS);
        this.push(left, left + NODE_WORDS);
        this.push(left, left);
      } else {
        const opensA = links[b + COUNT] > 0 || (links[a + COUNT] === 0 && girthOf(boxes, a) > girthOf(boxes, b));
        const left = NODE_WORDS * links[(opensA ? a : b) + LINK];
        this.push(left, opensA ? b : a);
        this.push(left + NODE_WORDS, opensA ? b : a);
      }
    }
    return this.depth > 0;
  }

  /** Nodes are given by their first words. */
  push(a: number, b: number): void {
    if (!boxesOverlap(this.bvh.boxes, a, this.bvh.boxes, b)) return;
    const { oriented } = this.bvh;
    if (oriented && separates(oriented, a / NODE_WORDS, b / NODE_WORDS)) return;
    if (oriented && separates(oriented, b / NODE_WORDS, a / NODE_WORDS)) return;
    this.stack[this.depth++] = a;
    this.stack[this.depth++] = b;
  }

  private testLeaves(a: number, b: number): void {
    const { triangleBoxes, visit } = this;
    const { links, boxes, order } = this.bvh;
    const otherEnd = links[b + LINK] + links[b + COUNT];
    for (let place = links[a + LINK], end = place + links[a + COUNT]; place < end; place++) {
      if (!boxesOverlap(triangleBoxes, NODE_WORDS * place, boxes, b)) continue;
      for (let other = a === b ? place + 1 : links[b + LINK]; other < otherEnd; other++) {
        if (!boxesOverlap(triangleBoxes, NODE_WORDS * place, triangleBoxes, NODE_WORDS * other)) continue;
        const low = Math.min(order[place], order[other]);
        const high = Math.max(order[place], order[other]);
        if (low !== high) visit(low, high);
      }
    }
    if (a === b) this.placesDone += links[a + COUNT];
  }
}

/** Adds to `found` the triangles of every leaf that overlaps `box`, until it has `enough`. */
export function trianglesInBox(bvh: Bvh, box: Float32Array, found: number[], enough = Infinity, at = 0): void {
  const { links, boxes, order } = bvh;
  if (found.length >= enough || !boxesOverlap(boxes, at, box, 0)) return;
  if (links[at + COUNT] === 0) {
    trianglesInBox(bvh, box, found, enough, NODE_WORDS * links[at + LINK]);
    trianglesInBox(bvh, box, found, enough, NODE_WORDS * (links[at + LINK] + 1));
  }
  for (let place = links[at + LINK], end = place + links[at + COUNT]; place < end; place++) found.push(order[place]);
}

export function boxOfTriangle({ positions, indices }: Surface, triangle: number, out: Float32Array, at: number): void {
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  for (let axis = 0; axis < 3; axis++) {
    out[at + axis] = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
    out[at + HIGH + axis] = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
  }
}

/** Written without a branch, which here would be unpredictable. */
export function boxesOverlap(some: Float32Array, a: number, others: Float32Array, b: number): boolean {
  return (
    (+(some[a] <= others[b + HIGH]) &
      +(others[b] <= some[a + HIGH]) &
      +(some[a + 1] <= others[b + HIGH + 1]) &
      +(others[b + 1] <= some[a + HIGH + 1]) &
      +(some[a + 2] <= others[b + HIGH + 2]) &
      +(others[b + 2] <= some[a + HIGH + 2])) !==
    0
  );
}

function girthOf(boxes: Float32Array, at: number): number {
  return boxes[at + HIGH] - boxes[at] + boxes[at + HIGH + 1] - boxes[at + 1] + boxes[at + HIGH + 2] - boxes[at + 2];
}
