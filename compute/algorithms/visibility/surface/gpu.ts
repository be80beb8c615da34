import type { Job } from '../../../core/job.ts';
import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuPointBatch, withShared } from '../gpu-point-batch.ts';
import { type PendingMasks, PROJECTING, type SweepMemory } from '../method.ts';
import type { PointBatch } from '../point-batches.ts';
import { type DepthGrids, TOLERANCES } from './depth-grids.ts';
import gridSource from './grid.wgsl?raw';
import type { GridView } from './grids.ts';
import type { Occluder } from './occluder.ts';
import { projectionOf } from './projection.ts';
import surfelsSource from './surfels.wgsl?raw';
import trianglesSource from './triangles.wgsl?raw';

function kernelsOf(source: string, testBindings: string[]) {
  const kernel = (entryPoint: string, WITH_CLEARANCE = 0): Kernel =>
    new Kernel(withShared(gridSource + source), entryPoint, { ...TOLERANCES, WITH_CLEARANCE });
  return {
    draw: kernel('draw'),
    test: kernel('testPoints'),
    testWithClearance: kernel('testPoints', 1),
    testBindings: ['projections', 'tasks', 'cells', 'lenses', 'positions', 'masks', ...testBindings],
  };
}

const KERNELS = {
  surfels: kernelsOf(surfelsSource, ['elements', 'surfelOf']),
  triangles: kernelsOf(trianglesSource, []),
};
const projectionLayout = new StructLayout(gridSource, 'Projection');
const DRAW_BINDINGS = ['projections', 'tasks', 'elements'];

export class GpuGrids implements DepthGrids {
  private readonly maxCells: number;
  private readonly pointBatches: GpuPointBatch;

  constructor(
    private readonly job: Job,
    session: GpuSession,
    { maxCells, points }: SweepMemory,
    private readonly occluder: Occluder,
    private readonly withClearance: boolean,
  ) {
    this.maxCells = maxCells;
    this.pointBatches = new GpuPointBatch(session, points);
  }

  clear(cells: number): void {
    this.pointBatches.clear('cells', 4 * cells, 4 * this.maxCells);
  }

  draw(pointBatch: PointBatch<GridView>, elements: Float32Array, progress: number): Promise<void> {
    this.take(pointBatch, elements);
    const advance = (): Promise<void> => this.job.advance(PROJECTING, progress);
    const { draw } = KERNELS[this.occluder.kind];
    return this.pointBatches.run(draw, DRAW_BINDINGS, { drawnCells: 'cells' }, { maskWords: 0 }, advance);
  }

  test(pointBatch: PointBatch<GridView>, elements: Float32Array, progress: number): Promise<PendingMasks> {
    const { maskWords } = pointBatch;
    this.take({ ...pointBatch, maskWords: (this.withClearance ? 3 : 1) * maskWords }, elements);
    const advance = (): Promise<void> => this.job.advance(PROJECTING, progress);
    const { test, testWithClearance, testBindings } = KERNELS[this.occluder.kind];
    return this.pointBatches.test(
      this.withClearance ? testWithClearance : test,
      testBindings,
      {},
      { maskWords },
      advance,
    );
  }

  private take(pointBatch: PointBatch<GridView>, elements: Float32Array): void {
    const projections = projectionLayout.pack(pointBatch.pairs.map((pair) => projectionOf(pair, this.occluder)));
    this.pointBatches.take(pointBatch, { projections, elements });
  }
}
