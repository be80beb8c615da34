import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuPointBatch, withShared } from '../gpu-point-batch.ts';
import type { Heartbeat, PendingMasks, SweepMemory } from '../method.ts';
import type { PointBatch } from '../point-batches.ts';
import source from './nearest.wgsl?raw';
import onePassSource from './one-pass.wgsl?raw';
import { PIXEL_BYTES, type PixelBuffers, type PixelView } from './pixel-buffers.ts';
import { pixelProjectionOf } from './projection.ts';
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
  private readonly pointBatches: GpuPointBatch;
  private readonly variant: typeof TWO_PASS;

  constructor(session: GpuSession, { maxCells, points }: SweepMemory) {
    this.maxCells = maxCells;
    this.variant = session.gpu.offers('atomic-vec2u-min-max') ? ONE_PASS : TWO_PASS;
    this.pointBatches = new GpuPointBatch(session, points);
  }

  clear(cells: number): void {
    this.pointBatches.clear('pixels', PIXEL_BYTES * cells, PIXEL_BYTES * this.maxCells);
  }

  async draw(pointBatch: PointBatch<PixelView>, advance: Heartbeat): Promise<void> {
    const { kernel, phases, drawing } = this.variant;
    this.take(pointBatch);
    for (const phase of phases) await this.pointBatches.run(kernel, BUFFERS, drawing, { phase }, advance);
  }

  test(pointBatch: PointBatch<PixelView>, advance: Heartbeat): Promise<PendingMasks> {
    this.take(pointBatch);
    return this.pointBatches.test(this.variant.kernel, BUFFERS, this.variant.testing, { phase: PHASE.test }, advance);
  }

  private take(pointBatch: PointBatch<PixelView>): void {
    this.pointBatches.take(pointBatch, { projections: projectionLayout.pack(pointBatch.pairs.map(pixelProjectionOf)) });
  }
}
