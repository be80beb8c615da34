// How finely and how exactly a cloud samples what a raster will show.
import { InputError } from '../../../core/errors.ts';
import { median, quantile } from '../../../core/quantile.ts';
import { mix32 } from '../../../core/random.ts';
import type { StoreReader } from '../../../core/store.ts';
import { type Chunk, type CloudData, readChunkPositions } from '../../../geometry/cloud/cloud.ts';
import type { Axes } from '../../../geometry/grid-frame.ts';
import type { ComputeContext } from '../../context.ts';
import { measureSpacing } from '../../spatial/point-spacing.ts';
import { groundScale, measureCover } from '../ground/scale.ts';

const SAMPLED_CHUNKS = 3;
const SAMPLED_POINTS = 16_384;
const TABLE_SIZE = 2 ** 17;
/** The lower quartile of the gap between two normal variables, in their standard deviations. */
const QUARTILE_GAP = 0.45;
/** In metres. Any more scatter than this is foliage, and not noise. */
const MOST_NOISE = 0.15;

export interface CloudGrain {
  /** Between points, as they are seen. */
  spacing: number;
  /** The standard deviation of their heights. */
  noise: number;
  metre: number;
}

export async function measureGrain(
  { job: { store }, units, up }: ComputeContext,
  cloud: CloudData,
  axes: Axes,
): Promise<CloudGrain> {
  const northAxis = up === 'y' ? 2 : 1;
  // From the side, most of a site is seen edge on, which says nothing of the spacing on a wall.
  const isFromAbove = Math.abs(axes[2][3 - northAxis]) === 1;
  if (!cloud.bounds) throw new InputError('the cloud has no points');
  const cover = isFromAbove ? await measureCover(store, cloud, northAxis) : undefined;
  const spacing = cover?.spacing ?? (await measureSpacing(store, cloud));
  if (!spacing)
    throw new InputError(`the cloud covers no area${isFromAbove ? ` when seen from above, with ${up} up` : ''}`);
  const { metre } = groundScale(cover ?? { spacing, width: spacing * Math.sqrt(cloud.pointCount) }, units);
  const noises: number[] = [];
  const count = Math.min(SAMPLED_CHUNKS, cloud.chunks.length);
  for (let sample = 0; sample < count; sample++) {
    const chunk = cloud.chunks.findLast(({ first }) => first <= ((sample + 0.5) / count) * cloud.pointCount) as Chunk;
    noises.push(await noiseOfChunk(store, cloud, chunk, axes, spacing));
  }
  return { spacing, metre, noise: Math.min(median(noises), Math.max(MOST_NOISE * metre, spacing / 10)) };
}

/** From the gaps in height between points that share a small square. */
async function noiseOfChunk(
  store: StoreReader,
  cloud: CloudData,
  chunk: Chunk,
  axes: Axes,
  side: number,
): Promise<number> {
  const positions = await readChunkPositions(store, cloud, { ...chunk, count: Math.min(chunk.count, SAMPLED_POINTS) });
  const along = ([x, y, z]: Axes[0], at: number): number =>
    x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
  const firsts = new Float32Array(TABLE_SIZE).fill(Number.NaN);
  const gaps: number[] = [];
  for (let at = 0; at < positions.length; at += 3) {
    if (
      at > 0 &&
      positions[at] === positions[at - 3] &&
      positions[at + 1] === positions[at - 2] &&
      positions[at + 2] === positions[at - 1]
    )
      continue;
    const square = Math.floor(along(axes[0], at) / side) + Math.imul(Math.floor(along(axes[1], at) / side), 0x9e3779b1);
    const slot = mix32(square) & (TABLE_SIZE - 1);
    const height = along(axes[2], at);
    if (Number.isNaN(firsts[slot])) firsts[slot] = height;
    else gaps.push(Math.abs(height - firsts[slot]));
  }
  return quantile(gaps, 0.25) / QUARTILE_GAP;
}
