import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';

/** Three rows of an axis and the box's middle along it, then a row of its half sides. */
export const ORIENTED_WORDS = 16;
/** Triangles are slivers at a slant where their boxes' faces have this many times their own area. */
export const SLANTED = 24;
/** A few slivers slow no search, nor do a scan's, whose boxes together are smaller than its surface. */
const LEAST_SLIVERS = 32;
/** Of the coordinates: it covers their rounding in a kernel. */
const PADDING = 2 ** -21;

/** A node's two children, or its run of triangles; as `Bvh` lays them out. */
export interface Hierarchy {
  surface: Surface;
  order: Uint32Array;
  nodeCount: number;
  childOf(node: number): number | undefined;
  runOf(leaf: number): [first: number, end: number];
}

/**
 * Second, oriented bounds for the nodes of a hierarchy that hold long, slanted triangles, as a CAD pipe's are. Their
 * boxes along the axes all overlap, so a search would otherwise visit every one. It costs a pass over the triangles
 * for each level of such nodes.
 */
export class OrientedBoxes {
  /** For each node, its place in `boxes`. Place zero holds all of space. */
  readonly places: Uint32Array;
  readonly boxes: Float32Array;

  /** Undefined for a surface that needs none. */
  static of(hierarchy: Hierarchy): OrientedBoxes | undefined {
    const { surface, order } = hierarchy;
    const normal = new Float64Array(3);
    const isSliver = new Uint8Array(order.length);
    let count = 0;
    let area = 0;
    let sliverBoxArea = 0;
    for (let place = 0; place < order.length; place++) {
      const boxArea = boxAreaOf(surface, order[place]);
      const own = areaVector(surface, order[place], normal) / 2;
      area += own;
      if (boxArea <= SLANTED * own) continue;
      isSliver[place] = 1;
      sliverBoxArea += boxArea;
      count++;
    }
    return count >= LEAST_SLIVERS && sliverBoxArea > area ? new OrientedBoxes(hierarchy, isSliver) : undefined;
  }

  private constructor(hierarchy: Hierarchy, isSliver: Uint8Array) {
    const { surface, order } = hierarchy;
    this.places = new Uint32Array(hierarchy.nodeCount);
    const runs: [number, number][] = [];
    const visit = (node: number): [first: number, end: number, slivers: number] => {
      const child = hierarchy.childOf(node);
      let [first, end, slivers] = [0, 0, 0];
      if (child === undefined) {
        [first, end] = hierarchy.runOf(node);
        for (let place = first; place < end; place++) slivers += isSliver[place];
      } else {
        const [left, right] = [visit(child), visit(child + 1)];
        [first, end, slivers] = [left[0], right[1], left[2] + right[2]];
      }
      if (4 * slivers >= end - first) this.places[node] = runs.push([first, end]);
      return [first, end, slivers];
    };
    visit(0);
    this.boxes = new Float32Array(ORIENTED_WORDS * (runs.length + 1));
    for (const [index, run] of runs.entries())
      this.boxes.set(boxRound(surface, order.subarray(...run)), ORIENTED_WORDS * (index + 1));
  }

  /** Whether the stretch of a line from `near` to `far` may meet any of the node's triangles. */
  meetsLine(node: number, point: Vec3, direction: Vec3, near: number, far: number): boolean {
    const { boxes } = this;
    const at = ORIENTED_WORDS * this.places[node];
    let [enter, leave] = [near, far];
    for (let axis = 0, row = at; at > 0 && axis < 3; axis++, row += 4) {
      const along = boxes[row] * point[0] + boxes[row + 1] * point[1] + boxes[row + 2] * point[2] - boxes[row + 3];
      const speed = boxes[row] * direction[0] + boxes[row + 1] * direction[1] + boxes[row + 2] * direction[2] || 1e-100;
      const half = Math.sign(speed) * boxes[at + 12 + axis];
      enter = Math.max(enter, (-half - along) / speed);
      leave = Math.min(leave, (half - along) / speed);
    }
    return enter <= leave + 1e-9 * Math.abs(leave);
  }

  /** Squared, and never more than that to any of the node's triangles. */
  distanceTo(node: number, x: number, y: number, z: number): number {
    const { boxes } = this;
    const at = ORIENTED_WORDS * this.places[node];
    let sum = 0;
    for (let axis = 0, row = at; at > 0 && axis < 3; axis++, row += 4) {
      const along = boxes[row] * x + boxes[row + 1] * y + boxes[row + 2] * z - boxes[row + 3];
      const gap = Math.abs(along) - boxes[at + 12 + axis];
      if (gap > 0) sum += gap * gap;
    }
    return sum;
  }
}

/** Whether an axis of the first node's box has the second's wholly to one side. */
export function separates(
  { places, boxes }: Pick<OrientedBoxes, 'places' | 'boxes'>,
  node: number,
  other: number,
): boolean {
  const [at, from] = [ORIENTED_WORDS * places[node], ORIENTED_WORDS * places[other]];
  for (let axis = 0, row = at; at > 0 && from > 0 && axis < 3; axis++, row += 4) {
    let [middle, half, size] = [0, 0, 0];
    for (let theirs = 0, their = from; theirs < 3; theirs++, their += 4) {
      const cosine = boxes[row] * boxes[their] + boxes[row + 1] * boxes[their + 1] + boxes[row + 2] * boxes[their + 2];
      middle += cosine * boxes[their + 3];
      half += Math.abs(cosine) * boxes[from + 12 + theirs] + PADDING * Math.abs(boxes[their + 3]);
      size += cosine * cosine;
    }
    // A box of zeros holds all of space.
    if (size > 0.5 && Math.abs(middle - boxes[row + 3]) > half + boxes[at + 12 + axis]) return true;
  }
  return false;
}

/** That of three faces of a triangle's box. */
function boxAreaOf({ positions, indices }: Surface, triangle: number): number {
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  const x = spanOf(positions[a], positions[b], positions[c]);
  const y = spanOf(positions[a + 1], positions[b + 1], positions[c + 1]);
  const z = spanOf(positions[a + 2], positions[b + 2], positions[c + 2]);
  return x * y + y * z + z * x;
}

function spanOf(a: number, b: number, c: number): number {
  return (Math.abs(a - b) + Math.abs(b - c) + Math.abs(c - a)) / 2;
}

/** Along the longest edge of the middle triangle, and that triangle's normal. */
function boxRound({ positions, indices }: Surface, triangles: Uint32Array): Float32Array {
  const middle = 3 * triangles[triangles.length >> 1];
  const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(positions, indices[middle + corner]));
  const edges = [subtract(b, a), subtract(c, b), subtract(a, c)].sort((one, other) => length(other) - length(one));
  const along = normalize(edges[0]);
  const across = normalize(add(edges[2], scale(along, -dot(edges[2], along))));
  const box = new Float32Array(ORIENTED_WORDS);
  // A triangle of no area gives no frame, and a box of zeros holds all of space.
  if (!(Math.abs(dot(along, across)) < 1e-7)) return box;
  for (const [axis, direction] of [along, across, cross(along, across)].entries()) {
    const [x, y, z] = direction.map(Math.fround) as Vec3;
    let [low, high] = [Infinity, -Infinity];
    for (let corner = 0; corner < 3 * triangles.length; corner++) {
      const at = 3 * indices[3 * triangles[(corner / 3) | 0] + (corner % 3)];
      const reach = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
      if (reach < low) low = reach;
      if (reach > high) high = reach;
    }
    box.set([x, y, z, (low + high) / 2], 4 * axis);
    box[12 + axis] = (high - low) / 2 + PADDING * (length(a) + length(edges[0]) + high - low);
  }
  return box;
}
