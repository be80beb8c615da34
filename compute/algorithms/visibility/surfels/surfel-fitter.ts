import type { StoreReader } from '../../../core/store.ts';
import { startSimdAlone } from '../../../parallel/simd.ts';
import { groupCountOf } from '../surface/occluder.ts';
import fitModule from './fit.as.ts?simd&alone';
import type { FitPlan } from './fit-plan.ts';
import { inPrincipalFrame } from './principal-frame.ts';
import { GROUP_WORDS, SURFEL_WORDS } from './sizes.ts';
import type { ChunkSurfels } from './surfel.ts';

/** With fewer points than this, where the cuts fall shows in the result, so they follow the points and not the axes. */
const FEW_POINTS = 4096;
const WORLD_AXES: ArrayLike<number> = [1, 0, 0, 0, 1, 0, 0, 0, 1];

type Region = 'input' | 'lent' | 'keys' | 'order' | 'axes' | 'groups' | 'surfels' | 'surfelOf';

interface FitModule extends Record<Region, WebAssembly.Global> {
  memory: WebAssembly.Memory;
  borrow(count: number, lentCount: number, ...boxAndShift: number[]): number;
  fit(count: number, ownCount: number, maxSpacing: number, hasOwnFrame: boolean): number;
}

/**
 * Fits surfels (Pfister and others, 2000) to one chunk at a time, with a margin of its neighbours' points. The points
 * are cut into cells; a plane comes from the moments of each cell and of those that continue it; cells on creases are
 * split among their planes; and each piece is outlined. The cost is O(n log n), with a small factor on the logarithm.
 */
export class SurfelFitter {
  private constructor(
    private readonly module: FitModule,
    private readonly store: StoreReader,
    private readonly positions: string,
  ) {}

  /** `positions` is the blob of the cloud's. */
  static async start(store: StoreReader, positions: string): Promise<SurfelFitter> {
    return new SurfelFitter(await startSimdAlone<FitModule>(fitModule), store, positions);
  }

  /** The result is valid until the next call. */
  async fit(plan: FitPlan): Promise<ChunkSurfels & { groups: Float32Array }> {
    const { module, store, positions } = this;
    await store.read(positions, 12 * plan.first, this.floats('input', 3 * plan.count));
    let count = plan.count;
    for (const { runs, min, max, shift } of plan.loans) {
      for (let run = 0; run < runs.length; run += 2) {
        await store.read(positions, 12 * runs[run], this.floats('lent', 3 * runs[run + 1]));
        count = module.borrow(count, runs[run + 1], ...min, ...max, ...shift);
      }
    }
    const frame = count < FEW_POINTS ? inPrincipalFrame(this.floats('input', 3 * count)) : undefined;
    new Float64Array(module.memory.buffer, module.axes.value).set(frame?.axes ?? WORLD_AXES);
    if (frame) {
      this.floats('keys', 3 * count).set(frame.keys);
      new Int32Array(module.memory.buffer, module.order.value).set(frame.sorted);
    }
    const surfelCount = module.fit(count, plan.count, plan.maxSpacing ?? Infinity, frame !== undefined);
    return {
      groups: this.floats('groups', GROUP_WORDS * groupCountOf(surfelCount)),
      surfels: this.floats('surfels', SURFEL_WORDS * surfelCount),
      surfelOf: new Uint16Array(module.memory.buffer, module.surfelOf.value, plan.count),
    };
  }

  private floats(region: Region, length: number): Float32Array {
    return new Float32Array(this.module.memory.buffer, this.module[region].value, length);
  }
}
