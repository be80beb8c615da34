// Shares the budget between the z-buffers of a batch of cameras and the points that they see.
import type { Job } from '../../core/job.ts';
import { type CameraBatch, type CameraView, cameraBatchesOf, type Subview } from './camera-views.ts';
import type { Method, Scene } from './method.ts';

/** A batch may be all photos, whose decoders take a third of the default budget besides. */
const BATCH_FRACTION = 0.5;
const POINT_FRACTION = 0.25;
/** Its position and its index or surfel. */
const BYTES_PER_KEPT_POINT = 16;
/** The same, several times over on its way to the device. */
const BYTES_PER_LOADED_POINT = 80;
const MAX_BATCH_POINTS = 2 ** 19;
/** Threads take few, since planning the next batch and counting the last go on while they work. */
const MAX_BATCH_VIEWS = { device: 255, threads: 32 };
/** Larger batches save little reading, and cost the time that fresh memory takes. */
const MAX_BATCH_CELLS = 2 ** 25;
/** How many times the points of the largest view a batch may have. Keeping fewer than the least would seldom pay. */
const KEPT_VIEWS = { least: 1.3, most: 2.2 };
/** The CPU path plans for this many threads whatever there are, and cuts the views of fewer cameras into bands. */
const THREADS = 8;
/** A larger z-buffer would fall out of the processor's cache. */
const MAX_THREAD_CELLS = 2 ** 22;
/** On the CPU path, the masks and the tasks of this batch and of the one before, with room to grow. */
const BYTES_PER_POINT_VIEW = 2;

export interface ConsumerNeeds {
  /** The memory that it holds for a camera during that camera's batches. */
  bytesFor?(camera: number): number;
  /** Whether each batch costs it more than loading the batch's points does. */
  wantsFewBatches?: boolean;
  /** Whether the consumer reads normals, denoised positions and clearances. */
  wantsSurface?: boolean;
}

export function maxBatchPointsOf({ memoryBudget }: Job): number {
  return Math.min(MAX_BATCH_POINTS, (POINT_FRACTION * memoryBudget) / BYTES_PER_LOADED_POINT);
}

export interface SweepPlan<V extends Subview> {
  batches: CameraBatch<V>[];
  /** How many points stay on the device from one sweep to the next. */
  keptPoints: number;
}

/** Where a few views' points can stay on a device, a batch ends when they are full; otherwise it is as large as can be. */
export async function planSweeps<V extends Subview>(
  { cloud, maxBatchPoints, context }: Scene,
  method: Method<V>,
  cameraViews: CameraView[],
  consumers: ConsumerNeeds[],
): Promise<SweepPlan<V>> {
  const { job, gpu } = context;
  const { cellBytes } = method;
  const maxBytes = BATCH_FRACTION * job.memoryBudget;
  const sharedOut = (MAX_THREAD_CELLS * Math.min(cameraViews.length, THREADS)) / THREADS;
  const maxCells = Math.floor(
    gpu
      ? Math.min(Math.min(maxBytes, gpu.gpu.maxBindingBytes) / cellBytes, MAX_BATCH_CELLS)
      : Math.min((POINT_FRACTION * job.memoryBudget) / THREADS / cellBytes, sharedOut),
  );
  const views: V[] = [];
  for (const [done, cameraView] of cameraViews.entries()) {
    await job.advance('Planning views', done / cameraViews.length);
    for (const view of method.viewsOf(cameraView, maxCells)) views.push(view);
  }

  const pointsOf = (chunks: number[]): number => chunks.reduce((sum, index) => sum + cloud.chunks[index].count, 0);
  const bytesFor = (camera: number): number =>
    consumers.reduce((sum, consumer) => sum + (consumer.bytesFor?.(camera) ?? 0), 0);
  const limits = { maxViews: MAX_BATCH_VIEWS.device, maxCells, maxBytes, bytesFor, maxPoints: Infinity, pointsOf };
  const wantsFewBatches = consumers.some((consumer) => consumer.wantsFewBatches);
  if (!gpu) {
    const maxViews = wantsFewBatches ? MAX_BATCH_VIEWS.device : MAX_BATCH_VIEWS.threads;
    const bytesOf = ({ chunks }: Subview): number => BYTES_PER_POINT_VIEW * pointsOf(chunks);
    return { batches: cameraBatchesOf(views, { ...limits, maxViews, maxCells: Infinity, bytesOf }), keptPoints: 0 };
  }
  const largest = views.reduce((most, { chunks }) => Math.max(most, pointsOf(chunks)), 0);
  const spareBytes =
    Math.min(POINT_FRACTION * job.memoryBudget, gpu.gpu.maxBindingBytes) - BYTES_PER_LOADED_POINT * maxBatchPoints;
  const affordable = Math.min(KEPT_VIEWS.most * largest, spareBytes / BYTES_PER_KEPT_POINT);
  const keeps = affordable >= KEPT_VIEWS.least * largest && !wantsFewBatches;
  const bytesOf = ({ cells }: Subview): number => cellBytes * cells;
  const batches = cameraBatchesOf(views, { ...limits, bytesOf, maxPoints: keeps ? affordable : Infinity });
  return { batches, keptPoints: keeps ? spareBytes / BYTES_PER_KEPT_POINT : 0 };
}
