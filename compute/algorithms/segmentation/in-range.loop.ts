import type { Job } from '../../core/job.ts';
import { BRICK_WORDS, FIRST_STORED_BRICK } from '../../geometry/voxel-grid.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { RangeTest, type ValueRange } from './range-test.ts';
import { ScalarVolume, type SharedVolume } from './scalar-volume.ts';

export const TEST_RANGE = defineLoop(
  'in-range',
  ({ shared, words, ...range }: ValueRange & { shared: SharedVolume; words: Uint32Array }) => {
    const { bits, ranks } = new ScalarVolume(shared);
    const test = new RangeTest(shared.stored, shared, range);
    return (first, end) => {
      for (let brick = first; brick < end; brick++) {
        const rows = bits.bricks[brick];
        if (rows)
          test.brick(rows, ranks.firstIn(brick), words.subarray(BRICK_WORDS * brick, BRICK_WORDS * (brick + 1)));
      }
    };
  },
);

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
