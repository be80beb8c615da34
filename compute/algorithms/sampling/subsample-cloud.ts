import type { Job } from '../../core/job.ts';
import { BlobWriter, type Store } from '../../core/store.ts';
import { type Bounds, boundsOfPoints } from '../../geometry/bounds.ts';
import { squaredGap } from '../../geometry/cloud/chunk-spacing.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { SpacedSet } from './spaced-set.ts';

/** A shade under the spacing, so that rounding does not thin a grid that has exactly that spacing. */
const ROUNDING_ALLOWANCE = 1 - 1e-6;

/**
 * Poisson-disk thinning, in linear time: goes through the points in the store's order, and keeps each that is not
 * within the spacing of one already kept. A chunk starts from what earlier chunks kept near it, so their borders
 * change nothing.
 */
export async function subsampleCloud(job: Job, cloud: CloudData, spacing: number): Promise<CloudData> {
  const reach = spacing * ROUNDING_ALLOWANCE;
  const earlier = new KeptPoints(job.store, await BlobWriter.create(job.store));

  const data = await keepPoints(job, cloud, async (chunk) => {
    const border = await earlier.near(chunk, spacing);
    const set = new SpacedSet(chunk, reach, chunk.count + border.length / 3);
    for (let at = 0; at < border.length; at += 3) set.add(border[at], border[at + 1], border[at + 2]);
    const { mask, kept } = thin(await readExactPoints(job.store, cloud, chunk), set);
    await earlier.add(kept);
    return mask;
  });
  await earlier.remove();
  return data;
}

/** The kept points move to the front of `points`. */
function thin(points: Float64Array, set: SpacedSet): { mask: Uint8Array; kept: Float64Array } {
  const mask = new Uint8Array(points.length / 3);
  let end = 0;
  for (let i = 0; i < mask.length; i++) {
    const x = points[3 * i];
    const y = points[3 * i + 1];
    const z = points[3 * i + 2];
    if (set.crowds(x, y, z)) continue;
    set.add(x, y, z);
    mask[i] = 1;
    points[end++] = x;
    points[end++] = y;
    points[end++] = z;
  }
  return { mask, kept: points.subarray(0, end) };
}

/** What each chunk has kept so far, in scratch space. */
class KeptPoints {
  private readonly runs: (Bounds & { offset: number; length: number })[] = [];

  constructor(
    private readonly store: Store,
    private readonly writer: BlobWriter,
  ) {}

  async add(points: Float64Array): Promise<void> {
    if (points.length === 0) return;
    this.runs.push({ ...boundsOfPoints(points), offset: this.writer.ref.bytes, length: points.length });
    await this.writer.append(points);
  }

  /** x, y, z of those within `reach` of a box along every axis. */
  async near(box: Bounds, reach: number): Promise<number[]> {
    const found: number[] = [];
    const [minX, minY, minZ] = box.min.map((value) => value - reach);
    const [maxX, maxY, maxZ] = box.max.map((value) => value + reach);
    for (const run of this.runs) {
      if (squaredGap(run, box) > reach * reach) continue;
      const points = new Float64Array(run.length);
      await this.store.read(this.writer.ref.blob, run.offset, points);
      for (let at = 0; at < points.length; at += 3) {
        const x = points[at];
        const y = points[at + 1];
        const z = points[at + 2];
        if (x >= minX && x <= maxX && y >= minY && y <= maxY && z >= minZ && z <= maxZ) found.push(x, y, z);
      }
    }
    return found;
  }

  remove(): Promise<void> {
    return this.store.remove(this.writer.ref.blob);
  }
}
