import type { Job } from '../../core/job.ts';
import { BRICK_WORDS, FULL_BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { tidiedBrick } from '../morphology/bit-grid.ts';
import { RangeTest, type ValueRange } from './range-test.ts';
import { type ScanSlabs, StoredScan } from './stored-scan.ts';

/** Few enough to be tested while they are still in the processor's cache. */
const BRICKS_PER_READ = 8;

export type SlabRequest = ScanSlabs & ValueRange;

/** A slab's bricks. One that is all set is `true`, which stays itself on the way between threads. */
export type TestedSlab = (Uint32Array | true | undefined)[];

/** The voxels of one slab whose values lie in the range. */
export async function testSlab(job: Job, { min, max, ...slabs }: SlabRequest): Promise<TestedSlab> {
  const scan = await StoredScan.open(job, slabs);
  const { bits, ranks } = scan;
  const values = scan.roomFor(BRICKS_PER_READ);
  const test = new RangeTest(values, scan, { min, max });
  const words = new Uint32Array(BRICK_WORDS);
  const found: TestedSlab = [];
  const end = slabs.endSlab * bits.perSlab;
  for (let first = end - bits.perSlab; first < end; first += BRICKS_PER_READ) {
    const some = bits.bricks.slice(first, Math.min(end, first + BRICKS_PER_READ));
    if (some.some(Boolean)) await scan.read(first, first + some.length, values);
    for (const [index, rows] of some.entries()) {
      if (rows) test.brick(rows, ranks.firstIn(first + index) - ranks.firstIn(first), words);
      const tidied = rows && tidiedBrick(words);
      found.push(tidied === FULL_BRICK_WORDS || tidied?.slice());
    }
  }
  return found;
}
