// Shares the budget between the z-buffers of a batch of cameras and the points that they see.
import type { Job } from '../../core/job.ts';
import { type CameraBatch, type CameraView, cameraBatchesOf, type Subview } from './camera-views.ts';
import { type Method, type Scene, type SweepMemory, storedColumn } from './method.ts';
import { ResidentPoints } from './resident-points.ts';

const BATCH_FRACTION = 0.6;
const POINT_FRACTION = 0.25;
/** Its position and its index or surfel. */
const BYTES_PER_KEPT_POINT = 16;
/** The same, several times over on its way to the device. */
const BYTES_PER_LOADED_POINT = 80;
const MAX_BATCH_POINTS = 2 ** 19;
/** Larger batches save little reading, and cost the time that fresh memory takes. */
const MAX_BATCH_CELLS = 2 ** 25;
/** How many times the points of the largest view are kept. Fewer than the least would seldom be used again. */
const KEPT_VIEWS = { least: 1.3, most: 2.2 };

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

/** Where a few views' points can stay loaded, a batch ends when they are full; otherwise it is as large as can be. */
export async function planSweeps<V extends Subview>(
  scene: Scene,
  method: Method<V>,
  cameraViews: CameraView[],
  consumers: ConsumerNeeds[],
): Promise<{ batches: CameraBatch<V>[]; room: SweepMemory }> {
  const { cloud, maxBatchPoints, context } = scene;
  const { job, gpu } = context;
  const { cellBytes } = method;
  const binding = gpu?.gpu.maxBindingBytes ?? Infinity;
  const maxBytes = BATCH_FRACTION * job.memoryBudget;
  const maxCells = Math.floor(Math.min(Math.min(maxBytes, binding) / cellBytes, MAX_BATCH_CELLS));
  const views: V[] = [];
  for (const [done, cameraView] of cameraViews.entries()) {
    await job.advance('Planning views', done / cameraViews.length);
    for (const view of method.viewsOf(cameraView, maxCells)) views.push(view);
  }

  const pointsOf = (chunks: number[]): number => chunks.reduce((sum, index) => sum + cloud.chunks[index].count, 0);
  const largest = views.reduce((most, { chunks }) => Math.max(most, pointsOf(chunks)), 0);
  const spareBytes = Math.min(POINT_FRACTION * job.memoryBudget, binding) - BYTES_PER_LOADED_POINT * maxBatchPoints;
  const affordable = Math.min(KEPT_VIEWS.most * largest, spareBytes / BYTES_PER_KEPT_POINT);
  const keeps = affordable >= KEPT_VIEWS.least * largest && !consumers.some(({ wantsFewBatches }) => wantsFewBatches);
  const bytesFor = (camera: number): number =>
    consumers.reduce((sum, consumer) => sum + (consumer.bytesFor?.(camera) ?? 0), 0);
  const maxPoints = keeps ? affordable : Infinity;
  const batches = cameraBatchesOf(views, { maxCells, maxBytes, cellBytes, bytesFor, maxPoints, pointsOf });
  const columns = [storedColumn(scene, 'positions', 12), ...method.columns];
  const points = new ResidentPoints(gpu, cloud.chunks, columns, keeps ? affordable : 0, maxBatchPoints);
  return { batches, room: { maxCells: batches.reduce((most, { cells }) => Math.max(most, cells), 0), points } };
}
