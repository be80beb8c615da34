import type { Store } from '../../core/store.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { CHUNK_POINTS, type Chunk } from '../../geometry/cloud/cloud.ts';
import { VIEWS } from './views-attribute.ts';

/** The `views` column, which adds up in the store as batches of cameras finish. */
export class ViewCounts {
  /** Points with at least one view. */
  seen = 0;
  /** The sum over all points. */
  total = 0;
  private most = 0;
  private readonly run = new Uint16Array(CHUNK_POINTS);

  private constructor(
    private readonly store: Store,
    private readonly blob: string,
    private readonly pointCount: number,
  ) {}

  static async create(store: Store, pointCount: number): Promise<ViewCounts> {
    const blob = await store.create();
    // A write past the end leaves zeros before it.
    if (pointCount > 0) await store.write(blob, 2 * (pointCount - 1), new Uint16Array(1));
    return new ViewCounts(store, blob, pointCount);
  }

  /** `counts` lists the points of `chunks` one after another. */
  async add(chunks: Chunk[], counts: Uint32Array): Promise<void> {
    let at = 0;
    for (const { first, count } of chunks) {
      const run = this.run.subarray(0, count);
      await this.store.read(this.blob, 2 * first, run);
      this.addRun(run, counts.subarray(at));
      await this.store.write(this.blob, 2 * first, run);
      at += count;
    }
  }

  toAttribute(): Attribute {
    const values = { blob: this.blob, bytes: 2 * this.pointCount };
    return { name: VIEWS, type: 'uint16', components: 1, values, range: [0, this.most] };
  }

  private addRun(run: Uint16Array, counts: Uint32Array): void {
    let [newlySeen, added, most] = [0, 0, this.most];
    for (let i = 0; i < run.length; i++) {
      const before = run[i];
      const after = before + counts[i];
      // The sign bit of the difference tests for zero without a branch, which here would be unpredictable.
      newlySeen += ((before - 1) >>> 31) - ((after - 1) >>> 31);
      added += counts[i];
      if (after > most) most = after;
      run[i] = after;
    }
    this.seen += newlySeen;
    this.total += added;
    this.most = most;
  }
}
