import { members } from './plane.ts';
import { boxes, lows, points, sideOf } from './point-tree.ts';

/** Enough that random points seldom leave a cell empty. */
const CELL_POINTS = 7;
const occupied = new Uint8Array(1024);

/** Whether the members leave no hole, notch or gap in a flat node's box, seen along its thinnest axis. */
export function fillsBox(count: number, node: number): boolean {
  let thinnest = sideOf(node, 1) < sideOf(node, 0) ? 1 : 0;
  if (sideOf(node, 2) < sideOf(node, thinnest)) thinnest = 2;
  const a = (thinnest + 1) % 3;
  const b = (thinnest + 2) % 3;
  const cells = Math.min(occupied.length, Math.floor(count / CELL_POINTS));
  const columns = Math.max(1, Math.min(cells, Math.round(Math.sqrt((cells * sideOf(node, a)) / sideOf(node, b))))) | 0;
  const rows = (cells / columns) | 0;
  const minA = boxes[6 * node + a];
  const minB = boxes[6 * node + b];
  const perA = (0.9999 * columns) / sideOf(node, a);
  const perB = (0.9999 * rows) / sideOf(node, b);
  for (let cell = 0; cell < columns * rows; cell++) occupied[cell] = 0;
  for (let i = 0; i < count; i++) {
    const at = 3 * members[i];
    occupied[(((points[at + a] - minA) * perA) | 0) + Math.imul(columns, ((points[at + b] - minB) * perB) | 0)] = 1;
  }
  for (let cell = 0; cell < columns * rows; cell++) if (occupied[cell] === 0) return false;
  return true;
}

/** Whether a node's halves are two surfaces with a gap between them. Two scan lines, which have no width, are not. */
export function spansGap(node: number): boolean {
  const longest = Math.max(sideOf(node, 0), sideOf(node, 1), sideOf(node, 2));
  for (let axis = 0; axis < 3 && lows[node] !== 0; axis++) {
    const low = sideOf(lows[node], axis);
    const high = sideOf(lows[node] + 1, axis);
    if (sideOf(node, axis) - low - high > 0.4 * longest && Math.min(low, high) > 0.05 * sideOf(node, axis)) return true;
  }
  return false;
}

const GAP_BINS = 31;
const GAP_SAMPLES = 64;

/** The widest empty slab among the members, along any axis: the distance between scan lines, if they have them. */
export function widestGap(count: number, node: number): number {
  const step = Math.floor(count / GAP_SAMPLES) | 1;
  let widest = 0;
  for (let axis = 0; axis < 3; axis++) {
    const least = boxes[6 * node + axis];
    const perBin = (0.9999 * GAP_BINS) / sideOf(node, axis);
    let empty = 0x7fffffff;
    for (let i = 0; i < count; i += step) empty &= ~(1 << ((points[3 * members[i] + axis] - least) * perBin));
    let run = 0;
    for (; empty !== 0; run++) empty &= empty >> 1;
    widest = Math.max(widest, ((run + 1) * sideOf(node, axis)) / GAP_BINS);
  }
  return widest;
}
