// A voxel's 3 x 3 x 3 neighbourhood as 27 bits: bit `x + 3 y + 9 z`. The solid is joined across faces, edges and
// corners, and the space round it across faces only.
import type { Vec3 } from '../../geometry/vector.ts';

export const CENTRE_BIT = 13;

export const STEPS: readonly Vec3[] = Array.from({ length: 27 }, (_, bit) => [
  (bit % 3) - 1,
  (Math.floor(bit / 3) % 3) - 1,
  Math.floor(bit / 9) - 1,
]);

export function bitsWhere(holds: (step: Vec3) => boolean): number {
  return STEPS.reduce((bits, step, bit) => (holds(step) ? bits | (1 << bit) : bits), 0);
}

export const FACES = bitsWhere((step) => step.filter(Boolean).length === 1);

/** What to add to a cell's index to reach the neighbour of each bit. */
export function neighbourOffsets([width, height]: Vec3): Int32Array {
  return Int32Array.from(STEPS, ([x, y, z]) => x + width * (y + height * z));
}
