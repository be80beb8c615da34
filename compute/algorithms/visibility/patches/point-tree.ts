// A binary tree over the points of the chunk that is being fitted. Its arrays are constants of this module, which V8
// reads nearly twice as fast as any it is handed; so there is one tree, and it is used without a pause.
import { type Bounds, diagonalOf } from '../../../geometry/bounds.ts';
import { CHUNK_POINTS } from '../../../geometry/cloud/cloud.ts';
import { spreadTables } from '../../../geometry/morton.ts';
import { vec3 } from '../../../geometry/vector.ts';

/** Bounds the memory where chunks overlap, as those of joined scans can. */
export const MAX_POINTS = 4 * CHUNK_POINTS;
export const LEAF_POINTS = 32;
export const ROOT = 0;
const MAX_NODES = 2 * MAX_POINTS;
const CELL_BITS = 16;
/** Uneven, so that no split falls on a row of gridded points, where rounding would decide their side. */
const [PAD_LOW, PAD_HIGH, MIDDLE] = [0.0013717, 0.0029113, 0.4987313];

export const points = new Float32Array(3 * MAX_POINTS);
/** Each point's place in the array that was given. */
export const order = new Int32Array(MAX_POINTS);

// A node is a run of the points.
export const firsts = new Int32Array(MAX_NODES);
export const ends = new Int32Array(MAX_NODES);
/** Min x, y, z and max x, y, z. */
export const boxes = new Float32Array(6 * MAX_NODES);
export const parents = new Int32Array(MAX_NODES);
/** The first of its two children, or zero. */
export const lows = new Int32Array(MAX_NODES);
/** How many of its points belong to no face yet. */
export const opens = new Int32Array(MAX_NODES);
/** The face that has every point of a leaf, or a negative number. */
export const leafFaces = new Int32Array(MAX_NODES);
/** What `leavesNear` finds. */
export const found = new Int32Array(MAX_POINTS);

const cellOfPoint = new Uint16Array(MAX_POINTS);
const cellStarts = new Int32Array(2 ** CELL_BITS + 2);
const pending = new Int32Array(MAX_POINTS);
const grid = new Float64Array(6);
let nodeCount = 0;

export interface Box {
  minX: number;
  minY: number;
  minZ: number;
  maxX: number;
  maxY: number;
  maxZ: number;
}

/** Sorts points along a Morton curve. A leaf has at most `LEAF_POINTS`, or is one cell and is split when needed. */
export function plantTree(given: Float32Array, bounds: Bounds): void {
  const diagonal = diagonalOf(bounds);
  const size = vec3((axis) => bounds.max[axis] - bounds.min[axis] + (PAD_LOW + (1 + axis) * PAD_HIGH) * diagonal);
  const tables = spreadTables(size, CELL_BITS);
  grid.set(vec3((axis) => bounds.min[axis] - PAD_LOW * diagonal));
  grid.set(
    vec3((axis) => (size[axis] > 0 ? tables[axis].length / size[axis] : 0)),
    3,
  );
  cellStarts.fill(0);
  countCells(given, tables[0], tables[1], tables[2]);
  for (let cell = 2; cell < cellStarts.length; cell++) cellStarts[cell] += cellStarts[cell - 1];
  scatter(given);
  nodeCount = 1;
  build(ROOT, -1, 0, 2 ** CELL_BITS);
}

function countCells(given: Float32Array, xs: Uint32Array, ys: Uint32Array, zs: Uint32Array): void {
  const [minX, minY, minZ, perX, perY, perZ] = grid;
  for (let point = 0, at = 0; at < given.length; point++, at += 3) {
    const cell =
      xs[((given[at] - minX) * perX) | 0] |
      ys[((given[at + 1] - minY) * perY) | 0] |
      zs[((given[at + 2] - minZ) * perZ) | 0];
    cellOfPoint[point] = cell;
    cellStarts[cell + 2]++;
  }
}

/** Leaves each cell's start at its own index. */
function scatter(given: Float32Array): void {
  for (let point = 0, at = 0; at < given.length; point++, at += 3) {
    const place = cellStarts[cellOfPoint[point] + 1]++;
    order[place] = point;
    points[3 * place] = given[at];
    points[3 * place + 1] = given[at + 1];
    points[3 * place + 2] = given[at + 2];
  }
}

function build(node: number, parent: number, firstCell: number, cellCount: number): void {
  const first = cellStarts[firstCell];
  const end = cellStarts[firstCell + cellCount];
  const half = cellCount >> 1;
  const middle = cellStarts[firstCell + half];
  if (end - first <= LEAF_POINTS || half === 0) {
    makeLeaf(node, parent, first, end);
  } else if (middle === first || middle === end) {
    build(node, parent, middle === first ? firstCell + half : firstCell, half);
  } else {
    const low = nodeCount;
    nodeCount += 2;
    build(low, node, firstCell, half);
    build(low + 1, node, firstCell + half, half);
    makeNode(node, parent, first, end);
    lows[node] = low;
    for (let at = 0; at < 3; at++) {
      boxes[6 * node + at] = Math.min(boxes[6 * low + at], boxes[6 * low + 6 + at]);
      boxes[6 * node + 3 + at] = Math.max(boxes[6 * low + 3 + at], boxes[6 * low + 9 + at]);
    }
  }
}

function makeNode(node: number, parent: number, first: number, end: number): void {
  firsts[node] = first;
  ends[node] = end;
  parents[node] = parent;
  lows[node] = 0;
  opens[node] = end - first;
  leafFaces[node] = -1;
}

function makeLeaf(node: number, parent: number, first: number, end: number): void {
  makeNode(node, parent, first, end);
  let minX = points[3 * first];
  let minY = points[3 * first + 1];
  let minZ = points[3 * first + 2];
  let maxX = minX;
  let maxY = minY;
  let maxZ = minZ;
  for (let at = 3 * first + 3; at < 3 * end; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    if (z < minZ) minZ = z;
    if (z > maxZ) maxZ = z;
  }
  const at = 6 * node;
  boxes[at] = minX;
  boxes[at + 1] = minY;
  boxes[at + 2] = minZ;
  boxes[at + 3] = maxX;
  boxes[at + 4] = maxY;
  boxes[at + 5] = maxZ;
}

export function sideOf(node: number, axis: number): number {
  return boxes[6 * node + 3 + axis] - boxes[6 * node + axis];
}

export function sizeOf(node: number): number {
  return ends[node] - firsts[node];
}

/** Halves a leaf whose points are all open, across its longest side, and reorders them. False if they coincide. */
export function split(node: number): boolean {
  let axis = sideOf(node, 1) > sideOf(node, 0) * (1 + PAD_LOW) ? 1 : 0;
  if (sideOf(node, 2) > sideOf(node, axis) * (1 + PAD_HIGH)) axis = 2;
  if (!(sideOf(node, axis) > 0)) return false;
  const plane = boxes[6 * node + axis] + MIDDLE * sideOf(node, axis);
  let middle = firsts[node];
  for (let point = middle; point < ends[node]; point++) if (points[3 * point + axis] < plane) swap(point, middle++);
  lows[node] = nodeCount;
  makeLeaf(nodeCount++, node, firsts[node], middle);
  makeLeaf(nodeCount++, node, middle, ends[node]);
  return true;
}

function swap(a: number, b: number): void {
  const index = order[a];
  order[a] = order[b];
  order[b] = index;
  for (let axis = 0; axis < 3; axis++) {
    const value = points[3 * a + axis];
    points[3 * a + axis] = points[3 * b + axis];
    points[3 * b + axis] = value;
  }
}

/** The node of at most `count` points around the one at `at`, or a larger one whose points coincide. */
export function nodeAround(at: number, count: number): number {
  let node = ROOT;
  while (sizeOf(node) > count && (lows[node] !== 0 || split(node))) node = lows[node] + Number(at >= ends[lows[node]]);
  return node;
}

/** Lists in `found` the leaves within `margin` of a box that have at least `leastOpen` open points, and counts them. */
export function leavesNear(box: Box, margin: number, leastOpen: number): number {
  const minX = box.minX - margin;
  const minY = box.minY - margin;
  const minZ = box.minZ - margin;
  const maxX = box.maxX + margin;
  const maxY = box.maxY + margin;
  const maxZ = box.maxZ + margin;
  let count = 0;
  pending[0] = ROOT;
  for (let waiting = 1; waiting > 0; ) {
    const node = pending[--waiting];
    const at = 6 * node;
    if (opens[node] < leastOpen || boxes[at] > maxX || boxes[at + 3] < minX) continue;
    if (boxes[at + 1] > maxY || boxes[at + 4] < minY || boxes[at + 2] > maxZ || boxes[at + 5] < minZ) continue;
    if (lows[node] === 0) found[count++] = node;
    else {
      pending[waiting++] = lows[node] + 1;
      pending[waiting++] = lows[node];
    }
  }
  return count;
}
