// The GPU path: a batch of views has its z-buffers on the device, and the cloud passes through twice.
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { GpuSession } from '../../gpu/session.ts';
import type { CameraBatch, Subview } from './camera-views.ts';
import { GpuPointBatch } from './gpu-point-batch.ts';
import { type Method, type PassPlan, PROJECTING, type Scene, type TestedBatch } from './method.ts';
import { type PointBatch, pointBatchesOf } from './point-batches.ts';
import { ResidentPoints } from './resident-points.ts';

/** It keeps `keptPoints` on the device from one sweep to the next. */
export async function* sweepOnDevice<V extends Subview>(
  { context, cloud, maxBatchPoints }: Scene,
  session: GpuSession,
  method: Method<V>,
  batches: CameraBatch<V>[],
  keptPoints: number,
): AsyncGenerator<TestedBatch<V>> {
  const { job, clock } = context;
  const points = new ResidentPoints(session, job.store, cloud.chunks, method.columns, keptPoints, maxBatchPoints);
  const loaded = new GpuPointBatch(session, points);
  const kernels = method.kernelsOn(session.gpu, loaded);
  const mostCells = batches.reduce((most, { cells }) => Math.max(most, cells), 0);
  const elementMemory = new Reusable(Uint8Array);

  const pointBatchesFor = (plan: PassPlan<V>): Iterable<PointBatch<V>> =>
    // A pass that loads no points leaves their room to the elements.
    plan.columns.length > 0
      ? pointBatchesOf(plan, maxBatchPoints, (chunk) => points.place(chunk))
      : pointBatchesOf(plan, 2 * maxBatchPoints);
  const load = async (plan: PassPlan<V>, pointBatch: PointBatch<V>, maskSets: number): Promise<void> => {
    await points.fill();
    const stored = pointBatch.chunks.flatMap(({ index }) => plan.elementsOf?.(index) ?? []);
    const elements = elementMemory.take(stored.reduce((sum, { bytes }) => sum + bytes, 0));
    let end = 0;
    for (const { blob, offset, bytes } of stored) {
      await job.store.read(blob, offset, elements.subarray(end, end + bytes));
      end += bytes;
    }
    loaded.take(pointBatch, maskSets, { projections: plan.packProjections(pointBatch.pairs), elements });
  };

  for (const [batch, { views, cells }] of batches.entries()) {
    const advanceTo = (fraction: number) => (): Promise<void> =>
      job.advance(PROJECTING, (batch + fraction) / batches.length);
    const { drawing, testing } = method.passesOf(views);
    loaded.clear('cells', method.cellBytes * cells, method.cellBytes * mostCells);
    for (const pointBatch of pointBatchesFor(drawing)) {
      await clock.time('load', () => load(drawing, pointBatch, 0));
      await clock.time('draw', () => kernels.draw(advanceTo(pointBatch.fraction / 2)));
    }
    for (const pointBatch of pointBatchesFor(testing)) {
      await clock.time('load', () => load(testing, pointBatch, method.maskSets));
      const masks = await clock.time('test', () =>
        kernels.test(pointBatch.maskWords, advanceTo((1 + pointBatch.fraction) / 2)),
      );
      yield { batch, pointBatch, masks: () => clock.time('test', masks) };
    }
  }
}
