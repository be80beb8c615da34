import { type Bounds, diagonalOf, emptyBounds, unionOf } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { length, vec3 } from '../../geometry/vector.ts';

/** As fractions of the largest part's diagonal: the size of a speck, and how far from a body it is still part of it. */
const SPECK_SIZE = 0.02;
const SPECK_REACH = 0.25;
/** Other parts share a body unless they are this many diagonals from it. */
const PART_REACH = 4;

interface Cluster {
  box: Bounds;
  parts: number[];
}

function gapBetween(a: Bounds, b: Bounds): number {
  return length(vec3((axis) => Math.max(0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis])));
}

/**
 * Sorts parts, largest first, into bodies that lie so far apart that each is better off in a grid of its own.
 * Returns each part's body, or -1 for a stray speck.
 */
function bodiesOfParts(boxes: readonly Bounds[]): Int32Array {
  const size = diagonalOf(boxes[0]);
  const isSpeck = (part: number): boolean => !(diagonalOf(boxes[part]) >= SPECK_SIZE * size);
  let clusters: Cluster[] = [];
  const join = (part: number, reach: number): boolean => {
    const [home, ...others] = clusters.filter(({ box }) => gapBetween(box, boxes[part]) <= reach);
    if (!home) return false;
    home.box = unionOf([home.box, boxes[part], ...others.map(({ box }) => box)]);
    home.parts.push(part);
    for (const other of others) home.parts = home.parts.concat(other.parts);
    if (others.length > 0) clusters = clusters.filter((cluster) => !others.includes(cluster));
    return true;
  };
  for (const [part, box] of boxes.entries())
    if (!isSpeck(part) && !join(part, PART_REACH * size)) clusters.push({ box, parts: [part] });
  for (let specks = [...boxes.keys()].filter(isSpeck), count = Infinity; specks.length < count; ) {
    count = specks.length;
    specks = specks.filter((part) => !join(part, SPECK_REACH * size));
  }
  const bodies = new Int32Array(boxes.length).fill(-1);
  for (const [body, { parts }] of clusters.entries()) for (const part of parts) bodies[part] = body;
  return bodies;
}

/** The triangles of each body of a mesh, and the count of stray specks that are in none. */
export function bodiesOfMesh(
  { positions, indices }: Surface,
  partOfVertex: Uint32Array,
  partCount: number,
): { bodies: Uint32Array[]; strays: number } {
  if (partCount <= 1) return { bodies: [indices], strays: 0 };
  const boxes = Array.from({ length: partCount }, emptyBounds);
  for (const vertex of indices) {
    const { min, max } = boxes[partOfVertex[vertex]];
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], positions[3 * vertex + axis]);
      max[axis] = Math.max(max[axis], positions[3 * vertex + axis]);
    }
  }
  const bodyOfPart = bodiesOfParts(boxes);
  const corners: number[][] = [];
  for (const vertex of indices) {
    const body = bodyOfPart[partOfVertex[vertex]];
    if (body < 0) continue;
    corners[body] ??= [];
    corners[body].push(vertex);
  }
  const strays = bodyOfPart.filter((body) => body < 0).length;
  return { bodies: corners.map((ofBody) => Uint32Array.from(ofBody)), strays };
}
