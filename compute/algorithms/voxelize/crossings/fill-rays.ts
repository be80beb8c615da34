import type { Vec3 } from '../../../geometry/vector.ts';
import { BRICK_WORDS, brickCounts } from '../../../geometry/voxel-grid.ts';
import { wordOf } from '../grid-space.ts';
import { firstCentreFrom } from './crossing-finder.ts';
import { type SlabRays, TRIANGLE_SPAN } from './sorted-rays.ts';

/** Sets, in a slab that has every brick, the voxels whose centres the surface winds round. */
export function fillRays({ starts, crossings }: SlabRays, dims: Vec3, words: Uint32Array): void {
  const [dx, dy] = dims;
  const bricksAlongY = brickCounts(dims)[1];
  const stride = bricksAlongY * BRICK_WORDS;
  for (let ray = 0; ray + 1 < starts.length; ray++) {
    const end = starts[ray + 1];
    if (starts[ray] === end) continue;
    const row = wordOf(0, ray % dy, (ray / dy) | 0, bricksAlongY, 0);
    let winding = 0;
    let from = 0;
    for (let at = starts[ray]; at < end; at++) {
      const depthWord = (crossings[at] / TRIANGLE_SPAN) | 0;
      const x = firstCentreFrom(depthWord >> 1);
      if (winding === 0) from = x;
      winding += 2 * (depthWord & 1) - 1;
      if (winding === 0) setRun(words, row, stride, from, x);
    }
    // The mesh goes on past the grid.
    if (winding !== 0) setRun(words, row, stride, from, dx);
  }
}

function setRun(words: Uint32Array, row: number, stride: number, from: number, end: number): void {
  if (from >= end) return;
  const last = row + stride * ((end - 1) >> 5);
  let bits = -1 << (from & 31);
  for (let at = row + stride * (from >> 5); at < last; at += stride, bits = -1) words[at] |= bits;
  words[last] |= bits & (-1 >>> (31 - ((end - 1) & 31)));
}

/**
 * Visits the same runs of voxels, cut where the part changes, each with the triangle by which the ray entered its
 * part. Where parts overlap, the one with the highest number has the voxels.
 */
export function forEachOwnedRun(
  { starts, crossings }: SlabRays,
  [dx, dy]: Vec3,
  partOfTriangle: (triangle: number) => number,
  visit: (from: number, end: number, y: number, z: number, triangle: number) => void,
): void {
  const inside: { part: number; winding: number; entry: number }[] = [];
  for (let ray = 0; ray + 1 < starts.length; ray++) {
    const end = starts[ray + 1];
    if (inside.length > 0) inside.length = 0;
    for (let at = starts[ray]; at < end; at++) {
      const depthWord = (crossings[at] / TRIANGLE_SPAN) | 0;
      const entry = crossings[at] - depthWord * TRIANGLE_SPAN;
      const [part, step] = [partOfTriangle(entry), 2 * (depthWord & 1) - 1];
      let place = 0;
      while (place < inside.length && inside[place].part > part) place++;
      if (inside[place]?.part !== part) inside.splice(place, 0, { part, winding: 0, entry });
      inside[place].winding += step;
      if (inside[place].winding === 0) inside.splice(place, 1);
      if (inside.length === 0) continue;
      const next = at + 1 < end ? firstCentreFrom((crossings[at + 1] / TRIANGLE_SPAN) >> 1) : dx;
      visit(firstCentreFrom(depthWord >> 1), next, ray % dy, (ray / dy) | 0, inside[0].entry);
    }
  }
}
