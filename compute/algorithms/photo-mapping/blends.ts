import { bytesOf } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import { CHUNK_POINTS, type Chunk } from '../../geometry/cloud/cloud.ts';
import { PLACED_POINTS, PlacedPoints } from '../visibility/placed-points.ts';
import { createZeros } from '../visibility/view-counts.ts';
import type { SeenChunk } from '../visibility/visibility.ts';
import type { Sampler } from './sampler.ts';
import type { Target } from './target.ts';
import { weighViews } from './weights.ts';

/**
 * A point's running blend: its views, their total or greatest weight, and each band's value. Fields then have each
 * band's plain mean and sum of squared differences from it, which give the spread.
 */
export const BLEND = { views: 0, weight: 1, values: 2 } as const;

/** The blends of all of a cloud's points, in the store. */
export class Blends {
  readonly stride: number;
  private readonly run: Float32Array | Float64Array;
  private readonly placed = new PlacedPoints();
  // For each of the placed points: its bands, its weight, where its blend starts, and the new view's share of that.
  private readonly values: Float32Array | Float64Array;
  private readonly weights = new Float32Array(PLACED_POINTS);
  private readonly starts = new Int32Array(PLACED_POINTS);
  private readonly fractions = new Float64Array(PLACED_POINTS);
  /** By their first points. The others' blends are zeros, which are slow to read from a file that has never held them. */
  private readonly begunChunks = new Set<number>();
  private blob = '';

  constructor(
    private readonly store: Store,
    private readonly target: Target,
    /** Distances are measured in this, which keeps weights within float32 at any scale. */
    private readonly unit: number,
  ) {
    this.stride = BLEND.values + target.bands * (target.fields ? 3 : 1);
    const Floats = target.isWide ? Float64Array : Float32Array;
    this.run = new Floats(this.stride * CHUNK_POINTS);
    this.values = new Floats(target.bands * PLACED_POINTS);
  }

  async create(pointCount: number): Promise<void> {
    this.blob = await createZeros(this.store, this.run.BYTES_PER_ELEMENT * this.stride * pointCount);
  }

  /** Valid until the next call. */
  async read(chunk: Chunk): Promise<Float32Array | Float64Array> {
    const run = this.run.subarray(0, this.stride * chunk.count);
    if (this.begunChunks.has(chunk.first))
      await this.store.read(this.blob, run.BYTES_PER_ELEMENT * this.stride * chunk.first, run);
    else bytesOf(run).fill(0);
    return run;
  }

  async add(seen: SeenChunk, samplers: ReadonlyMap<number, Sampler | undefined>): Promise<void> {
    const { placed, values, weights } = this;
    const run = await this.read(seen.chunk);
    for (let first = 0; first < seen.chunk.count; first += PLACED_POINTS) {
      for (const visibility of seen.visibilities) {
        const sampler = samplers.get(visibility.cameraView.index);
        if (!sampler || placed.place(seen, visibility, first).count === 0) continue;
        sampler.sample(placed, values);
        weighViews(seen, visibility.cameraView.camera, this.unit, placed, weights);
        this.blendIn();
      }
    }
    this.begunChunks.add(seen.chunk.first);
    await this.store.write(this.blob, run.BYTES_PER_ELEMENT * this.stride * seen.chunk.first, run);
  }

  remove(): Promise<void> {
    return this.store.remove(this.blob);
  }

  /** Adds a view to each of the placed points, with its values and weight. */
  private blendIn(): void {
    this.addWeights();
    for (let band = 0; band < this.target.bands; band++) {
      this.addValues(band);
      if (this.target.fields) this.addToSpread(band);
    }
  }

  private addWeights(): void {
    const { run, stride, weights, starts, fractions } = this;
    const { count, points } = this.placed;
    const { isBest } = this.target;
    for (let i = 0; i < count; i++) {
      const at = Math.imul(stride, points[i]);
      const weight = weights[i];
      const before = run[at + BLEND.weight];
      starts[i] = at;
      fractions[i] = isBest ? +(weight > before) : weight / (before + weight);
      run[at + BLEND.views]++;
      run[at + BLEND.weight] = isBest ? Math.max(before, weight) : before + weight;
    }
  }

  private addValues(band: number): void {
    const { run, values, starts, fractions } = this;
    for (let i = 0, from = PLACED_POINTS * band, { count } = this.placed; i < count; i++, from++) {
      const at = starts[i] + BLEND.values + band;
      run[at] = fractions[i] === 1 ? values[from] : run[at] + fractions[i] * (values[from] - run[at]);
    }
  }

  private addToSpread(band: number): void {
    const { run, values, starts } = this;
    const { bands } = this.target;
    for (let i = 0, from = PLACED_POINTS * band, { count } = this.placed; i < count; i++, from++) {
      const views = run[starts[i] + BLEND.views];
      const at = starts[i] + BLEND.values + bands + band;
      const difference = values[from] - run[at];
      run[at] += difference / views;
      run[at + bands] += (difference * difference * (views - 1)) / views;
    }
  }
}
