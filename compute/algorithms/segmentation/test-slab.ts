import type { Job } from '../../core/job.ts';
import type { BlobRef } from '../../core/store.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { tidiedBrick } from '../morphology/bit-grid.ts';
import { RangeTest, type ValueRange } from './range-test.ts';
import { type ScanSlabs, StoredScan } from './stored-scan.ts';

/** Few enough to be tested while they are still in the processor's cache. */
const BRICKS_PER_READ = 8;

/** JSON has no infinity, so an open end is left out. */
export type SlabRequest = ScanSlabs & Partial<ValueRange>;

/** The voxels of one slab whose values lie in the range, as a grid stores a slab. */
export async function testSlab(job: Job, { min = -Infinity, max = Infinity, ...slabs }: SlabRequest): Promise<BlobRef> {
  const scan = await StoredScan.open(job, slabs);
  const { bits, ranks } = scan;
  const values = scan.roomFor(BRICKS_PER_READ);
  const test = new RangeTest(values, scan, { min, max });
  const words = new Uint32Array(BRICK_WORDS);
  const found: (Uint32Array | undefined)[] = [];
  const end = slabs.endSlab * bits.perSlab;
  for (let first = end - bits.perSlab; first < end; first += BRICKS_PER_READ) {
    const some = bits.bricks.slice(first, Math.min(end, first + BRICKS_PER_READ));
    if (some.some(Boolean)) await scan.read(first, first + some.length, values);
    for (const [index, rows] of some.entries()) {
      if (rows) test.brick(rows, ranks.firstIn(first + index) - ranks.firstIn(first), words);
      const tidied = rows && tidiedBrick(words);
      found.push(tidied === words ? words.slice() : tidied);
    }
  }
  const writer = new GridWriter(job.store, slabs.grid);
  await writer.addSlab((brick) => found[brick]);
  return writer.finish().slabs[0];
}
