import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuLoads, withLenses } from '../gpu-loads.ts';
import type { Load } from '../loads.ts';
import type { Advance } from '../method.ts';
import source from './nearest.wgsl?raw';
import type { PixelBuffers, PixelView } from './pixel-buffers.ts';
import { projectionOf } from './projection.ts';

const projectBlocks = new Kernel(withLenses(source), 'projectBlocks');
const projectionLayout = new StructLayout(source, 'Projection');
const PHASE = { drawDepth: 0, drawIndex: 1, test: 2 };
const Z_BUFFERS = ['nearestKeys', 'nearestIndices'];
const BUFFERS = ['projections', 'lenses', 'tasks', 'positions', 'sourceIndices', 'masks', ...Z_BUFFERS];

export class GpuPixels implements PixelBuffers {
  private readonly loads: GpuLoads;

  constructor(
    session: GpuSession,
    private readonly maxCells: number,
  ) {
    this.loads = new GpuLoads(session);
  }

  clear(cells: number): void {
    for (const name of Z_BUFFERS) this.loads.clear(name, 4 * cells, 4 * this.maxCells);
  }

  take(load: Load<PixelView>, positions: Float32Array, sourceIndices: Uint32Array): void {
    this.loads.take(load, {
      projections: projectionLayout.pack(load.pairs.map(projectionOf)),
      positions,
      sourceIndices,
    });
  }

  async draw(advance: Advance): Promise<void> {
    for (const phase of [PHASE.drawDepth, PHASE.drawIndex])
      await this.loads.run(projectBlocks, BUFFERS, { phase }, advance);
  }

  async test(advance: Advance): Promise<Uint32Array> {
    await this.loads.run(projectBlocks, BUFFERS, { phase: PHASE.test }, advance);
    return this.loads.readMasks();
  }
}
