import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import type { LowPoints } from './low-points.ts';

/** In metres: neighbours are joined across a kerb and a slope of 45 degrees, but never across a wall. */
const [KERB, WALL] = [0.3, 1.5];
/** A border drops or rises if the far side is this many metres off, and this slope across the gap. */
const [LEAST_DROP, GAP_SLOPE] = [0.9, 0.2];
/** What a level border counts for, against one that drops. */
const LEVEL_WEIGHT = 0.8;
/** In square metres. */
const LARGEST_PIT = 10;

/** What lies beyond a patch's border, counted along the rows and columns that leave it. */
interface Borders {
  drops: Float32Array;
  rises: Float32Array;
  /** Level ground beyond a gap, and the end of the data. */
  others: Float32Array;
}

/**
 * Joins cells into patches that have no wall within them, and unmarks those with a drop on most sides, as a roof of
 * any size has, and small ones with a rise on every side, as a cluster of low noise has. Returns whether any went.
 */
export function removePatches(lows: LowPoints, isGround: Uint8Array): boolean {
  const patches = joinPatches(lows, isGround);
  const { drops, rises, others } = countBorders(lows, isGround, patches);
  const sizes = new Uint32Array(patches.length);
  for (let cell = 0; cell < patches.length; cell++) sizes[patches[cell]] += isGround[cell];
  const largestPit = Math.max(3, LARGEST_PIT * lows.metre ** 2);
  let hasRemoved = false;
  for (let cell = 0; cell < patches.length; cell++) {
    if (!isGround[cell]) continue;
    const patch = patches[cell];
    const isRaised = drops[patch] > rises[patch] + others[patch];
    const isPit = sizes[patch] <= largestPit && rises[patch] > 4 * (drops[patch] + others[patch]);
    if (!isRaised && !isPit) continue;
    isGround[cell] = 0;
    hasRemoved = true;
  }
  return hasRemoved;
}

function joinPatches({ x, y, z, width, metre }: LowPoints, isGround: Uint8Array): Uint32Array {
  const sets = new DisjointSets(z.length);
  const [step, wall] = [KERB * metre, WALL * metre];
  const earlier = [1, width, width - 1, width + 1];
  for (let cell = 0; cell < z.length; cell++) {
    if (!isGround[cell]) continue;
    for (let side = 0; side < 4; side++) {
      const other = cell - earlier[side];
      if (other < 0 || !isGround[other]) continue;
      const dx = x[cell] - x[other];
      const dy = y[cell] - y[other];
      const squared = dx * dx + dy * dy;
      const rise = Math.abs(z[cell] - z[other]);
      // A wider gap leads to the other end of a row.
      if (squared < 9 && rise <= wall && (rise <= step || rise <= step + Math.sqrt(squared))) sets.join(cell, other);
    }
  }
  return sets.roots();
}

function countBorders(
  { x, y, z, width, height, metre }: LowPoints,
  isGround: Uint8Array,
  patches: Uint32Array,
): Borders {
  const [drops, rises, others] = [0, 1, 2].map(() => new Float32Array(z.length));
  const line = new Int32Array(Math.max(width, height));
  const walk = (first: number, stride: number, length: number, along: Float32Array): void => {
    let count = 0;
    for (let i = 0, cell = first; i < length; i++, cell += stride) if (isGround[cell]) line[count++] = cell;
    if (count === 0) return;
    others[patches[line[0]]]++;
    others[patches[line[count - 1]]]++;
    const slopeFrom = (at: number, inwards: number): number => {
      const far = at + 3 * inwards;
      if (far < 0 || far >= count || patches[line[far]] !== patches[line[at]]) return 0;
      return (z[line[far]] - z[line[at]]) / (along[line[far]] - along[line[at]]);
    };
    for (let at = 1; at < count; at++) {
      const [before, after] = [patches[line[at - 1]], patches[line[at]]];
      if (before === after) continue;
      const gap = along[line[at]] - along[line[at - 1]];
      const rise = z[line[at]] - z[line[at - 1]];
      // Across a gap, the ground may go on as it slopes on either side.
      const [one, other] = [slopeFrom(at - 1, -1), slopeFrom(at, 1)];
      const slack = LEAST_DROP * metre + GAP_SLOPE * gap;
      if (rise > Math.max(0, one, other) * gap + slack) {
        rises[before]++;
        drops[after]++;
      } else if (rise < Math.min(0, one, other) * gap - slack) {
        drops[before]++;
        rises[after]++;
      } else {
        others[before] += LEVEL_WEIGHT;
        others[after] += LEVEL_WEIGHT;
      }
    }
  };
  for (let row = 0; row < height; row++) walk(row * width, 1, width, x);
  for (let column = 0; column < width; column++) walk(column, width, height, y);
  return { drops, rises, others };
}
