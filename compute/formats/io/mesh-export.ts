import type { Job } from '../../core/job.ts';
import { listed } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';

/** Rounding below this share of a mesh's size is no worse than the mesh's own float32. */
const HARMLESS_ROUNDING = 2 ** -22;

/** The largest error of writing the mesh's absolute coordinates as float32, or zero if it is harmless. */
export function float32Loss({ origin, positions, bounds }: Mesh): number {
  let loss = 0;
  for (let axis = 0; axis < 3; axis++) {
    if (origin[axis] === 0) continue;
    for (let at = axis; at < positions.length; at += 3) {
      const value = origin[axis] + positions[at];
      loss = Math.max(loss, Math.abs(value - Math.fround(value)));
    }
  }
  return loss > HARMLESS_ROUNDING * diagonalOf(bounds) ? loss : 0;
}

export function warnOfLostAttributes(job: Job, format: string, lost: readonly Attribute[]): void {
  if (lost.length === 0) return;
  const names = lost.map(({ name }) => name);
  job.warn(`${format} cannot hold ${listed(names, 'and')}; PLY can`);
}

/** Calls `write` on runs of `count` items, with progress between the given fractions. */
export async function inRuns(
  job: Job,
  count: number,
  [from, to]: [number, number],
  write: (first: number, end: number) => Promise<void>,
): Promise<void> {
  const run = 32_768;
  for (let first = 0; first < count; first += run) {
    await job.advance('Writing', from + ((to - from) * first) / count);
    await write(first, Math.min(count, first + run));
  }
}
