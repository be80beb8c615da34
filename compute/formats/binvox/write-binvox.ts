import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { StoreReader } from '../../core/store.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  EMPTY_BRICK,
  FIRST_STORED_BRICK,
  FULL_BRICK,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { asUprightCubes } from '../../geometry/voxel-resample.ts';
import { checkIsSolid } from '../../geometry/voxel-scalars.ts';
import { roomsIn, startSimdAlone } from '../../parallel/simd.ts';
import type { Destination } from '../format.ts';
import { appendText } from '../text/write-text.ts';
import { warnOfDropped } from '../volume/export-volume.ts';
import simd from './runs.as.ts?simd&alone';

/** The functions of runs.as.ts. */
type RunLoops = Record<'turnBrick' | 'startPairs' | 'endRun' | 'encodePlane', (...values: number[]) => number>;

const FLUSH_BYTES = 2 ** 20;

/** binvox runs along y, then z, then x. Its readers expect a cube, so the grid is padded to one. */
export async function writeBinvox(job: Job, given: VoxelData, { sink }: Destination): Promise<void> {
  checkIsSolid(given, 'binvox');
  if (given.voxelSize.some((size) => Math.abs(size / given.voxelSize[0] - 1) > 1e-6))
    throw new InputError("binvox's voxels are cubes and these are not; write .nrrd or .nii instead");
  const grid = await asUprightCubes(job, given);
  warnOfDropped(job, grid, 'binvox');
  const side = Math.max(...grid.dims);
  const scale = side * grid.voxelSize[0];
  await appendText(
    sink,
    `#binvox 1\ndim ${side} ${side} ${side}\ntranslate ${grid.origin.join(' ')}\nscale ${scale}\ndata\n`,
  );
  const loops = await startSimdAlone<RunLoops>(simd);
  const [, words, slabs] = brickCounts(grid.dims);
  const [rows, brickBytes] = [BRICK_SIDE * slabs, 4 * BRICK_WORDS];
  // A run that ends in a plane may have begun with the wall.
  const pairBytes = FLUSH_BYTES + 3 * side * side;
  const [full, stored, wall, pairs] = roomsIn(loops.memory, [
    brickBytes,
    words * brickBytes,
    slabs * words * brickBytes,
    pairBytes,
  ]);
  const bytes = new Uint8Array(loops.memory.buffer).fill(255, full, full + brickBytes);
  const flush = async (end: number): Promise<void> => {
    await sink.append(bytes.subarray(pairs, end));
    loops.startPairs(pairs);
  };
  loops.startPairs(pairs);
  for (let firstX = 0; firstX < side; firstX += BRICK_SIDE) {
    await job.advance('Writing', firstX / side);
    bytes.fill(0, wall, wall + slabs * words * brickBytes);
    for (let slab = 0; firstX < grid.dims[0] && slab < slabs; slab++) {
      let next = stored - brickBytes;
      for (const [y, entry] of (
        await readBrickRow(job.store, grid, slab, firstX / BRICK_SIDE, bytes.subarray(stored))
      ).entries()) {
        if (entry >= FIRST_STORED_BRICK) next += brickBytes;
        const to = wall + 4 * (y + words * BRICK_SIDE * slab);
        if (entry !== EMPTY_BRICK) loops.turnBrick(entry === FULL_BRICK ? full : next, to, 4 * words * rows, 4 * words);
      }
    }
    for (let x = 0; x < Math.min(BRICK_SIDE, side - firstX); x++) {
      const end = loops.encodePlane(wall + 4 * words * rows * x, rows, words, side);
      if (end - pairs > FLUSH_BYTES) await flush(end);
    }
    await flush(loops.endRun());
  }
}

/** Reads the stored bricks of one slab that share an x, which lie together, and returns the entries of all at that x. */
async function readBrickRow(
  store: StoreReader,
  grid: VoxelData,
  slab: number,
  brickX: number,
  into: Uint8Array,
): Promise<Uint32Array> {
  const { blob } = grid.slabs[slab];
  const entries = new Uint32Array(brickCounts(grid.dims)[1]);
  await store.read(blob, brickX * entries.byteLength, entries);
  const stored = entries.filter((entry) => entry >= FIRST_STORED_BRICK);
  const first = 4 * (bricksPerSlab(grid.dims) + (stored[0] - FIRST_STORED_BRICK) * BRICK_WORDS);
  if (stored.length > 0) await store.read(blob, first, into.subarray(0, 4 * BRICK_WORDS * stored.length));
  return entries;
}
