import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { transposeBits } from '../../core/bits.ts';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/wording.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  type GridFrame,
  MAX_GRID_SIDE,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { type ByteSource, cutShort, hasSignature, readRange } from '../io/files.ts';
import { readRecords } from '../io/record-stream.ts';

const MAX_HEADER_BYTES = 4096;

export async function readBinvox(job: Job, source: ByteSource): Promise<VoxelData> {
  const { frame, dataOffset } = parseHeader(await readRange(source, 0, MAX_HEADER_BYTES));
  const total = frame.dims[0] * frame.dims[1] * frame.dims[2];
  const bricks = new TurnedBricks(frame.dims);
  let filled = 0;
  for await (const { bytes } of readRecords(job, source, dataOffset, 2, Math.floor((source.size - dataOffset) / 2))) {
    for (let at = 0; at < bytes.length && filled < total; at += 2) {
      if (filled + bytes[at + 1] > total)
        throw new InputError('the binvox data holds more voxels than its header says');
      if (bytes[at] !== 0) bricks.setRun(filled, bytes[at + 1]);
      filled += bytes[at + 1];
    }
  }
  if (filled < total) throw cutShort(`its header promises ${grouped(total)} voxels, but it holds ${grouped(filled)}`);

  const writer = new GridWriter(job.store, frame);
  const slabCount = brickCounts(frame.dims)[2];
  for (let slab = 0; slab < slabCount; slab++) {
    await job.advance('Indexing', slab / slabCount);
    await writer.addSlab((brick) => bricks.take(slab, brick));
  }
  return writer.finish();
}

function parseHeader(bytes: Uint8Array): { frame: GridFrame; dataOffset: number } {
  if (!hasSignature(bytes, '#binvox')) throw new InputError('not a binvox file: it does not begin with "#binvox"');
  const text = /^.*?\ndata[ \t]*\r?\n/s.exec(isomorphicDecode(bytes))?.[0];
  if (!text) throw cutShort('its header has no "data" line');
  const numbers = (keyword: string): number[] | undefined =>
    new RegExp(`^${keyword}[ \t]+(.*)`, 'm').exec(text)?.[1].trim().split(/\s+/).map(Number);
  const sides = numbers('dim') ?? [];
  if (sides.length !== 3 || !sides.every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_GRID_SIDE)) {
    throw new InputError(`the binvox "dim" line must give three sizes from 1 to ${MAX_GRID_SIDE}`);
  }
  const origin = numbers('translate') ?? [0, 0, 0];
  const size = (numbers('scale')?.[0] ?? 1) / Math.max(...sides);
  if (origin.length !== 3 || !origin.every(Number.isFinite) || !(size > 0 && size < Infinity)) {
    throw new InputError('the binvox "translate" or "scale" line is damaged');
  }
  // The sizes are listed slowest axis first: x, z, y.
  const dims: Vec3 = [sides[0], sides[2], sides[1]];
  return { frame: { dims, origin: origin as Vec3, voxelSize: [size, size, size] }, dataOffset: text.length };
}

/** Sparse bricks whose words run along y while they are filled, as the file does. */
class TurnedBricks {
  private readonly bricks: (Uint32Array | undefined)[];
  private readonly alongY: number;
  private readonly perSlab: number;

  constructor(private readonly dims: Vec3) {
    this.alongY = brickCounts(dims)[1];
    this.perSlab = bricksPerSlab(dims);
    this.bricks = new Array(this.perSlab * brickCounts(dims)[2]).fill(undefined);
  }

  setRun(start: number, length: number): void {
    const [, sizeY, sizeZ] = this.dims;
    for (let index = start; index < start + length; ) {
      const row = Math.floor(index / sizeY);
      const [x, y, z] = [Math.floor(row / sizeZ), index - row * sizeY, row % sizeZ];
      const count = Math.min(start + length - index, sizeY - y, BRICK_SIDE - (y & 31));
      const brick = (z >> 5) * this.perSlab + (x >> 5) * this.alongY + (y >> 5);
      this.bricks[brick] ??= new Uint32Array(BRICK_WORDS);
      this.bricks[brick][(x & 31) + BRICK_SIDE * (z & 31)] |= (0xffffffff >>> (32 - count)) << (y & 31);
      index += count;
    }
  }

  /** Hands over a brick, turned the usual way. */
  take(slab: number, brick: number): Uint32Array | undefined {
    const words = this.bricks[slab * this.perSlab + brick];
    this.bricks[slab * this.perSlab + brick] = undefined;
    for (let at = 0; words && at < BRICK_WORDS; at += BRICK_SIDE) transposeBits(words, at);
    return words;
  }
}
