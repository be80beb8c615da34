// Both functions change a mask of zeros and ones in place. Its two outermost layers must be empty.

import { ByteRuns } from '../../../core/byte-runs.ts';
import type { Vec3 } from '../../../geometry/vector.ts';
import { bitsWhere, neighbourhoodBits, neighbourOffsets, spaceIsOnePiece } from '../neighbourhood.ts';

const OCTANTS = Array.from({ length: 8 }, (_, octant) =>
  bitsWhere((step) => step.every((along, axis) => along * ((octant >> axis) & 1 ? 1 : -1) >= 0)),
);
/** Odd, so that it counts as solid. */
const PUTTY = 3;
const OUTSIDE = 2;

/** Whether no empty cube of eight voxels holds the voxel. */
function isNarrow(solid: number): boolean {
  for (let octant = 0; octant < 8; octant++) if ((solid & OCTANTS[octant]) === 0) return false;
  return true;
}

/**
 * Blocks the tunnels that are one voxel wide, which a rough surface leaves between its bumps, and returns how many
 * voxels that took. Every gap so narrow is filled, and then all the filling that blocks no tunnel is taken out.
 */
export function plugPinholes(mask: Uint8Array, dims: Vec3): number {
  const offsets = neighbourOffsets(dims);
  const [row, plane] = [dims[0], dims[0] * dims[1]];
  const faces = [-1, 1, -row, row, -plane, plane];
  const narrow = new Set<number>();
  const runs = new ByteRuns(mask);
  for (let cell = plane; cell < mask.length - plane; cell++) {
    if (mask[cell] === 0) {
      cell = runs.skip(0, cell) - 1;
      continue;
    }
    for (let face = 0; face < 6; face++) {
      const gap = cell + faces[face];
      if (mask[gap] === 0 && isNarrow(neighbourhoodBits(mask, gap, offsets))) narrow.add(gap);
    }
  }
  for (const cell of narrow) mask[cell] = PUTTY;
  // A set's loop also visits what is added meanwhile.
  const waiting = new Set(narrow);
  for (const cell of waiting) {
    waiting.delete(cell);
    if (!spaceIsOnePiece(neighbourhoodBits(mask, cell, offsets))) continue;
    mask[cell] = 0;
    narrow.delete(cell);
    for (const offset of offsets) if (mask[cell + offset] === PUTTY) waiting.add(cell + offset);
  }
  for (const cell of narrow) mask[cell] = 1;
  return narrow.size;
}

/** Fills the space that cannot be reached from outside, and returns how many voxels that took. */
export function fillCavities(mask: Uint8Array, [width, height]: Vec3): number {
  const besides = [-width, width, -width * height, width * height];
  const runs = new ByteRuns(mask);
  // A run may go on from one row into the next, and a row from one plane into the next: the margin is all outside.
  for (const seeds = [0]; seeds.length > 0; ) {
    let first = seeds.pop() as number;
    if (mask[first] !== 0) continue;
    const end = runs.skip(0, first);
    while (first > 0 && mask[first - 1] === 0) first--;
    mask.fill(OUTSIDE, first, end);
    for (const beside of besides) {
      const stop = Math.min(mask.length, end + beside);
      for (let cell = Math.max(0, first + beside); cell < stop; cell = runs.skip(mask[cell], cell, stop))
        if (mask[cell] === 0) seeds.push(cell);
    }
  }
  let filled = 0;
  for (let first = 0, end = 0; first < mask.length; first = end) {
    end = runs.skip(mask[first], first);
    if (mask[first] === 0) filled += end - first;
    if (mask[first] !== 1) mask.fill(Number(mask[first] !== OUTSIDE), first, end);
  }
  return filled;
}
