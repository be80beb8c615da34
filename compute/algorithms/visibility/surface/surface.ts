import { CHUNK_POINTS } from '../../../geometry/cloud/cloud.ts';
import type { CameraBatch, CameraView } from '../camera-views.ts';
import type { RayWindow } from '../frustum.ts';
import type { Method, Scene, SweepMemory, TestedBatch } from '../method.ts';
import type { CloudPatches } from '../patches/cloud-patches.ts';
import { type ChunkPatches, GROUP_PATCHES, GROUP_WORDS, PATCH_WORDS } from '../patches/patch.ts';
import {
  blockTasks,
  DoubleBuffer,
  type LoadedChunk,
  type PointBatch,
  pointBatchesOf,
  type TaskSource,
} from '../point-batches.ts';
import type { Projector } from '../projector.ts';
import type { PointColumn } from '../resident-points.ts';
import { CpuGrids } from './cpu.ts';
import type { DepthGrids } from './depth-grids.ts';
import { GpuGrids } from './gpu.ts';
import { type GridView, gridViewsOf, innerWindow } from './grids.ts';

/** A patch that may cover more cells than this is shared among threads, which take its rows in turn. */
const THREAD_CELLS = 16_384;
/** How much larger a patch can look at the edge of a view than in its middle. */
const EDGE_STRETCH = 2;

/** A point is seen unless one of the patches that were fitted to the cloud lies in front of its own. */
export class SurfaceMethod implements Method<GridView> {
  readonly cellBytes = 4;
  readonly column: PointColumn = {
    name: 'patchOf',
    pointBytes: 2,
    read: (chunk, into) => this.patches.readPatchOf(chunk, into),
  };
  private grids: DepthGrids | undefined;
  private readonly innerWindows = new Map<Projector, RayWindow>();
  private readonly patchRoom = new DoubleBuffer(Float32Array);
  private readonly patchOf = new Uint16Array(CHUNK_POINTS);

  constructor(
    private readonly scene: Scene,
    private readonly patches: CloudPatches,
  ) {}

  viewsOf(cameraView: CameraView, maxCells: number): GridView[] {
    const inner = this.innerWindows.get(cameraView.projector) ?? innerWindow(cameraView);
    this.innerWindows.set(cameraView.projector, inner);
    return gridViewsOf(this.scene, cameraView, inner, maxCells);
  }

  async *sweep(
    batch: CameraBatch<GridView>,
    room: SweepMemory,
    advance: (fraction: number) => Promise<void>,
  ): AsyncGenerator<TestedBatch<GridView>> {
    const { context, cloud, blocks, maxBatchPoints } = this.scene;
    const { clock, gpu } = context;
    this.grids ??= gpu ? new GpuGrids(gpu, room) : new CpuGrids(room);
    const [grids, { points }] = [this.grids, room];
    const pointBatches = (
      maxPoints: number,
      tasksOf: TaskSource<GridView>,
      place = (_chunk: number): number => 0,
    ): Iterable<PointBatch<GridView>> =>
      pointBatchesOf(batch.views, cloud.chunks, maxPoints, tasksOf, place, (chunk) => this.patches.of(chunk).count);

    grids.clear(batch.cells);
    // Patches take a small part of the room that their points would.
    for (const pointBatch of pointBatches(2 * maxBatchPoints, (view, chunk, add) =>
      this.patchTasks(view, chunk, add),
    )) {
      const patches = await clock.time('load', () => this.readPatches(pointBatch));
      await clock.time('draw', () => grids.draw(pointBatch, patches, () => advance(pointBatch.fraction / 2)));
    }
    for (const pointBatch of pointBatches(maxBatchPoints, blockTasks(cloud, blocks), (chunk) => points.place(chunk))) {
      const patches = await clock.time('load', () => points.fill().then(() => this.readPatches(pointBatch)));
      const masks = await clock.time('test', () =>
        grids.test(pointBatch, patches, () => advance((1 + pointBatch.fraction) / 2)),
      );
      yield { pointBatch, masks, patchesOf: (chunk) => this.patchesOf(chunk, patches) };
    }
  }

  private patchTasks(view: GridView, chunk: number, add: (first: number, count: number, detail: number) => void): void {
    const { groups } = this.patches.of(chunk);
    const count = this.patches.of(chunk).count - 1;
    const { origin } = this.scene.cloud.chunks[chunk];
    for (let at = 0, first = 0; first < count; at += GROUP_WORDS, first += GROUP_PATCHES) {
      if (!view.frustum.mayContain(groups, at, origin)) continue;
      const [near] = view.frustum.depthsOf(groups, at, origin);
      const side = near > 0 ? (EDGE_STRETCH * groups[at + 6]) / near / view.step : Infinity;
      const rows = Math.min(side, view.endRow - view.firstRow + 1);
      const stripes = this.scene.context.gpu ? Math.ceil((rows * Math.min(side, view.columns)) / THREAD_CELLS) || 1 : 1;
      for (let stripe = 0; stripe < stripes; stripe++)
        add(first, Math.min(GROUP_PATCHES, count - first), stripes | (stripe << 16));
    }
  }

  private async readPatches({ chunks, patchCount }: PointBatch<GridView>): Promise<Float32Array> {
    const patches = this.patchRoom.take(PATCH_WORDS * patchCount);
    for (const { index, firstPatch } of chunks) {
      const end = firstPatch + this.patches.of(index).count;
      await this.patches.readPatches(index, patches.subarray(PATCH_WORDS * firstPatch, PATCH_WORDS * end));
    }
    return patches;
  }

  private async patchesOf({ index, chunk, firstPatch }: LoadedChunk, loaded: Float32Array): Promise<ChunkPatches> {
    const patchOf = this.patchOf.subarray(0, chunk.count);
    await this.patches.readPatchOf(index, patchOf);
    return { patches: loaded.subarray(PATCH_WORDS * firstPatch), patchOf };
  }
}
