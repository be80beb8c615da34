import type { Store } from '../../core/store.ts';
import { CHUNK_POINTS, type Chunk } from '../../geometry/cloud/cloud.ts';
import { subtract } from '../../geometry/vector.ts';
import { PATCH_WORDS } from '../occlusion/patches/patch.ts';
import { PlacedPoints } from '../occlusion/placed-points.ts';
import type { SeenChunk, Sighting } from '../occlusion/sightings.ts';
import { createZeros } from '../occlusion/view-counts.ts';
import type { Sampler } from './sampler.ts';
import type { Target } from './target.ts';

/**
 * A point's running blend: its views, their total or greatest weight, and each band's value. Fields then have each
 * band's plain mean and sum of squared differences from it, which give the spread.
 */
export const BLEND = { views: 0, weight: 1, values: 2 } as const;

/** Keeps a view that is edge on from having no weight at all. */
const LEAST_COSINE = 0.01;
/** For a point with no surface of its own. */
const UNKNOWN_COSINE = 0.5;

/** The blends of all of a cloud's points, in the store. */
export class Blends {
  readonly stride: number;
  private readonly run: Float32Array | Float64Array;
  private readonly placed = new PlacedPoints();
  private blob = '';

  constructor(
    private readonly store: Store,
    private readonly target: Target,
    /** Distances are measured in this, which keeps weights within float32 at any scale. */
    private readonly unit: number,
  ) {
    this.stride = BLEND.values + target.bands * (target.fields ? 3 : 1);
    this.run = new (target.isWide ? Float64Array : Float32Array)(this.stride * CHUNK_POINTS);
  }

  async create(pointCount: number): Promise<void> {
    this.blob = await createZeros(this.store, this.run.BYTES_PER_ELEMENT * this.stride * pointCount);
  }

  /** Valid until the next call. */
  async read(chunk: Chunk): Promise<Float32Array | Float64Array> {
    const run = this.run.subarray(0, this.stride * chunk.count);
    await this.store.read(this.blob, run.BYTES_PER_ELEMENT * this.stride * chunk.first, run);
    return run;
  }

  async add(seen: SeenChunk, samplers: ReadonlyMap<number, Sampler | undefined>): Promise<void> {
    const run = await this.read(seen.chunk);
    for (const sighting of seen.sightings) {
      const sampler = samplers.get(sighting.sight.index);
      if (sampler) this.addView(seen, sighting, sampler);
    }
    await this.store.write(this.blob, run.BYTES_PER_ELEMENT * this.stride * seen.chunk.first, run);
  }

  remove(): Promise<void> {
    return this.store.remove(this.blob);
  }

  /** A view's weight is the cosine of its angle to the surface's normal, over the square of its distance. */
  private addView(seen: SeenChunk, sighting: Sighting, sampler: Sampler): void {
    const { run, stride, unit } = this;
    const { bands, isBest, isWide, fields } = this.target;
    const { chunk, positions, patches, patchOf } = seen;
    const { count, points, us, vs } = this.placed.place(seen, sighting);
    const [ex, ey, ez] = subtract(sighting.sight.camera.centre, chunk.origin);
    const { values } = sampler;
    for (let i = 0; i < count; i++) {
      if (!sampler.sample(us[i], vs[i])) continue;
      const point = points[i];
      const x = ex - positions[3 * point];
      const y = ey - positions[3 * point + 1];
      const z = ez - positions[3 * point + 2];
      const squared = x * x + y * y + z * z;
      let cosine = UNKNOWN_COSINE;
      if (patches && patchOf) {
        const patch = PATCH_WORDS * patchOf[point];
        const [nx, ny, nz] = [patches[patch], patches[patch + 1], patches[patch + 2]];
        if (nx !== 0 || ny !== 0 || nz !== 0) cosine = Math.abs(nx * x + ny * y + nz * z) / Math.sqrt(squared);
      }
      const weight = Math.fround((Math.max(LEAST_COSINE, cosine) * unit * unit) / squared);

      const at = stride * point;
      const views = ++run[at + BLEND.views];
      const before = run[at + BLEND.weight];
      const share = isBest ? Number(weight > before) : weight / (before + weight);
      run[at + BLEND.weight] = isBest ? Math.max(before, weight) : before + weight;
      for (let band = 0, to = at + BLEND.values; band < bands; band++, to++) {
        const value = isWide ? values[band] : Math.fround(values[band]);
        run[to] = share === 1 ? value : run[to] + share * (value - run[to]);
        if (!fields) continue;
        const difference = value - run[to + bands];
        run[to + bands] += difference / views;
        run[to + 2 * bands] += (difference * difference * (views - 1)) / views;
      }
    }
  }
}
