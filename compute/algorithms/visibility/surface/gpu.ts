import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuBatches, withShared } from '../gpu-batches.ts';
import type { Advance, PendingMasks, SweepRoom } from '../method.ts';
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
  private readonly pointBatches: GpuBatches;

  constructor(session: GpuSession, { maxCells, points }: SweepRoom) {
    this.maxCells = maxCells;
    this.pointBatches = new GpuBatches(session, points);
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
