import type { Job } from '../../core/job.ts';
import type { Camera, CameraData } from '../../geometry/camera.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { type Band, Frustum, type RayWindow, rayWindow } from './frustum.ts';
import { Projector } from './projector.ts';

export const WORLD_ORIGIN: Vec3 = [0, 0, 0];

/** A camera that may see some of the cloud. */
export interface CameraView {
  /** In its camera set. */
  index: number;
  camera: Camera;
  projector: Projector;
  window: RayWindow;
  /** Indices of the chunks that it may see. */
  chunks: number[];
}

/** One z-buffer: all that a camera sees, or a part of it. No point is in two views of one camera. */
export interface Subview extends Band {
  cameraView: CameraView;
  frustum: Frustum;
  chunks: number[];
  cells: number;
  /** Where its z-buffer starts among those of its batch. */
  firstCell: number;
}

/** Views whose answers come together. On a device they share their sweeps over the cloud. */
export interface CameraBatch<V extends Subview> {
  views: V[];
  cells: number;
}

/** `boxes` holds min x, y, z and max x, y, z of every chunk. */
export function chunksIn(frustum: Frustum, boxes: Float64Array, among: number[]): number[] {
  return among.filter((chunk) => frustum.mayContain(boxes, 6 * chunk, WORLD_ORIGIN));
}

/** Cameras stay in their order, which on a survey keeps neighbours together. */
export async function planCameraViews(
  job: Job,
  { cameras, lenses }: CameraData,
  boxes: Float64Array,
): Promise<CameraView[]> {
  const allChunks = Array.from({ length: boxes.length / 6 }, (_, index) => index);
  const optics: Pick<CameraView, 'projector' | 'window'>[] = [];
  const cameraViews: CameraView[] = [];
  for (const [index, camera] of cameras.entries()) {
    await job.advance('Planning', index / cameras.length);
    if (!optics[camera.lens]) {
      const projector = new Projector(lenses[camera.lens]);
      const rows = { firstRow: 0, endRow: projector.lens.height };
      optics[camera.lens] = { projector, window: rayWindow(projector.lens, projector.radiusLimit, rows) };
    }
    const chunks = chunksIn(new Frustum(camera, optics[camera.lens].window), boxes, allChunks);
    if (chunks.length > 0) cameraViews.push({ index, camera, ...optics[camera.lens], chunks });
  }
  return cameraViews;
}

/** As few bands as will do, of at most `maxRows` each. */
export function bandsOf(rows: number, maxRows: number): Band[] {
  const count = Math.ceil(rows / Math.max(1, Math.floor(maxRows)));
  return Array.from({ length: count }, (_, band) => ({
    firstRow: Math.floor((band * rows) / count),
    endRow: Math.floor(((band + 1) * rows) / count),
  }));
}

export interface CameraBatchLimits {
  maxViews: number;
  maxCells: number;
  maxBytes: number;
  /** What a view holds until its batch ends. */
  bytesOf(view: Subview): number;
  /** What else is held for a camera while any of its views is in the batch. */
  bytesFor(camera: number): number;
  /** For the chunks that a batch's views may see, together. */
  maxPoints: number;
  pointsOf(chunks: number[]): number;
}

/** Sets each view's `firstCell`. Those that see nothing are left out. */
export function cameraBatchesOf<V extends Subview>(views: V[], limits: CameraBatchLimits): CameraBatch<V>[] {
  const batches: CameraBatch<V>[] = [];
  let [bytes, points, seen] = [0, 0, new Set<number>()];
  for (const view of views.filter(({ chunks }) => chunks.length > 0)) {
    let batch = batches.at(-1);
    const [own, held] = [limits.bytesOf(view), limits.bytesFor(view.cameraView.index)];
    bytes += own + (batch?.views.at(-1)?.cameraView === view.cameraView ? 0 : held);
    points += limits.pointsOf(view.chunks.filter((chunk) => !seen.has(chunk)));
    const isFull = !batch || batch.cells + view.cells > limits.maxCells || batch.views.length === limits.maxViews;
    if (!batch || isFull || bytes > limits.maxBytes || points > limits.maxPoints) {
      batch = { views: [], cells: 0 };
      batches.push(batch);
      [bytes, points, seen] = [own + held, limits.pointsOf(view.chunks), new Set()];
    }
    for (const chunk of view.chunks) seen.add(chunk);
    view.firstCell = batch.cells;
    batch.views.push(view);
    batch.cells += view.cells;
  }
  return batches;
}
