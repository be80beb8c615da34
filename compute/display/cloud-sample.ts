import type { Job } from '../core/job.ts';
import { elementBytes, formatOf } from '../geometry/attribute.ts';
import { type Bounds, unionOf } from '../geometry/bounds.ts';
import { typicalSpacing } from '../geometry/cloud/chunk-spacing.ts';
import type { Chunk, CloudData } from '../geometry/cloud/cloud.ts';
import { axisOf } from '../geometry/cloud/point-fields.ts';
import { Reusable } from '../geometry/cloud/reusable.ts';
import type { UpAxis } from '../geometry/frame.ts';
import { subtract, type Vec3 } from '../geometry/vector.ts';
import { scaleColors, shownColors } from './colors.ts';
import { evenPicks, readPicks } from './detail/read-picks.ts';

export interface CloudSample {
  origin: Vec3;
  /** About how far apart neighbouring points of the sample are. */
  spacing: number;
  positions: Float32Array;
  colors: Uint8Array;
}

export interface CloudStyle {
  /** An attribute's name. Without it, points are coloured by height. */
  colorBy?: string;
  up: UpAxis;
  maxPoints: number;
}

const mainBounds = new WeakMap<Chunk[], Bounds>();

/** The bounds of a cloud without its strays, which have small chunks to themselves. */
export function mainBoundsOf({ chunks, pointCount }: CloudData): Bounds {
  const bounds =
    mainBounds.get(chunks) ?? unionOf(chunks.filter(({ count }) => count * chunks.length * 1000 >= pointCount));
  mainBounds.set(chunks, bounds);
  return bounds;
}

/** An even subset of a cloud, for a still picture. */
export async function sampleCloud(
  job: Job,
  cloud: CloudData,
  { colorBy, up, maxPoints }: CloudStyle,
): Promise<CloudSample> {
  const stride = Math.max(1, cloud.pointCount / maxPoints);
  const sampledBefore = (point: number): number => Math.floor(point / stride);
  const total = sampledBefore(cloud.pointCount);
  const largest = cloud.chunks.reduce<Chunk | undefined>(
    (most, chunk) => (most && most.count >= chunk.count ? most : chunk),
    undefined,
  );
  const origin = largest?.origin ?? [0, 0, 0];
  const attribute = cloud.attributes.find(({ name }) => name === colorBy);
  const positions = new Float32Array(3 * total);
  const colors = new Uint8Array(attribute ? 3 * total : 0);
  const room = new Reusable(Uint8Array);

  for (const chunk of cloud.chunks) {
    await job.advance('Preparing the view', chunk.first / cloud.pointCount);
    const at = sampledBefore(chunk.first);
    const picks = evenPicks(chunk.count, sampledBefore(chunk.first + chunk.count) - at);
    const picked = new Float32Array((await readPicks(job.store, cloud.positions, 12, chunk.first, picks, room)).buffer);
    const shift = subtract(chunk.origin, origin);
    for (let i = 0; i < picked.length; i++) positions[3 * at + i] = picked[i] + shift[i % 3];
    if (!attribute) continue;
    const bytes = await readPicks(job.store, attribute.values, elementBytes(attribute), chunk.first, picks, room);
    colors.set(shownColors(attribute, cloud.attributes, { ...formatOf(attribute), bytes }), 3 * at);
  }

  const spacing = typicalSpacing(cloud) * Math.sqrt(stride);
  if (attribute) return { origin, spacing, positions, colors };
  const axis = axisOf(up);
  const { min, max } = mainBoundsOf(cloud);
  const heights: [number, number] = [min[axis] - origin[axis], max[axis] - origin[axis]];
  return { origin, spacing, positions, colors: scaleColors(positions.subarray(axis), 3, heights) };
}
