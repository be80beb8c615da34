import type { Bounds } from '../bounds.ts';
import type { Chunk, CloudData } from './cloud.ts';

/** About how much surface a chunk's points cover: three faces of its bounds, or a strip along a line of points. */
export function coveredArea({ min, max, count }: Chunk): number {
  const x = max[0] - min[0];
  const y = max[1] - min[1];
  const z = max[2] - min[2];
  return Math.max(x * y + y * z + z * x, Math.max(x, y, z) ** 2 / count);
}

/** About how far apart neighbours are in the chunk of median density, by points. Zero if there is no such distance. */
export function typicalSpacing({ chunks, pointCount }: CloudData): number {
  const spacings = chunks
    .map((chunk) => ({ count: chunk.count, spacing: Math.sqrt(coveredArea(chunk) / chunk.count) }))
    .sort((a, b) => a.spacing - b.spacing);
  let left = pointCount / 2;
  for (const { count, spacing } of spacings) {
    left -= count;
    if (left <= 0) return spacing;
  }
  return 0;
}

/** The square of the least distance between two boxes; zero if they touch. */
export function squaredGap(a: Bounds, b: Bounds): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) sum += Math.max(0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]) ** 2;
  return sum;
}
