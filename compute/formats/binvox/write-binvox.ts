import { lowestBit, transposeBits } from '../../core/bits.ts';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { StoreReader } from '../../core/store.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  FIRST_STORED_BRICK,
  lookUpBrick,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { asUprightCubes } from '../../geometry/voxel-resample.ts';
import { checkIsSolid } from '../../geometry/voxel-scalars.ts';
import type { Destination } from '../format.ts';
import { appendText } from '../text/write-text.ts';
import { warnOfDropped } from '../volume/export-volume.ts';

const MAX_RUN = 255;

/** Encodes runs of equal voxels as pairs of value and length. */
class RunEncoder {
  private bytes = new Uint8Array(65_536);
  private used = 0;
  private value = 0;
  private length = 0;

  add(value: number, length: number): void {
    if (length === 0) return;
    if (value !== this.value) this.endRun();
    this.value = value;
    this.length += length;
  }

  /** The lowest `count` bits of a word. */
  addBits(word: number, count: number): void {
    for (let done = 0; done < count; ) {
      const rest = word >>> done;
      const value = rest & 1;
      const changes = value ? ~rest : rest;
      const length = Math.min(count - done, changes === 0 ? 32 : lowestBit(changes));
      this.add(value, length);
      done += length;
    }
  }

  /** The pairs since the last call; valid until the next run is added. */
  take(): Uint8Array {
    this.endRun();
    const pairs = this.bytes.subarray(0, this.used);
    this.used = 0;
    return pairs;
  }

  private endRun(): void {
    const needed = this.used + 2 * Math.ceil(this.length / MAX_RUN);
    if (needed > this.bytes.length) {
      const larger = new Uint8Array(2 * needed);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    for (let left = this.length; left > 0; left -= MAX_RUN) {
      this.bytes[this.used++] = this.value;
      this.bytes[this.used++] = Math.min(left, MAX_RUN);
    }
    this.length = 0;
  }
}

/** A brick turned so that word `x + 32 z` runs along y, as binvox does. */
interface TurnedBrick {
  firstY: number;
  words: Uint32Array;
}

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
  const encoder = new RunEncoder();
  for (let firstX = 0; firstX < side; firstX += BRICK_SIDE) {
    await job.advance('Writing', firstX / side);
    const wall: TurnedBrick[][] = [];
    for (let slab = 0; firstX < grid.dims[0] && slab < grid.slabs.length; slab++) {
      wall.push(await readBrickRow(job.store, grid, slab, firstX / BRICK_SIDE));
    }
    for (let x = 0; x < Math.min(BRICK_SIDE, side - firstX); x++) encodePlane(encoder, wall, x, side);
    await sink.append(encoder.take());
  }
}

function encodePlane(encoder: RunEncoder, wall: TurnedBrick[][], x: number, side: number): void {
  for (let z = 0; z < side; z++) {
    let y = 0;
    for (const { firstY, words } of wall[z >> 5] ?? []) {
      const word = words[x + BRICK_SIDE * (z & 31)];
      if (word === 0) continue;
      encoder.add(0, firstY - y);
      y = Math.min(side, firstY + BRICK_SIDE);
      encoder.addBits(word, y - firstY);
    }
    encoder.add(0, side - y);
  }
}

/** The bricks of one slab that share an x. They are stored together, so two reads fetch them. */
async function readBrickRow(store: StoreReader, grid: VoxelData, slab: number, brickX: number): Promise<TurnedBrick[]> {
  const { blob } = grid.slabs[slab];
  const entries = new Uint32Array(brickCounts(grid.dims)[1]);
  await store.read(blob, brickX * entries.byteLength, entries);
  const storedEntries = entries.filter((entry) => entry >= FIRST_STORED_BRICK);
  const stored = new Uint32Array(storedEntries.length * BRICK_WORDS);
  if (stored.length > 0) {
    await store.read(
      blob,
      4 * (bricksPerSlab(grid.dims) + (storedEntries[0] - FIRST_STORED_BRICK) * BRICK_WORDS),
      stored,
    );
  }
  for (let at = 0; at < stored.length; at += BRICK_SIDE) transposeBits(stored, at);
  return [...entries].flatMap((entry, brickY) => {
    const words = lookUpBrick(entry, stored, storedEntries[0]);
    return words ? [{ firstY: brickY * BRICK_SIDE, words }] : [];
  });
}
