import type { Store } from '../../core/store.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import { startSimdAlone } from '../../parallel/simd.ts';
import countsModule from './view-counts.as.ts?simd&alone';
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

interface CountsModule extends Record<'counts' | 'mask' | 'seen' | 'total' | 'most', WebAssembly.Global> {
  memory: WebAssembly.Memory;
  addMask(words: number): void;
  tally(): void;
}

/** The `views` column, which adds up in the store as batches of cameras finish. */
export class ViewCounts implements Consumer {
  /** Points with at least one view. */
  seen = 0;
  /** The sum over all points. */
  total = 0;
  private readonly run: Uint16Array;
  private readonly mask: Uint32Array;

  private constructor(
    private readonly module: CountsModule,
    private readonly store: Store,
    private readonly blob: string,
    private readonly pointCount: number,
  ) {
    this.run = new Uint16Array(module.memory.buffer, module.counts.value, CHUNK_POINTS);
    this.mask = new Uint32Array(module.memory.buffer, module.mask.value, CHUNK_POINTS / 32);
  }

  static async create(store: Store, pointCount: number): Promise<ViewCounts> {
    const module = await startSimdAlone<CountsModule>(countsModule);
    return new ViewCounts(module, store, await createZeros(store, 2 * pointCount), pointCount);
  }

  async see({ chunk, visibilities }: ChunkAnswers): Promise<void> {
    const run = this.run.subarray(0, chunk.count);
    await this.store.read(this.blob, 2 * chunk.first, run);
    for (const { mask } of visibilities) {
      this.mask.set(mask);
      this.module.addMask(mask.length);
    }
    await this.store.write(this.blob, 2 * chunk.first, run);
  }

  /** Also sets `seen` and `total`. */
  async finish(): Promise<Attribute> {
    const { module } = this;
    for (let first = 0; first < this.pointCount; first += CHUNK_POINTS) {
      const count = Math.min(CHUNK_POINTS, this.pointCount - first);
      await this.store.read(this.blob, 2 * first, this.run.fill(0, count).subarray(0, count));
      module.tally();
    }
    [this.seen, this.total] = [module.seen.value, module.total.value];
    const values = { blob: this.blob, bytes: 2 * this.pointCount };
    return { name: VIEWS, type: 'uint16', components: 1, values, range: [0, module.most.value] };
  }
}
