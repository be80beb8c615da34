import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuLoads, withShared } from '../gpu-loads.ts';
import type { Load } from '../loads.ts';
import type { Advance, PendingMasks, SweepRoom } from '../method.ts';
import source from './nearest.wgsl?raw';
import onePassSource from './one-pass.wgsl?raw';
import { PIXEL_BYTES, type PixelBuffers, type PixelView } from './pixel-buffers.ts';
import { projectionOf } from './projection.ts';
import twoPassSource from './two-pass.wgsl?raw';

const projectionLayout = new StructLayout(source, 'Projection');
const PHASE = { test: 0, draw: 1, drawIndex: 2 };
const BUFFERS = ['projections', 'lenses', 'tasks', 'positions', 'sourceIndices', 'masks', 'pixels'];

/** Each with its phases of drawing, and the bindings that differ from `BUFFERS` while it draws and while it tests. */
const TWO_PASS = {
  kernel: new Kernel(withShared(twoPassSource + source), 'projectBlocks'),
  phases: [PHASE.draw, PHASE.drawIndex],
  drawing: {},
  testing: {},
};
const ONE_PASS = {
  kernel: new Kernel(withShared(onePassSource + source), 'projectBlocks'),
  phases: [PHASE.draw],
  drawing: { drawnPixels: 'spare' },
  testing: { drawnPixels: 'pixels', pixels: 'spare' },
};

export class GpuPixels implements PixelBuffers {
  private readonly maxCells: number;
  private readonly loads: GpuLoads;
  private readonly variant: typeof TWO_PASS;

  constructor(session: GpuSession, { maxCells, points }: SweepRoom) {
    this.maxCells = maxCells;
    this.variant = session.gpu.offers('atomic-vec2u-min-max') ? ONE_PASS : TWO_PASS;
    this.loads = new GpuLoads(session, points);
  }

  clear(cells: number): void {
    this.loads.clear('pixels', PIXEL_BYTES * cells, PIXEL_BYTES * this.maxCells);
  }

  async draw(load: Load<PixelView>, advance: Advance): Promise<void> {
    const { kernel, phases, drawing } = this.variant;
    this.take(load);
    for (const phase of phases) await this.loads.run(kernel, BUFFERS, drawing, { phase }, advance);
  }

  test(load: Load<PixelView>, advance: Advance): Promise<PendingMasks> {
    this.take(load);
    return this.loads.test(this.variant.kernel, BUFFERS, this.variant.testing, { phase: PHASE.test }, advance);
  }

  private take(load: Load<PixelView>): void {
    this.loads.take(load, { projections: projectionLayout.pack(load.pairs.map(projectionOf)) });
  }
}
