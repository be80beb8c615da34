import { roundUp } from '../../../gpu/struct-layout.ts';
import { bandsOf, type CameraBatch, type CameraView, chunksIn, WORLD_ORIGIN } from '../camera-views.ts';
import { Frustum, type RayWindow, rayWindow } from '../frustum.ts';
import { type Method, PROJECTING, type Scene, type SweepMemory, storedColumn, type TestedBatch } from '../method.ts';
import { blockTasks, type PointBatch, pointBatchesOf } from '../point-batches.ts';
import type { Projector } from '../projector.ts';
import type { PointColumn } from '../resident-points.ts';
import { CpuPixels } from './cpu.ts';
import { GpuPixels } from './gpu.ts';
import { PIXEL_BYTES, type PixelBuffers, type PixelView, TILE } from './pixel-buffers.ts';

/** Only the nearest point of each of a photo's pixels is seen. */
export class NearestMethod implements Method<PixelView> {
  readonly cellBytes = PIXEL_BYTES;
  readonly columns: PointColumn[];
  private buffers: PixelBuffers | undefined;
  private readonly bandWindows = new Map<Projector, RayWindow[]>();

  constructor(private readonly scene: Scene) {
    this.columns = [storedColumn(scene, 'sourceIndices', 4)];
  }

  viewsOf(cameraView: CameraView, maxCells: number): PixelView[] {
    const { boxes } = this.scene;
    const { camera, projector } = cameraView;
    const { lens, radiusLimit } = projector;
    const width = roundUp(lens.width, TILE.width);
    const bands = bandsOf(lens.height, TILE.height * Math.max(1, Math.floor(maxCells / width / TILE.height)));
    const windows =
      this.bandWindows.get(projector) ??
      (bands.length === 1 ? [cameraView.window] : bands.map((band) => rayWindow(lens, radiusLimit, band)));
    this.bandWindows.set(projector, windows);
    const whole = new Frustum(camera, cameraView.window);
    const linearDepth = linearDepthOf(
      cameraView.chunks.map((chunk) => whole.depthsOf(boxes, 6 * chunk, WORLD_ORIGIN)[1]),
    );
    return bands.map((band, index) => {
      const frustum = new Frustum(camera, windows[index]);
      const cells = roundUp(band.endRow - band.firstRow, TILE.height) * width;
      return {
        ...band,
        cameraView,
        frustum,
        chunks: chunksIn(frustum, boxes, cameraView.chunks),
        cells,
        firstCell: 0,
        linearDepth,
      };
    });
  }

  async *sweep(
    batch: CameraBatch<PixelView>,
    room: SweepMemory,
    progressAt: (fraction: number) => number,
  ): AsyncGenerator<TestedBatch<PixelView>> {
    const { context, cloud, blocks, maxBatchPoints } = this.scene;
    const { job, clock, gpu } = context;
    const advance = (fraction: number): Promise<void> => job.advance(PROJECTING, progressAt(fraction));
    this.buffers ??= gpu ? new GpuPixels(gpu, room) : new CpuPixels(room);
    const [buffers, { points }] = [this.buffers, room];
    const pointBatches = (): Iterable<PointBatch<PixelView>> =>
      pointBatchesOf(batch.views, cloud.chunks, maxBatchPoints, blockTasks(cloud, blocks), (chunk) =>
        points.place(chunk),
      );

    buffers.clear(batch.cells);
    for (const pointBatch of pointBatches()) {
      await clock.time('load', () => points.fill());
      await clock.time('draw', () => buffers.draw(pointBatch, () => advance(pointBatch.fraction / 2)));
    }
    for (const pointBatch of pointBatches()) {
      await clock.time('load', () => points.fill());
      yield {
        pointBatch,
        masks: await clock.time('test', () => buffers.test(pointBatch, () => advance((1 + pointBatch.fraction) / 2))),
      };
    }
  }
}

/** The median, and not the greatest, so that one far-off point does not coarsen every comparison. */
function linearDepthOf(farDepths: number[]): number {
  const median = Float64Array.from(farDepths).sort()[(farDepths.length - 1) >> 1];
  return median > 1e-20 ? 2 ** Math.ceil(Math.log2(2 * median)) : 1;
}
