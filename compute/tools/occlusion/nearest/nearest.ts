import { roundUp } from '../../../gpu/struct-layout.ts';
import { Frustum, type RayWindow, rayWindow } from '../frustum.ts';
import { blockTasks, type Load, loadsOf, Room, readLoaded } from '../loads.ts';
import type { Method, Scene, TestedLoad } from '../method.ts';
import type { Projector } from '../projector.ts';
import { type Batch, bandsOf, chunksIn, type Sight, WORLD_ORIGIN } from '../views.ts';
import { CpuPixels } from './cpu.ts';
import { GpuPixels } from './gpu.ts';
import { type LoadedPoints, PIXEL_BYTES, type PixelBuffers, type PixelView, TILE } from './pixel-buffers.ts';

/** Only the nearest point of each of a photo's pixels is seen. */
export class NearestMethod implements Method<PixelView> {
  readonly cellBytes = PIXEL_BYTES;
  private buffers: PixelBuffers | undefined;
  private readonly bandWindows = new Map<Projector, RayWindow[]>();
  private readonly positions = new Room(Float32Array);
  private readonly sourceIndices = new Room(Uint32Array);

  constructor(private readonly scene: Scene) {}

  viewsOf(sight: Sight, maxCells: number): PixelView[] {
    const { boxes } = this.scene;
    const { camera, projector } = sight;
    const { lens, radiusLimit } = projector;
    const width = roundUp(lens.width, TILE.width);
    const bands = bandsOf(lens.height, TILE.height * Math.max(1, Math.floor(maxCells / width / TILE.height)));
    const windows =
      this.bandWindows.get(projector) ??
      (bands.length === 1 ? [sight.window] : bands.map((band) => rayWindow(lens, radiusLimit, band)));
    this.bandWindows.set(projector, windows);
    const whole = new Frustum(camera, sight.window);
    const linearDepth = linearDepthOf(sight.chunks.map((chunk) => whole.depthsOf(boxes, 6 * chunk, WORLD_ORIGIN)[1]));
    return bands.map((band, index) => {
      const frustum = new Frustum(camera, windows[index]);
      const cells = roundUp(band.endRow - band.firstRow, TILE.height) * width;
      return {
        ...band,
        sight,
        frustum,
        chunks: chunksIn(frustum, boxes, sight.chunks),
        cells,
        firstCell: 0,
        linearDepth,
      };
    });
  }

  async *sweep(
    batch: Batch<PixelView>,
    maxCells: number,
    advance: (share: number) => Promise<void>,
  ): AsyncGenerator<TestedLoad<PixelView>> {
    const { context, cloud, blocks, maxLoadPoints } = this.scene;
    const { job, clock, gpu } = context;
    this.buffers ??= gpu ? new GpuPixels(gpu, maxCells) : new CpuPixels(maxCells);
    const { buffers } = this;
    const loads = (): Iterable<Load<PixelView>> =>
      loadsOf(batch.views, cloud.chunks, maxLoadPoints, blockTasks(cloud, blocks));
    const read = (load: Load<PixelView>): Promise<LoadedPoints> =>
      clock.time('load', async () => ({
        positions: await readLoaded(job.store, cloud.positions.blob, 3, load, this.positions),
        sourceIndices: await readLoaded(job.store, cloud.sourceIndices.blob, 1, load, this.sourceIndices),
      }));

    buffers.clear(batch.cells);
    for (const load of loads()) {
      const points = await read(load);
      await clock.time('draw', () => buffers.draw(load, points, () => advance(load.share / 2)));
    }
    for (const load of loads()) {
      const points = await read(load);
      const masks = await clock.time('test', () => buffers.test(load, points, () => advance((1 + load.share) / 2)));
      yield { load, masks, positions: points.positions };
    }
  }
}

/** The median, and not the greatest, so that one far-off point does not coarsen every comparison. */
function linearDepthOf(farDepths: number[]): number {
  const median = Float64Array.from(farDepths).sort()[(farDepths.length - 1) >> 1];
  return median > 1e-20 ? 2 ** Math.ceil(Math.log2(2 * median)) : 1;
}
