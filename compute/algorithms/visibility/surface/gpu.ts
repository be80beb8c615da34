import { Kernel } from '../../../gpu/kernel.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import { GpuLoads, withShared } from '../gpu-loads.ts';
import type { Load } from '../loads.ts';
import type { Advance, PendingMasks, SweepRoom } from '../method.ts';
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
  private readonly loads: GpuLoads;

  constructor(session: GpuSession, { maxCells, points }: SweepRoom) {
    this.maxCells = maxCells;
    this.loads = new GpuLoads(session, points);
  }

  clear(cells: number): void {
    this.loads.clear('cells', 4 * cells, 4 * this.maxCells);
  }

  draw(load: Load<GridView>, patches: Float32Array, advance: Advance): Promise<void> {
    this.loads.take(load, { projections: projectionLayout.pack(load.pairs.map(projectionOf)), patches });
    return this.loads.run(drawPatches, DRAWING, { drawnCells: 'cells' }, {}, advance);
  }

  test(load: Load<GridView>, patches: Float32Array, advance: Advance): Promise<PendingMasks> {
    this.loads.take(load, { projections: projectionLayout.pack(load.pairs.map(projectionOf)), patches });
    return this.loads.test(testPoints, TESTING, {}, {}, advance);
  }
}
