import type { TreeNode } from './point-tree.ts';

/** Enough that random points seldom leave a cell empty. */
const CELL_POINTS = 7;
const occupied = new Uint8Array(1024);

/** Whether a flat node's points leave no hole, notch or gap in its box, seen along its thinnest axis. */
export function fillsBox(points: Float32Array, members: Uint32Array, count: number, node: TreeNode): boolean {
  const { size } = node;
  const thinnest = size.indexOf(Math.min(size[0], size[1], size[2]));
  const [a, b] = [(thinnest + 1) % 3, (thinnest + 2) % 3];
  const cells = Math.min(occupied.length, Math.floor(count / CELL_POINTS));
  const columns = Math.max(1, Math.min(cells, Math.round(Math.sqrt((cells * size[a]) / size[b]))));
  const rows = Math.floor(cells / columns);
  const min = [node.minX, node.minY, node.minZ];
  const [minA, minB, perA, perB] = [min[a], min[b], (0.9999 * columns) / size[a], (0.9999 * rows) / size[b]];
  occupied.fill(0, 0, columns * rows);
  for (let i = 0; i < count; i++) {
    const at = 3 * members[i];
    occupied[(((points[at + a] - minA) * perA) | 0) + columns * (((points[at + b] - minB) * perB) | 0)] = 1;
  }
  for (let cell = 0; cell < columns * rows; cell++) if (occupied[cell] === 0) return false;
  return true;
}

/** Whether a node's halves are two surfaces with a gap between them. Two scan lines, which have no width, are not. */
export function spansGap({ low, high, size }: TreeNode): boolean {
  if (!low || !high) return false;
  const [lowSize, highSize, longest] = [low.size, high.size, Math.max(...size)];
  return size.some(
    (side, axis) =>
      side - lowSize[axis] - highSize[axis] > 0.4 * longest && Math.min(lowSize[axis], highSize[axis]) > 0.05 * side,
  );
}

const GAP_BINS = 31;
const GAP_SAMPLES = 64;

/** The widest empty slab among a node's points, along any axis: the distance between scan lines, if it has them. */
export function widestGap(points: Float32Array, members: Uint32Array, count: number, node: TreeNode): number {
  const { size } = node;
  const min = [node.minX, node.minY, node.minZ];
  const step = Math.floor(count / GAP_SAMPLES) | 1;
  let widest = 0;
  for (let axis = 0; axis < 3; axis++) {
    const least = min[axis];
    const perBin = (0.9999 * GAP_BINS) / size[axis];
    let empty = 2 ** GAP_BINS - 1;
    for (let i = 0; i < count; i += step) empty &= ~(1 << ((points[3 * members[i] + axis] - least) * perBin));
    let run = 0;
    for (; empty !== 0; run++) empty &= empty >> 1;
    widest = Math.max(widest, ((run + 1) * size[axis]) / GAP_BINS);
  }
  return widest;
}
