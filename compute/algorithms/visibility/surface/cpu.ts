import type { Advance, PendingMasks, SweepMemory } from '../method.ts';
import { PATCH_WORDS } from '../patches/patch.ts';
import { DoubleBuffer, forEachTask, type Pair, type PointBatch } from '../point-batches.ts';
import { drawPatch } from './cpu-draw.ts';
import { testPoints } from './cpu-test.ts';
import type { DepthGrids, LoadedSurface } from './depth-grids.ts';
import type { GridView } from './grids.ts';
import { type Projection, projectionOf } from './projection.ts';

/** The kernels of surface.wgsl, in float64. */
export class CpuGrids implements DepthGrids {
  private readonly cells: Float32Array;
  private readonly points: Omit<LoadedSurface, 'patches'>;
  private readonly masks = new DoubleBuffer(Uint32Array);
  private last: { pair: Pair<GridView>; projection: Projection } | undefined;

  constructor({ maxCells, points: { arrays } }: SweepMemory) {
    this.points = { positions: new Float32Array(arrays.positions), patchOf: new Uint16Array(arrays.patchOf) };
    this.cells = new Float32Array(maxCells);
  }

  clear(cells: number): void {
    this.cells.fill(0, 0, cells);
  }

  draw(pointBatch: PointBatch<GridView>, patches: Float32Array, advance: Advance): Promise<void> {
    return forEachTask(pointBatch, advance, (pair, first, count) => {
      const view = this.projectionOf(pair);
      for (let patch = first; patch < first + count; patch++)
        drawPatch(this.cells, view, patches, PATCH_WORDS * (pair.firstPatch + patch));
    });
  }

  async test(pointBatch: PointBatch<GridView>, patches: Float32Array, advance: Advance): Promise<PendingMasks> {
    const surface = { ...this.points, patches };
    const masks = this.masks.take(pointBatch.maskWords).fill(0);
    await forEachTask(pointBatch, advance, (pair, first, count) =>
      testPoints(
        this.cells,
        this.projectionOf(pair),
        pair.view.cameraView.projector,
        surface,
        first,
        first + count,
        masks,
      ),
    );
    return async () => masks;
  }

  private projectionOf(pair: Pair<GridView>): Projection {
    if (this.last?.pair !== pair) this.last = { pair, projection: projectionOf(pair) };
    return this.last.projection;
  }
}
