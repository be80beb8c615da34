import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuPointBatch, withShared } from '../gpu-point-batch.ts';
import type { Advance, PendingMasks, SweepMemory } from '../method.ts';
import type { PointBatch } from '../point-batches.ts';
import { type DepthGrids, TOLERANCES } from './depth-grids.ts';
import type { GridView } from './grids.ts';
import { projectionOf } from './projection.ts';
import source from './surface.wgsl?raw';

const drawPatches = new Kernel(withShared(source), 'drawPatches', TOLERANCES);
const testPoints = new Kernel(withShared(source), 'testPoints', TOLERANCES);
const projectionLayout = new StructLayout(source, 'Projection');
const DRAWING = ['projections', 'tasks', 'patches'];
const TESTING = ['projections', 'tasks', 'patches', 'cells', 'lenses', 'positions', 'patchOf', 'masks'];

export class GpuGrids implements DepthGrids {
  private readonly maxCells: number;
  private readonly pointBatches: GpuPointBatch;

  constructor(session: GpuSession, { maxCells, points }: SweepMemory) {
    this.maxCells = maxCells;
    this.pointBatches = new GpuPointBatch(session, points);
  }

  clear(cells: number): void {
    this.pointBatches.clear('cells', 4 * cells, 4 * this.maxCells);
  }

  draw(pointBatch: PointBatch<GridView>, patches: Float32Array, advance: Advance): Promise<void> {
    this.pointBatches.take(pointBatch, {
      projections: projectionLayout.pack(pointBatch.pairs.map(projectionOf)),
      patches,
    });
    return this.pointBatches.run(drawPatches, DRAWING, { drawnCells: 'cells' }, {}, advance);
  }

  test(pointBatch: PointBatch<GridView>, patches: Float32Array, advance: Advance): Promise<PendingMasks> {
    this.pointBatches.take(pointBatch, {
      projections: projectionLayout.pack(pointBatch.pairs.map(projectionOf)),
      patches,
    });
    return this.pointBatches.test(testPoints, TESTING, {}, {}, advance);
  }
}
