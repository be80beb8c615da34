import type { Job } from '../core/job.ts';
import { mix32 } from '../core/random.ts';
import { bytesOf } from '../core/scalars.ts';
import { elementBytes, readColumn } from '../geometry/attribute.ts';
import { type Bounds, sizeOf, unionOf } from '../geometry/bounds.ts';
import { type Chunk, type CloudData, readChunkPositions } from '../geometry/cloud/cloud.ts';
import type { UpAxis } from '../geometry/layer.ts';
import { gather } from '../geometry/records.ts';
import { subtract, type Vec3 } from '../geometry/vector.ts';
import { columnColors, scaleColors } from './colors.ts';
import { emptyHistogram, tally } from './histogram.ts';

export interface CloudSample {
  origin: Vec3;
  /** About how far apart neighbouring points of the sample are. */
  spacing: number;
  positions: Float32Array;
  colors: Uint8Array;
  /** Of the colouring attribute, over all the points and not only the sample. */
  histogram?: number[];
}

export interface CloudStyle {
  /** An attribute's name. Without it, points are coloured by height. */
  colorBy?: string;
  up: UpAxis;
  maxPoints: number;
}

/** The bounds of a cloud without its strays, which have small chunks to themselves. */
export function mainBoundsOf({ chunks, pointCount }: CloudData): Bounds {
  return unionOf(chunks.filter(({ count }) => count * chunks.length * 1000 >= pointCount));
}

/** An even subset of a cloud, ready to draw. */
export async function sampleCloud(
  job: Job,
  cloud: CloudData,
  { colorBy, up, maxPoints }: CloudStyle,
): Promise<CloudSample> {
  const stride = Math.max(1, cloud.pointCount / maxPoints);
  const sampledBefore = (point: number): number => Math.floor(point / stride);
  const total = sampledBefore(cloud.pointCount);
  const typical = cloud.chunks.reduce<Chunk | undefined>(
    (most, chunk) => (most && most.count >= chunk.count ? most : chunk),
    undefined,
  );
  const origin = typical?.origin ?? [0, 0, 0];
  const attribute = cloud.attributes.find(({ name }) => name === colorBy);
  const positions = new Float32Array(3 * total);
  const colors = new Uint8Array(attribute ? 3 * total : 0);
  const histogram = attribute && emptyHistogram(attribute);

  for (const chunk of cloud.chunks) {
    await job.advance('Preparing the view', chunk.first / cloud.pointCount);
    const at = sampledBefore(chunk.first);
    const picks = jitteredPicks(chunk.count, sampledBefore(chunk.first + chunk.count) - at);
    const picked = new Float32Array(
      gather(bytesOf(await readChunkPositions(job.store, cloud, chunk)), 12, picks).buffer,
    );
    const shift = subtract(chunk.origin, origin);
    for (let i = 0; i < picked.length; i++) positions[3 * at + i] = picked[i] + shift[i % 3];
    if (!attribute) continue;
    const column = await readColumn(job.store, attribute, chunk.first, chunk.count);
    if (histogram) tally(histogram, attribute, column);
    colors.set(
      columnColors(attribute, { ...column, bytes: gather(column.bytes, elementBytes(attribute), picks) }),
      3 * at,
    );
  }

  const spacing = typical ? spacingOf(typical) * Math.sqrt(stride) : 0;
  if (attribute) return { origin, spacing, positions, colors, histogram };
  const axis = up === 'y' ? 1 : 2;
  const { min, max } = mainBoundsOf(cloud);
  const heights: [number, number] = [min[axis] - origin[axis], max[axis] - origin[axis]];
  return { origin, spacing, positions, colors: scaleColors(positions.subarray(axis), 3, heights) };
}

/** One from each equal run, at a scattered place in it: a fixed stride would show the sort order as stripes. */
function jitteredPicks(count: number, wanted: number): Uint32Array {
  const picks = new Uint32Array(wanted);
  for (let i = 0; i < wanted; i++) picks[i] = ((i + (mix32(i) >>> 8) / 2 ** 24) * count) / wanted;
  return picks;
}

/** Takes the points to cover a surface as large as the two longest sides of their bounds. */
function spacingOf(chunk: Chunk): number {
  const [, middle, longest] = sizeOf(chunk).sort((a, b) => a - b);
  return Math.sqrt((longest * middle) / chunk.count);
}
