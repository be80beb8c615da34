import type { Store } from '../../core/store.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import { VIEWS } from './views-attribute.ts';
import type { ChunkAnswers, Consumer } from './visibility.ts';

/** A blob of zeros. */
export async function createZeros(store: Store, bytes: number): Promise<string> {
  await store.needRoom(bytes);
  const blob = await store.create();
  // A write past the end leaves zeros before it.
  if (bytes > 0) await store.write(blob, bytes - 1, new Uint8Array(1));
  return blob;
}

/** The `views` column, which adds up in the store as batches of cameras finish. */
export class ViewCounts implements Consumer {
  /** Points with at least one view. */
  seen = 0;
  /** The sum over all points. */
  total = 0;
  private readonly run = new Uint16Array(CHUNK_POINTS);
  /** Two counts to a word. */
  private readonly pairs = new Int32Array(this.run.buffer);

  private constructor(
    private readonly store: Store,
    private readonly blob: string,
    private readonly pointCount: number,
  ) {}

  static async create(store: Store, pointCount: number): Promise<ViewCounts> {
    return new ViewCounts(store, await createZeros(store, 2 * pointCount), pointCount);
  }

  async see({ chunk, visibilities }: ChunkAnswers): Promise<void> {
    const run = this.run.subarray(0, chunk.count);
    await this.store.read(this.blob, 2 * chunk.first, run);
    for (const { mask } of visibilities) addMask(this.pairs, mask);
    await this.store.write(this.blob, 2 * chunk.first, run);
  }

  /** Also sets `seen` and `total`. */
  async finish(): Promise<Attribute> {
    let most = 0;
    for (let first = 0; first < this.pointCount; first += CHUNK_POINTS) {
      const count = Math.min(CHUNK_POINTS, this.pointCount - first);
      await this.store.read(this.blob, 2 * first, this.run.fill(0, count).subarray(0, count));
      most = this.tally(most);
    }
    const values = { blob: this.blob, bytes: 2 * this.pointCount };
    return { name: VIEWS, type: 'uint16', components: 1, values, range: [0, most] };
  }

  private tally(mostSoFar: number): number {
    const { pairs } = this;
    let seen = 0;
    let total = 0;
    let most = mostSoFar;
    for (let i = 0; i < CHUNK_POINTS / 2; i++) {
      const low = pairs[i] & 0xffff;
      const high = pairs[i] >>> 16;
      // The sign bit tests for zero without a branch, which here would be unpredictable.
      seen = (seen + ((-low | 0) >>> 31) + ((-high | 0) >>> 31)) | 0;
      total = (total + low + high) | 0;
      if (low > most) most = low;
      if (high > most) most = high;
    }
    this.seen += seen;
    this.total += total >>> 0;
    return most;
  }
}

/** Each of the two lowest bits, as a 16-bit count of its own. */
function pairOf(bits: number): number {
  return (bits & 1) | ((bits & 2) << 15);
}

function addMask(pairs: Int32Array, mask: Uint32Array): void {
  for (let word = 0; word < mask.length; word++) {
    for (let bits = mask[word] | 0, at = 16 * word; bits !== 0; bits >>>= 8, at += 4) {
      pairs[at] += pairOf(bits);
      pairs[at + 1] += pairOf(bits >> 2);
      pairs[at + 2] += pairOf(bits >> 4);
      pairs[at + 3] += pairOf(bits >> 6);
    }
  }
}
