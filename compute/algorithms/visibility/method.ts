import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { ComputeContext } from '../context.ts';
import type { Blocks } from './blocks.ts';
import type { CameraBatch, CameraView, Subview } from './camera-views.ts';
import type { PointBatch } from './point-batches.ts';
import type { PointColumn, ResidentPoints } from './resident-points.ts';

export const PROJECTING = 'Projecting';

export type Heartbeat = () => Promise<void>;

/** Waits for a point batch's masks, which the device may still be finding. */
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
  pointBatch: PointBatch<V>;
  masks: PendingMasks;
}

/** What is set aside once, for all the batches. */
export interface SweepMemory {
  maxCells: number;
  points: ResidentPoints;
}

export interface Method<V extends Subview> {
  readonly cellBytes: number;
  /** What it needs of each point, besides its position. */
  readonly columns: PointColumn[];
  viewsOf(cameraView: CameraView, maxCells: number): V[];
  /** Each batch sweeps the cloud twice: to draw its z-buffers, and to test the points against them. */
  sweep(
    batch: CameraBatch<V>,
    room: SweepMemory,
    progressAt: (fraction: number) => number,
  ): AsyncGenerator<TestedBatch<V>>;
}

export function storedColumn(
  { context, cloud }: Scene,
  name: 'positions' | 'sourceIndices',
  pointBytes: number,
): PointColumn {
  const read: PointColumn['read'] = (chunk, into) =>
    context.job.store.read(cloud[name].blob, pointBytes * cloud.chunks[chunk].first, into);
  return { name, pointBytes, read };
}
