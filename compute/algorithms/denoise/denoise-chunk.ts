import type { Job } from '../../core/job.ts';
import type { BlobRef } from '../../core/store.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { BLOCK_POINTS, blockCountOf, type Chunk } from '../../geometry/cloud/cloud.ts';
import { subtract } from '../../geometry/vector.ts';
import { findNoise } from './find-noise.ts';

export interface ChunkRequest {
  chunk: Chunk;
  /** The other chunks that come within `margin` of it. `firstBlock` is each one's place among the cloud's blocks. */
  near: (Chunk & { firstBlock: number })[];
  margin: number;
  spacing: number;
  manyPoints: number;
  positions: BlobRef;
  blockBounds: BlobRef;
}

/** The places in a chunk of its points that are noise. */
export async function denoiseChunk({ store }: Job, request: ChunkRequest): Promise<number[]> {
  const { chunk, near, margin, spacing, positions, blockBounds } = request;
  const runs: Float32Array[] = [new Float32Array(3 * chunk.count)];
  await store.read(positions.blob, 12 * chunk.first, runs[0]);
  for (const other of near) {
    const low = subtract(chunk.min, other.origin).map((value) => value - margin);
    const high = subtract(chunk.max, other.origin).map((value) => value + margin);
    const boxes = new Float32Array(6 * blockCountOf(other));
    await store.read(blockBounds.blob, 24 * other.firstBlock, boxes);
    for (let block = 0; 6 * block < boxes.length; block++) {
      if (low.some((least, axis) => boxes[6 * block + 3 + axis] < least || boxes[6 * block + axis] > high[axis]))
        continue;
      const run = new Float32Array(3 * Math.min(BLOCK_POINTS, other.count - block * BLOCK_POINTS));
      await store.read(positions.blob, 12 * (other.first + block * BLOCK_POINTS), run);
      runs.push(keptInBox(run, low, high, subtract(other.origin, chunk.origin)));
    }
  }
  const points = new Float32Array(runs.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const run of runs) for (let at = 0; at < run.length; at++) points[end++] = run[at] / spacing;
  const isNoise = findNoise(points, boundsOfPoints(points), request.manyPoints).subarray(0, chunk.count);
  const places: number[] = [];
  for (let place = isNoise.indexOf(1); place >= 0; place = isNoise.indexOf(1, place + 1)) places.push(place);
  return places;
}

/** Moves those that are in the box to the front, and shifts them. */
function keptInBox(run: Float32Array, low: number[], high: number[], shift: number[]): Float32Array {
  let end = 0;
  for (let at = 0; at < run.length; at += 3) {
    const x = run[at];
    const y = run[at + 1];
    const z = run[at + 2];
    if (x < low[0] || x > high[0] || y < low[1] || y > high[1] || z < low[2] || z > high[2]) continue;
    run[end++] = x + shift[0];
    run[end++] = y + shift[1];
    run[end++] = z + shift[2];
  }
  return run.subarray(0, end);
}
