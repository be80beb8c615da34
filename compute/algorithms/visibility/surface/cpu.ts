import type { Job } from '../../../core/job.ts';
import { parallelFor } from '../../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../../parallel/shared-arrays.ts';
import { type PendingMasks, PROJECTING, type SweepMemory } from '../method.ts';
import { type PointBatch, TASK_WORDS } from '../point-batches.ts';
import { DRAW_ELEMENTS, type GridWork, TEST_POINTS } from './depth-grids.loop.ts';
import type { DepthGrids } from './depth-grids.ts';
import type { GridView } from './grids.ts';
import type { Occluder } from './occluder.ts';
import { projectionOf } from './projection.ts';

/** Few views are cut into strips of rows, until there are this many for the threads to share. */
const LEAST_STRIPS = 16;
const TASKS_PER_RANGE = 128;

/** The kernels of grid.wgsl, in float64 and on every core. */
export class CpuGrids implements DepthGrids {
  private readonly cells: Float32Array;
  private readonly points: { positions: Float32Array; surfelOf?: Uint16Array };
  private elements: Float32Array = sharedArray(Float32Array, 0);
  private masks: Uint32Array = sharedArray(Uint32Array, 0);

  constructor(
    private readonly job: Job,
    { maxCells, points: { arrays } }: SweepMemory,
    private readonly occluder: Occluder,
    private readonly withClearance: boolean,
  ) {
    const surfelOf = arrays.surfelOf && new Uint16Array(arrays.surfelOf);
    this.points = { positions: new Float32Array(arrays.positions), surfelOf };
    this.cells = sharedArray(Float32Array, maxCells);
  }

  clear(cells: number): void {
    this.cells.fill(0, 0, cells);
  }

  async draw(pointBatch: PointBatch<GridView>, elements: Float32Array, progress: number): Promise<void> {
    const firstCells = [...new Set(pointBatch.pairs.map(({ view }) => view.firstCell))];
    const strips = Math.ceil(LEAST_STRIPS / firstCells.length);
    const work = { ...this.workOf(pointBatch, elements), firstCells, strips };
    await parallelFor(this.job, DRAW_ELEMENTS, strips * firstCells.length, work, {
      stage: PROJECTING,
      progress: [progress, progress],
      grain: 1,
    });
  }

  async test(pointBatch: PointBatch<GridView>, elements: Float32Array, progress: number): Promise<PendingMasks> {
    const { pairs, tasks, maskWords } = pointBatch;
    const words = (this.withClearance ? 3 : 1) * maskWords;
    if (this.masks.length < words) this.masks = sharedArray(Uint32Array, 2 * words);
    const masks = this.masks.subarray(0, words).fill(0);
    const lenses = pairs.map(({ view }) => view.cameraView.projector.lens);
    const work = { ...this.workOf(pointBatch, elements), ...this.points, lenses, masks, maskWords };
    await parallelFor(this.job, TEST_POINTS, tasks.length / TASK_WORDS, work, {
      stage: PROJECTING,
      progress: [progress, progress],
      grain: TASKS_PER_RANGE,
    });
    const found = masks.slice();
    return async () => found;
  }

  private workOf({ pairs, tasks }: PointBatch<GridView>, elements: Float32Array): GridWork {
    const { cells, occluder } = this;
    if (this.elements.length < elements.length) this.elements = sharedArray(Float32Array, 2 * elements.length);
    this.elements.set(elements);
    const projections = pairs.map((pair) => projectionOf(pair, occluder));
    return { kind: occluder.kind, cells, elements: this.elements, projections, tasks: toShared(tasks) };
  }
}
