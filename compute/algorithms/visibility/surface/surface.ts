import { Reusable } from '../../../geometry/cloud/reusable.ts';
import { type CameraBatch, type CameraView, chunksIn } from '../camera-views.ts';
import type { RayWindow } from '../frustum.ts';
import type { Method, Scene, SweepMemory, TestedBatch } from '../method.ts';
import { blockTasks, type PointBatch, pointBatchesOf, type TaskSource } from '../point-batches.ts';
import type { Projector } from '../projector.ts';
import type { PointColumn } from '../resident-points.ts';
import { CpuGrids } from './cpu.ts';
import type { DepthGrids } from './depth-grids.ts';
import { GpuGrids } from './gpu.ts';
import { type GridView, gridViewsOf, innerWindow } from './grids.ts';
import { GROUP_ELEMENTS, GROUP_WORDS, type Occluder } from './occluder.ts';

/** An element that may cover more cells than this is shared among threads, which take its rows in turn. */
const THREAD_CELLS = 16_384;
/** How much larger an element can look at the edge of a view than in its middle. */
const EDGE_STRETCH = 2;

/** A point is seen unless the occluder lies in front of it. Each view draws the occluder into a z-buffer. */
export class SurfaceMethod implements Method<GridView> {
  readonly cellBytes = 4;
  readonly columns: PointColumn[];
  private grids: DepthGrids | undefined;
  private readonly innerWindows = new Map<Projector, RayWindow>();
  private readonly elements = new Reusable(Float32Array);

  constructor(
    private readonly scene: Scene,
    private readonly occluder: Occluder,
    private readonly withClearance: boolean,
  ) {
    this.columns = occluder.columns;
  }

  viewsOf(cameraView: CameraView, maxCells: number): GridView[] {
    const inner = this.innerWindows.get(cameraView.projector) ?? innerWindow(cameraView);
    this.innerWindows.set(cameraView.projector, inner);
    return gridViewsOf(this.scene, cameraView, inner, maxCells);
  }

  async *sweep(
    batch: CameraBatch<GridView>,
    room: SweepMemory,
    progressAt: (fraction: number) => number,
  ): AsyncGenerator<TestedBatch<GridView>> {
    const { occluder, withClearance } = this;
    const { context, cloud, blocks, maxBatchPoints } = this.scene;
    const { job, clock, gpu } = context;
    this.grids ??= gpu
      ? new GpuGrids(job, gpu, room, occluder, withClearance)
      : new CpuGrids(job, room, occluder, withClearance);
    const [grids, { points }] = [this.grids, room];
    const isOwn = occluder.kind === 'surfels';
    const countOf = (chunk: number): number => occluder.of(chunk).count;

    grids.clear(batch.cells);
    const everyChunk = [...occluder.chunks.keys()];
    const drawn = isOwn
      ? batch.views
      : batch.views.map((view) => ({ ...view, chunks: chunksIn(view.frustum, occluder.boxes, everyChunk) }));
    const tasksOf: TaskSource<GridView> = (view, chunk, add) => this.addDrawTasks(view, chunk, add);
    // Drawing loads no points, which leaves their room to the elements.
    for (const pointBatch of pointBatchesOf(drawn, occluder.chunks, 2 * maxBatchPoints, tasksOf, () => 0, countOf)) {
      const elements = await clock.time('load', () => this.readElements(pointBatch));
      await clock.time('draw', () => grids.draw(pointBatch, elements, progressAt(pointBatch.fraction / 2)));
    }

    const place = (chunk: number): number => points.place(chunk);
    const tested = blockTasks(cloud, blocks);
    for (const pointBatch of pointBatchesOf(
      batch.views,
      cloud.chunks,
      maxBatchPoints,
      tested,
      place,
      isOwn ? countOf : undefined,
    )) {
      await clock.time('load', () => points.fill());
      const elements = await clock.time('load', () => this.readElements(pointBatch));
      const progress = progressAt((1 + pointBatch.fraction) / 2);
      yield { pointBatch, masks: await clock.time('test', () => grids.test(pointBatch, elements, progress)) };
    }
  }

  private addDrawTasks(
    view: GridView,
    chunk: number,
    add: (first: number, count: number, detail: number) => void,
  ): void {
    const { groups, count } = this.occluder.of(chunk);
    const { origin } = this.occluder.chunks[chunk];
    for (let at = 0, first = 0; first < count; at += GROUP_WORDS, first += GROUP_ELEMENTS) {
      if (!view.frustum.mayContain(groups, at, origin)) continue;
      const [near] = view.frustum.depthsOf(groups, at, origin);
      const side = near > 0 ? (EDGE_STRETCH * groups[at + 6]) / near / view.step : Infinity;
      const rows = Math.min(side, view.bottomRow - view.topRow + 1);
      const stripes = this.scene.context.gpu ? Math.ceil((rows * Math.min(side, view.columns)) / THREAD_CELLS) || 1 : 1;
      for (let stripe = 0; stripe < stripes; stripe++)
        add(first, Math.min(GROUP_ELEMENTS, count - first), stripes | (stripe << 16));
    }
  }

  private async readElements({ chunks, elementCount }: PointBatch<GridView>): Promise<Float32Array> {
    const { occluder } = this;
    const elements = this.elements.take(occluder.elementWords * elementCount);
    for (const { index, firstElement } of elementCount > 0 ? chunks : []) {
      const end = firstElement + occluder.of(index).count;
      await occluder.readElements(
        index,
        elements.subarray(occluder.elementWords * firstElement, occluder.elementWords * end),
      );
    }
    return elements;
  }
}
