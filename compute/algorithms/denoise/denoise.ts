import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { squaredGap } from '../../geometry/cloud/chunk-spacing.ts';
import { BLOCK_POINTS, blockCountOf, type CloudData } from '../../geometry/cloud/cloud.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { inOrder, workersFor } from '../../parallel/tasks.ts';
import { measureSpacing, spacingOfRun } from '../spatial/point-spacing.ts';
import type { ChunkRequest } from './denoise-chunk.ts';
import { DENOISE_CHUNK } from './tasks.ts';

/** In spacings: a chunk is judged with this much of its surroundings. */
const MARGIN = 32;
/** A chunk's spacing is at most this many times its neighbours'. Otherwise one of nothing but strays would keep them. */
const MOST_THINNING = 3;
/** A piece with this fraction of the cloud's points is real, however small. */
const MANY = 0.05;
const CHUNK_BYTES = 32 * MEGABYTE;

export interface DenoiseOptions {
  /** For the whole cloud. If it is left out, each chunk has its own. */
  spacing?: number;
  /** Keeps the noise instead. */
  invert?: boolean;
}

/**
 * Joins the points into pieces on a grid of three local spacings, and removes the small pieces that nothing explains:
 * `findNoise` has the rules. Time is linear in the points, and memory is one chunk's for each thread.
 */
export async function denoiseCloud(
  job: Job,
  cloud: CloudData,
  options: DenoiseOptions,
): Promise<{ data: CloudData; spacing: number }> {
  const { chunks, positions, blockBounds } = cloud;
  const spacing = options.spacing ?? (await measureSpacing(job.store, cloud));
  if (!(spacing > 0)) throw new InputError('the cloud has no two points apart, so it has no density to judge by');
  const spacings = options.spacing || chunks.length === 1 ? [] : await chunkSpacings(job, cloud, spacing);
  let blocks = 0;
  const placed = chunks.map((chunk) => {
    blocks += blockCountOf(chunk);
    return { ...chunk, firstBlock: blocks - blockCountOf(chunk) };
  });
  function* requests(): Generator<ChunkRequest> {
    for (const [index, chunk] of placed.entries()) {
      const own = spacings[index] ?? spacing;
      const margin = MARGIN * own;
      const near = placed.filter((other) => other !== chunk && squaredGap(chunk, other) <= 3 * margin ** 2);
      yield { chunk, near, margin, spacing: own, manyPoints: MANY * cloud.pointCount, positions, blockBounds };
    }
  }
  const found = inOrder(job, DENOISE_CHUNK, requests(), Math.min(chunks.length, workersFor(job, CHUNK_BYTES)));
  try {
    const data = await keepPoints(job, cloud, async ({ count }) => {
      const mask = new Uint8Array(count).fill(options.invert ? 0 : 1);
      for (const place of (await found.next()).value) mask[place] ^= 1;
      return mask;
    });
    return { data, spacing };
  } finally {
    await found.return(undefined);
  }
}

async function chunkSpacings(job: Job, cloud: CloudData, usual: number): Promise<number[]> {
  const { chunks } = cloud;
  const own: number[] = [];
  for (const chunk of chunks) {
    await job.advance('Measuring the spacing', chunk.first / cloud.pointCount);
    own.push((chunk.count >= BLOCK_POINTS && (await spacingOfRun(job.store, cloud, chunk))) || Infinity);
  }
  return chunks.map((chunk, index) => {
    const reach = MARGIN * (own[index] < Infinity ? own[index] : usual);
    const near = own.filter((other, at) => other < Infinity && squaredGap(chunk, chunks[at]) <= reach ** 2);
    if (near.length === 0) return usual;
    const finest = near.reduce((a, b) => Math.min(a, b));
    return own[index] < Infinity ? Math.min(own[index], MOST_THINNING * finest) : finest;
  });
}
