import type { Gpu } from '../../../gpu/device.ts';
import { roundUp } from '../../../gpu/struct-layout.ts';
import { bandsOf, type CameraView, chunksIn, WORLD_ORIGIN } from '../camera-views.ts';
import { Frustum, type RayWindow, rayWindow } from '../frustum.ts';
import type { GpuPointBatch } from '../gpu-point-batch.ts';
import { type Method, type MethodKernels, type PassPlan, type Scene, storedColumn } from '../method.ts';
import { blockTasks } from '../point-batches.ts';
import type { Projector } from '../projector.ts';
import type { PointColumn } from '../resident-points.ts';
import { pixelKernels } from './gpu.ts';
import { type PixelView, packPixelProjections } from './projection.ts';

/** That of `cellOf` in nearest.wgsl. */
const TILE = { width: 32, height: 16 };

/** Only the nearest point of each of a photo's pixels is seen. */
export class NearestMethod implements Method<PixelView> {
  /** A source index and a depth key. */
  readonly cellBytes = 8;
  readonly columns: PointColumn[];
  readonly maskSets = 1;
  readonly module = 'nearest';
  private readonly bandWindows = new Map<Projector, RayWindow[]>();

  constructor(private readonly scene: Scene) {
    this.columns = [storedColumn(scene, 'positions', 12), storedColumn(scene, 'sourceIndices', 4)];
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

  passesOf(views: PixelView[]): Record<'drawing' | 'testing', PassPlan<PixelView>> {
    const { cloud, blocks } = this.scene;
    const { columns } = this;
    const plan = {
      views,
      chunks: cloud.chunks,
      tasksOf: blockTasks(cloud, blocks),
      columns,
      packProjections: packPixelProjections,
    };
    return { drawing: { ...plan, kernel: 'draw' }, testing: { ...plan, kernel: 'test' } };
  }

  kernelsOn(gpu: Gpu, loaded: GpuPointBatch): MethodKernels {
    return pixelKernels(gpu, loaded);
  }
}

/** The median, and not the greatest, so that one far-off point does not coarsen every comparison. */
function linearDepthOf(farDepths: number[]): number {
  const median = Float64Array.from(farDepths).sort()[(farDepths.length - 1) >> 1];
  return median > 1e-20 ? 2 ** Math.ceil(Math.log2(2 * median)) : 1;
}
