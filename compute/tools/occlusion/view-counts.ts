import type { Store } from '../../core/store.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import type { SeenChunk, Watcher } from './sightings.ts';
import { VIEWS } from './views-attribute.ts';

/** Each bit of a pair, as a 16-bit count of its own. */
const PAIR_COUNTS = Uint32Array.of(0, 1, 0x10000, 0x10001);

/** A blob of zeros. */
export async function createZeros(store: Store, bytes: number): Promise<string> {
  await store.needRoom(bytes);
  const blob = await store.create();
  // A write past the end leaves zeros before it.
  if (bytes > 0) await store.write(blob, bytes - 1, new Uint8Array(1));
  return blob;
}

/** The `views` column, which adds up in the store as batches of cameras finish. */
export class ViewCounts implements Watcher {
  /** Points with at least one view. */
  seen = 0;
  /** The sum over all points. */
  total = 0;
  private readonly run = new Uint16Array(CHUNK_POINTS);
  private readonly pairs = new Uint32Array(this.run.buffer);

  private constructor(
    private readonly store: Store,
    private readonly blob: string,
    private readonly pointCount: number,
  ) {}

  static async create(store: Store, pointCount: number): Promise<ViewCounts> {
    return new ViewCounts(store, await createZeros(store, 2 * pointCount), pointCount);
  }

  async see({ chunk, sightings }: SeenChunk): Promise<void> {
    const run = this.run.subarray(0, chunk.count);
    await this.store.read(this.blob, 2 * chunk.first, run);
    for (const { mask } of sightings) addMask(this.pairs, mask);
    await this.store.write(this.blob, 2 * chunk.first, run);
  }

  /** Also sets `seen` and `total`. */
  async finish(): Promise<Attribute> {
    let most = 0;
    for (let first = 0; first < this.pointCount; first += CHUNK_POINTS) {
      const run = this.run.subarray(0, Math.min(CHUNK_POINTS, this.pointCount - first));
      await this.store.read(this.blob, 2 * first, run);
      most = Math.max(most, this.tally(run));
    }
    const values = { blob: this.blob, bytes: 2 * this.pointCount };
    return { name: VIEWS, type: 'uint16', components: 1, values, range: [0, most] };
  }

  private tally(run: Uint16Array): number {
    let [seen, total, most] = [0, 0, 0];
    for (let i = 0; i < run.length; i++) {
      // The sign bit tests for zero without a branch, which here would be unpredictable.
      seen += -run[i] >>> 31;
      total += run[i];
      if (run[i] > most) most = run[i];
    }
    this.seen += seen;
    this.total += total;
    return most;
  }
}

function addMask(pairs: Uint32Array, mask: Uint32Array): void {
  for (let word = 0; word < mask.length; word++) {
    for (let bits = mask[word] | 0, at = 16 * word; bits !== 0; bits >>>= 2, at++) pairs[at] += PAIR_COUNTS[bits & 3];
  }
}
