import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import type { Gpu } from '../../gpu/device.ts';
import type { ComputeContext } from '../context.ts';
import type { Blocks } from './blocks.ts';
import type { CameraView, Subview } from './camera-views.ts';
import type { GpuPointBatch } from './gpu-point-batch.ts';
import type { ChunkInView, PointBatch, TaskSource } from './point-batches.ts';
import type { PointColumn, StoredAt } from './resident-points.ts';

export const PROJECTING = 'Projecting';

export type Heartbeat = () => Promise<void>;

/** Waits for a point batch's masks, which the device or the threads may still be finding. */
export type PendingMasks = () => Promise<Uint32Array>;

/** What a method of deciding visibility works on. */
export interface Scene {
  context: ComputeContext;
  cloud: CloudData;
  blocks: Blocks;
  /** Min x, y, z and max x, y, z of every chunk. */
  boxes: Float64Array;
  maxBatchPoints: number;
}

/** A point batch's answers. The arrays are valid until the point batch after the next is asked for. */
export interface TestedBatch<V extends Subview> {
  /** The index of its batch of cameras. */
  batch: number;
  pointBatch: PointBatch<V>;
  masks: PendingMasks;
}

/** The drawing or the testing of a batch of views, on either back end. */
export interface PassPlan<V extends Subview> {
  /** Each names the ones of `chunks` that it may see. */
  views: V[];
  chunks: Chunk[];
  tasksOf: TaskSource<V>;
  /** What it reads of each point. */
  columns: PointColumn[];
  /** A chunk's surfels or triangles, if it reads them. */
  elementsOf?(chunk: number): StoredAt & { count: number; bytes: number };
  packProjections(pairs: ChunkInView<V>[]): Uint8Array;
  /** The function of the method's SIMD module that does a task. */
  kernel: string;
}

/** These work on the point batch that is loaded, and on the buffer `cells`. */
export interface MethodKernels {
  draw(advance: Heartbeat): Promise<void>;
  test(maskWords: number, advance: Heartbeat): Promise<PendingMasks>;
}

/** Each view draws a z-buffer, and then tests the points against it. */
export interface Method<V extends Subview> {
  readonly cellBytes: number;
  /** The points' positions, then any other column that it needs. */
  readonly columns: PointColumn[];
  /** With clearances, two more sets of masks follow the first. */
  readonly maskSets: 1 | 3;
  readonly module: 'nearest' | 'surface';
  viewsOf(cameraView: CameraView, maxCells: number): V[];
  passesOf(views: V[]): Record<'drawing' | 'testing', PassPlan<V>>;
  kernelsOn(gpu: Gpu, loaded: GpuPointBatch): MethodKernels;
}

export function storedColumn({ cloud }: Scene, name: 'positions' | 'sourceIndices', pointBytes: number): PointColumn {
  const { blob } = cloud[name];
  return { name, pointBytes, storedAt: (chunk) => ({ blob, offset: pointBytes * cloud.chunks[chunk].first }) };
}
