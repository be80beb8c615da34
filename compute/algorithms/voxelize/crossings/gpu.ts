import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import type { Gpu } from '../../../gpu/device.ts';
import { Kernel } from '../../../gpu/kernel.ts';
import { Pacer } from '../../../gpu/pacer.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { turnsSource } from '../../../gpu/turns.ts';
import wholeSource from '../../../gpu/whole.wgsl?raw';
import productsSource from '../exact-products.wgsl?raw';
import { TRIANGLE_WORDS } from '../grid-space.ts';
import { CROSSING_WORDS, type CrossingFinder, type TakeCrossings } from './crossing-finder.ts';
import crossingsSource from './crossings.wgsl?raw';

const GROUP_SIZE = 64;
const KERNELS = [false, true].map((hasSubgroups) =>
  [0, 1].map(
    (AS_KEYS) =>
      new Kernel(turnsSource(hasSubgroups) + wholeSource + productsSource + crossingsSource, 'crossRows', { AS_KEYS }),
  ),
);

export function crossingKernel(gpu: Gpu, asKeys = false): Kernel {
  return KERNELS[Number(gpu.offers('subgroups'))][Number(asKeys)];
}

export class GpuCrossingFinder implements CrossingFinder {
  private readonly buffers: Record<'corners' | 'rows' | 'count' | 'crossings', GPUBuffer>;
  private readonly capacity: number;
  private readonly found: Uint32Array;
  private readonly pacer: Pacer;

  constructor(
    private readonly session: GpuSession,
    batchRows: number,
  ) {
    this.capacity = Math.max(MAX_GRID_SIDE, 4 * batchRows);
    this.found = new Uint32Array(CROSSING_WORDS * this.capacity);
    this.pacer = new Pacer(Math.min(65_536, batchRows), batchRows);
    this.buffers = {
      corners: session.buffer('triangle corners', 4 * TRIANGLE_WORDS * batchRows),
      rows: session.buffer('rows', 4 * batchRows),
      count: session.buffer('crossing count', 4),
      crossings: session.buffer('crossings', this.found.byteLength),
    };
  }

  async find(corners: Int32Array, rows: Uint32Array, take: TakeCrossings, pause: () => Promise<void>): Promise<void> {
    const { session, buffers, capacity, pacer } = this;
    session.upload(buffers.corners, corners);
    session.upload(buffers.rows, rows);
    for (let first = 0, fitting = Infinity; first < rows.length; ) {
      const some = Math.min(pacer.batch, fitting, rows.length - first);
      const start = performance.now();
      session.clear(buffers.count);
      session.dispatch(crossingKernel(session.gpu), Math.ceil(some / GROUP_SIZE), buffers, {
        first,
        end: first + some,
        capacity,
        ...{ firstZ: 0, raysAlongY: 0, rayShift: 0 },
      });
      const [count] = await session.download(buffers.count, new Uint32Array(1));
      pacer.record(some, performance.now() - start);
      fitting = Math.max(1, Math.floor((0.7 * some * capacity) / count));
      if (count <= capacity) {
        take(await session.download(buffers.crossings, this.found.subarray(0, CROSSING_WORDS * count)));
        first += some;
      }
      await pause();
    }
  }

  release(): void {
    for (const buffer of Object.values(this.buffers)) this.session.free(buffer);
  }
}
