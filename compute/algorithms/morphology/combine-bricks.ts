import { BRICK_WORDS, FULL_BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { BitGrid } from './bit-grid.ts';
import type { SlabEdit } from './remove-voxels.ts';

type Brick = Uint32Array | undefined;
export type Operation = 'union' | 'intersect' | 'subtract';

/** Neither brick is changed, and the result may be one of them. */
export function combineBricks(operation: Operation, a: Brick, b: Brick): Brick {
  if (a === undefined) return operation === 'union' ? b : undefined;
  if (b === undefined) return operation === 'intersect' ? undefined : a;
  if (b === FULL_BRICK_WORDS) return { union: b, intersect: a, subtract: undefined }[operation];
  const words = new Uint32Array(BRICK_WORDS);
  if (operation === 'union') for (let row = 0; row < BRICK_WORDS; row++) words[row] = a[row] | b[row];
  else {
    const flip = operation === 'subtract' ? -1 : 0;
    for (let row = 0; row < BRICK_WORDS; row++) words[row] = a[row] & (b[row] ^ flip);
  }
  return words;
}

/** Combines the slab with the same slab of a grid on its frame. */
export function combineSlab(operation: Operation, { bits, slab }: SlabEdit, other: BitGrid): void {
  const [own, theirs] = [bits.slab(slab), other.slab(slab)];
  bits.setSlab(slab, (brick) => combineBricks(operation, own(brick), theirs(brick)));
}

/** Of two grids of one size. The result may share bricks with either. */
export function combineGrids(operation: Operation, a: BitGrid, b: BitGrid): BitGrid {
  const result = new BitGrid(a.dims);
  for (const [brick, words] of a.bricks.entries())
    result.bricks[brick] = combineBricks(operation, words, b.bricks[brick]);
  return result;
}
