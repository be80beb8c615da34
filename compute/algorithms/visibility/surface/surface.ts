import type { Gpu } from '../../../gpu/device.ts';
import { type CameraView, chunksIn } from '../camera-views.ts';
import type { RayWindow } from '../frustum.ts';
import type { GpuPointBatch } from '../gpu-point-batch.ts';
import { type Method, type MethodKernels, type PassPlan, type Scene, storedColumn } from '../method.ts';
import { blockTasks } from '../point-batches.ts';
import type { Projector } from '../projector.ts';
import type { PointColumn } from '../resident-points.ts';
import { GROUP_ELEMENTS, GROUP_WORDS } from '../surfels/sizes.ts';
import { gridKernels } from './gpu.ts';
import { type GridView, gridViewsOf, innerWindow } from './grids.ts';
import type { Occluder } from './occluder.ts';
import { packGridProjections } from './projection.ts';

/** An element that may cover more cells than this is shared among threads, which take its rows in turn. */
const THREAD_CELLS = 16_384;
/** How much larger an element can look at the edge of a view than in its middle. */
const EDGE_STRETCH = 2;

/** A point is seen unless the occluder lies in front of it. Each view draws the occluder into a grid of inverse depths. */
export class SurfaceMethod implements Method<GridView> {
  readonly cellBytes = 4;
  readonly columns: PointColumn[];
  readonly maskSets: 1 | 3;
  readonly module = 'surface';
  private readonly innerWindows = new Map<Projector, RayWindow>();

  constructor(
    private readonly scene: Scene,
    private readonly occluder: Occluder,
    withClearance: boolean,
  ) {
    this.columns = [storedColumn(scene, 'positions', 12), ...occluder.columns];
    this.maskSets = withClearance ? 3 : 1;
  }

  viewsOf(cameraView: CameraView, maxCells: number): GridView[] {
    const inner = this.innerWindows.get(cameraView.projector) ?? innerWindow(cameraView);
    this.innerWindows.set(cameraView.projector, inner);
    return gridViewsOf(this.scene, cameraView, inner, maxCells);
  }

  passesOf(views: GridView[]): Record<'drawing' | 'testing', PassPlan<GridView>> {
    const { occluder, columns } = this;
    const { cloud, blocks } = this.scene;
    const isOwn = occluder.kind === 'surfels';
    const everyChunk = [...occluder.chunks.keys()];
    const elementsOf: PassPlan<GridView>['elementsOf'] = (chunk) => {
      const { blob, offset, count } = occluder.of(chunk);
      return { blob, offset, count, bytes: 4 * occluder.elementWords * count };
    };
    const packProjections: PassPlan<GridView>['packProjections'] = (pairs) => packGridProjections(pairs, occluder);
    return {
      drawing: {
        views: isOwn
          ? views
          : views.map((view) => ({ ...view, chunks: chunksIn(view.frustum, occluder.boxes, everyChunk) })),
        chunks: occluder.chunks,
        tasksOf: (view, chunk, add) => this.addDrawTasks(view, chunk, add),
        columns: [],
        elementsOf,
        packProjections,
        kernel: isOwn ? 'drawSurfels' : 'drawTriangles',
      },
      testing: {
        views,
        chunks: cloud.chunks,
        tasksOf: blockTasks(cloud, blocks),
        columns,
        ...(isOwn && { elementsOf }),
        packProjections,
        kernel: isOwn ? 'testOnSurfels' : 'testOnTriangles',
      },
    };
  }

  kernelsOn(_: Gpu, loaded: GpuPointBatch): MethodKernels {
    return gridKernels(loaded, this.occluder.kind, this.maskSets > 1);
  }

  /** A task's detail holds a count of stripes, and above bit 16 the stripe of rows to draw. */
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
}
