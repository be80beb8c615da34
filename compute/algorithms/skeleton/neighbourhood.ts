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

const axesMoved = (step: Vec3): number => step.filter(Boolean).length;
export const FACES = bitsWhere((step) => axesMoved(step) === 1);
const FACES_AND_EDGES = FACES | bitsWhere((step) => axesMoved(step) === 2);
const AROUND = bitsWhere((step) => axesMoved(step) > 0);
const ABOVE_LOW_X = bitsWhere(([x]) => x >= 0);
const BELOW_HIGH_X = bitsWhere(([x]) => x <= 0);
const ABOVE_LOW_Y = bitsWhere(([, y]) => y >= 0);
const BELOW_HIGH_Y = bitsWhere(([, y]) => y <= 0);

const movedInX = (bits: number): number => ((bits << 1) & ABOVE_LOW_X) | ((bits >> 1) & BELOW_HIGH_X);
const movedInY = (bits: number): number => ((bits << 3) & ABOVE_LOW_Y) | ((bits >> 3) & BELOW_HIGH_Y);
const movedInZ = (bits: number): number => (bits << 9) | (bits >> 9);

/** What to add to a cell's index to reach the neighbour of each bit. */
export function neighbourOffsets([width, height]: Vec3): Int32Array {
  return Int32Array.from(STEPS, ([x, y, z]) => x + width * (y + height * z));
}

/** The neighbours whose lowest bit is set in `mask`. */
export function neighbourhoodBits(mask: Uint8Array, cell: number, offsets: Int32Array): number {
  let bits = 0;
  for (let row = 0; row < 27; row += 3) {
    const at = cell + offsets[row];
    bits |= ((mask[at] & 1) | ((mask[at + 1] & 1) << 1) | ((mask[at + 2] & 1) << 2)) << row;
  }
  return bits & AROUND;
}

export function solidIsOnePiece(solid: number): boolean {
  for (let reached = solid & -solid, before = 0; reached !== before; ) {
    before = reached;
    reached |= movedInX(reached);
    reached |= movedInY(reached);
    reached = (reached | movedInZ(reached)) & solid;
    if (reached === solid) return true;
  }
  return false;
}

/** Whether the voxel touches the space round the solid, and does not stand between two parts of it at `faces`. */
export function spaceIsOnePiece(solid: number, faces = FACES): boolean {
  const space = ~solid & FACES_AND_EDGES;
  const openFaces = space & faces;
  for (let reached = openFaces & -openFaces, before = 0; reached !== before; ) {
    if ((reached & faces) === openFaces) return true;
    before = reached;
    reached = (reached | movedInX(reached) | movedInY(reached) | movedInZ(reached)) & space;
  }
  return false;
}

/** Whether taking the voxel away leaves every part, tunnel and cavity as it is (Bertrand and Malandain). */
export function isSimple(solid: number): boolean {
  return spaceIsOnePiece(solid) && solidIsOnePiece(solid);
}
