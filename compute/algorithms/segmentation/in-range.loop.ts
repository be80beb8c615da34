import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import type { NumberArray } from '../../core/scalars.ts';
import { BRICK_SIDE, BRICK_WORDS, FIRST_STORED_BRICK } from '../../geometry/voxel-grid.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { ScalarVolume, type SharedVolume } from './scalar-volume.ts';

export interface ValueRange {
  min: number;
  max: number;
}

export const TEST_RANGE = defineLoop(
  'in-range',
  ({ shared, min, max, words }: ValueRange & { shared: SharedVolume; words: Uint32Array }) => {
    const { bits, ranks } = new ScalarVolume(shared);
    const [least, greatest] = [min, max].map((end) => (end - shared.offset) / shared.scale).sort((a, b) => a - b);
    return (first, end) => {
      for (let brick = first; brick < end; brick++) {
        const rows = bits.bricks[brick];
        if (rows) testBrick(rows, shared.stored, ranks.firstIn(brick), least, greatest, words, BRICK_WORDS * brick);
      }
    };
  },
);

function testBrick(
  rows: Uint32Array,
  values: NumberArray,
  first: number,
  least: number,
  greatest: number,
  words: Uint32Array,
  start: number,
): void {
  for (let row = 0, at = first; row < BRICK_WORDS; row++) {
    let word = 0;
    if ((rows[row] | 0) === -1) {
      for (let bit = 0; bit < BRICK_SIDE; bit++) {
        const value = values[at++];
        if (value >= least && value <= greatest) word |= 1 << bit;
      }
    } else {
      for (let rest = rows[row] | 0; rest !== 0; rest &= rest - 1) {
        const value = values[at++];
        if (value >= least && value <= greatest) word |= 1 << lowestBit(rest);
      }
    }
    // Pages that stay empty are never touched.
    if (word !== 0) words[start + row] = word;
  }
}

/** The voxels whose values lie in a range, on every core. */
export async function voxelsInRange(job: Job, { shared, bits }: ScalarVolume, range: ValueRange): Promise<BitGrid> {
  const count = bits.bricks.length;
  const words = sharedArray(Uint32Array, BRICK_WORDS * count);
  await parallelFor(job, TEST_RANGE, count, { ...range, shared, words }, { stage: 'Choosing voxels' });
  const table = Uint32Array.from(bits.bricks, (_, brick) => FIRST_STORED_BRICK + brick);
  const found = BitGrid.ofShared({ dims: bits.dims, table, stored: words });
  for (let slab = 0; slab < found.slabCount; slab++) found.tidy(slab);
  return found;
}
