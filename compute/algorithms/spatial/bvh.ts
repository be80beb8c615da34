import { boundsOfPoints } from '../../geometry/bounds.ts';
import { distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { sortByMortonCode, splitOfCodes } from '../../geometry/morton.ts';
import { sequence } from '../../geometry/records.ts';
import { OrientedBoxes } from './oriented-boxes.ts';

/** A node is min x, y, z, a link, max x, y, z, and a triangle count that is zero unless it is a leaf. */
export const NODE_WORDS = 8;
const LEAF_TRIANGLES = 4;
/** Runs that are deeper than this are halved, which keeps the whole depth within `MAX_DEPTH`. */
const MAX_SPATIAL_DEPTH = 36;
export const MAX_DEPTH = 64;

/** A bounding volume hierarchy over triangles, cut along their Morton order. */
export class Bvh {
  /** A leaf's link is its first place in `order`. Another node's is its first child; the second follows it. */
  boxes: Float32Array;
  links: Uint32Array;
  readonly order: Uint32Array;
  /** The squared distance to the triangle that `nearest` last returned. */
  distanceSquared = 0.5;
  nodeCount = 1;
  private orientedBoxes: OrientedBoxes | undefined | null = null;
  private readonly stack = new Uint32Array(MAX_DEPTH);
  private readonly stackDistances = new Float64Array(MAX_DEPTH);

  constructor(readonly surface: Surface) {
    const count = surface.indices.length / 3;
    this.order = sequence(count);
    this.boxes = new Float32Array(NODE_WORDS * (Math.ceil(0.8 * count) + 2));
    this.links = new Uint32Array(this.boxes.buffer);
    const centres = centresOf(surface);
    this.build(0, 0, count, 0, sortByMortonCode(centres, this.order, boundsOfPoints(centres)), centres);
    this.boxes = this.boxes.subarray(0, NODE_WORDS * this.nodeCount);
  }

  /** Made when a search first needs them. */
  get oriented(): OrientedBoxes | undefined {
    if (this.orientedBoxes === null) this.orientedBoxes = OrientedBoxes.of(this);
    return this.orientedBoxes;
  }

  /** The first of a node's two children; undefined for a leaf. */
  childOf(node: number): number | undefined {
    return this.links[NODE_WORDS * node + 7] === 0 ? this.links[NODE_WORDS * node + 3] : undefined;
  }

  /** A leaf's places in `order`. */
  runOf(leaf: number): [first: number, end: number] {
    const first = this.links[NODE_WORDS * leaf + 3];
    return [first, first + this.links[NODE_WORDS * leaf + 7]];
  }

  /** Whether any triangle is nearer to a point than `reach`. */
  isWithin(x: number, y: number, z: number, reach: number): boolean {
    this.nearest(x, y, z, 0, reach);
    return this.distanceSquared < reach * reach;
  }

  /** The triangle nearest to a point. A `hint` near the answer makes the search much shorter. It ends at `reach`. */
  nearest(x: number, y: number, z: number, hint = 0, reach = Infinity): number {
    const { links, order, stack, stackDistances, surface, oriented } = this;
    let best = hint;
    let bestDistance = Math.min(reach * reach, distanceToTriangle(surface, hint, x, y, z));
    stack[0] = 0;
    stackDistances[0] = 0;
    for (let depth = 1; depth > 0; ) {
      let at = stack[--depth];
      let distance = stackDistances[depth];
      while (distance < bestDistance && links[at + 7] === 0) {
        const left = NODE_WORDS * links[at + 3];
        let toLeft = this.distanceToBox(left, x, y, z);
        let toRight = this.distanceToBox(left + NODE_WORDS, x, y, z);
        if (oriented) {
          if (toLeft < bestDistance) toLeft = Math.max(toLeft, oriented.distanceTo(links[at + 3], x, y, z));
          if (toRight < bestDistance) toRight = Math.max(toRight, oriented.distanceTo(links[at + 3] + 1, x, y, z));
        }
        const isLeftNearer = toLeft <= toRight;
        stack[depth] = isLeftNearer ? left + NODE_WORDS : left;
        stackDistances[depth] = isLeftNearer ? toRight : toLeft;
        if (stackDistances[depth] < bestDistance) depth++;
        at = isLeftNearer ? left : left + NODE_WORDS;
        distance = isLeftNearer ? toLeft : toRight;
      }
      if (distance >= bestDistance) continue;
      for (let place = links[at + 3], end = place + links[at + 7]; place < end; place++) {
        const toTriangle = distanceToTriangle(surface, order[place], x, y, z);
        if (toTriangle >= bestDistance) continue;
        bestDistance = toTriangle;
        best = order[place];
      }
    }
    this.distanceSquared = bestDistance;
    return best;
  }

  private distanceToBox(at: number, x: number, y: number, z: number): number {
    const { boxes } = this;
    return (
      squaredGap(boxes[at] - x, x - boxes[at + 4]) +
      squaredGap(boxes[at + 1] - y, y - boxes[at + 5]) +
      squaredGap(boxes[at + 2] - z, z - boxes[at + 6])
    );
  }

  private build(
    at: number,
    first: number,
    end: number,
    depth: number,
    codes: Uint32Array,
    centres: Float32Array,
  ): void {
    if (end - first <= LEAF_TRIANGLES) {
      this.makeLeaf(at, first, end);
      return;
    }
    if (codes[first] === codes[end - 1] && end - first > 256 && depth < MAX_SPATIAL_DEPTH) {
      const run = this.order.subarray(first, end);
      codes.set(sortByMortonCode(centres, run, boundsOfPoints(centres, run)), first);
    }
    const isSpatial = codes[first] !== codes[end - 1] && depth < MAX_SPATIAL_DEPTH;
    const middle = isSpatial ? splitOfCodes(codes, first, end) : (first + end) >>> 1;
    const left = this.addChildren();
    this.links[at + 3] = left / NODE_WORDS;
    this.build(left, first, middle, depth + 1, codes, centres);
    this.build(left + NODE_WORDS, middle, end, depth + 1, codes, centres);
    const { boxes } = this;
    for (let axis = 0; axis < 3; axis++) {
      boxes[at + axis] = Math.min(boxes[left + axis], boxes[left + NODE_WORDS + axis]);
      boxes[at + 4 + axis] = Math.max(boxes[left + 4 + axis], boxes[left + NODE_WORDS + 4 + axis]);
    }
  }

  private addChildren(): number {
    this.nodeCount += 2;
    if (NODE_WORDS * this.nodeCount > this.links.length) {
      const larger = new Uint32Array(NODE_WORDS * Math.ceil(1.3 * this.nodeCount));
      larger.set(this.links);
      this.links = larger;
      this.boxes = new Float32Array(larger.buffer);
    }
    return NODE_WORDS * (this.nodeCount - 2);
  }

  private makeLeaf(at: number, first: number, end: number): void {
    const { positions, indices } = this.surface;
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let greatest = -Infinity;
      for (let place = first; place < end; place++) {
        for (let corner = 3 * this.order[place], last = corner + 2; corner <= last; corner++) {
          const value = positions[3 * indices[corner] + axis];
          if (value < least) least = value;
          if (value > greatest) greatest = value;
        }
      }
      this.boxes[at + axis] = least;
      this.boxes[at + 4 + axis] = greatest;
    }
    this.links[at + 3] = first;
    this.links[at + 7] = end - first;
  }
}

/** At most one of the two is positive. Written without a branch, which here would be unpredictable. */
function squaredGap(below: number, above: number): number {
  const twice = below + Math.abs(below) + above + Math.abs(above);
  return 0.25 * twice * twice;
}

export function centresOf({ positions, indices }: Surface): Float32Array {
  const centres = new Float32Array(indices.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    for (let axis = 0; axis < 3; axis++)
      centres[at + axis] = (positions[a + axis] + positions[b + axis] + positions[c + axis]) / 3;
  }
  return centres;
}
