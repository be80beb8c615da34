import { getBlob, type StoreReader } from '../../core/store.ts';
import { rounded } from '../../core/wording.ts';
import { withAttribute } from '../../geometry/attribute.ts';
import { type Bounds, centreOf, diagonalOf } from '../../geometry/bounds.ts';
import type { CameraData } from '../../geometry/camera.ts';
import { CHUNK_POINTS, type CloudData } from '../../geometry/cloud/cloud.ts';
import { length, subtract } from '../../geometry/vector.ts';
import type { ToolContext, ToolFunction } from '../declaration.ts';
import { CpuZBuffers } from './cpu.ts';
import { GpuZBuffers } from './gpu.ts';
import { type Load, LoadPlanner } from './loads.ts';
import { ViewCounts } from './view-counts.ts';
import { planBatches } from './views.ts';
import type { LoadedPoints, ZBufferPlan } from './z-buffers.ts';

const Z_BUFFER_SHARE = 0.6;
const POINT_SHARE = 0.25;
/** Position and index, three times over on their way to the device, and the count on its way back. */
const BYTES_PER_LOADED_POINT = 60;
const MAX_LOAD_POINTS = 2 ** 20;

/** Each batch of views sweeps the cloud twice: once to draw its z-buffers, and once to test each point against them. */
export const countViews: ToolFunction = async (context, inputs, parameters) => {
  const { job, clock, gpu } = context;
  const cloud = inputs.cloud as CloudData;
  const cameras = inputs.cameras as CameraData;
  const limits = planMemory(context, cloud, parameters.nearest === true);
  const batches = await clock.time('plan', () => planBatches(job, cloud.chunks, cameras, limits.maxPixels));
  const plan = { ...limits, maxPixels: batches.reduce((most, { pixels }) => Math.max(most, pixels), 0) };
  const planner = new LoadPlanner(
    cloud.chunks,
    await getBlob(job.store, cloud.blockBounds, Float32Array),
    plan.maxPoints,
  );
  const zBuffers = gpu ? new GpuZBuffers(gpu, plan) : new CpuZBuffers(plan);
  const counts = await ViewCounts.create(job.store, cloud.pointCount);
  const room = {
    positions: new Float32Array(3 * plan.maxPoints),
    sourceIndices: new Uint32Array(plan.nearest ? plan.maxPoints : 0),
  };
  let projected = 0;

  for (const [index, batch] of batches.entries()) {
    const sweep = async (
      number: number,
      visit: (load: Load, advance: () => Promise<void>) => Promise<void>,
    ): Promise<void> => {
      for (const [load, share] of planner.loadsOf(batch)) {
        const isStillLoaded = number === 1 && share === 1 && load.pointCount === loadedPoints;
        if (!isStillLoaded)
          zBuffers.take(load, await clock.time('load', () => readPoints(job.store, cloud, load, room)));
        await visit(load, () => job.advance('Projecting', (index + (number + share) / 2) / batches.length));
      }
    };
    let loadedPoints = 0;
    zBuffers.clear(batch.pixels);
    await sweep(0, async (load, advance) => {
      await clock.time('draw', () => zBuffers.draw(advance));
      loadedPoints += load.pointCount;
      projected += load.work;
    });
    await sweep(1, async (load, advance) => {
      const seenBy = await clock.time('count', () => zBuffers.count(advance));
      await clock.time('store', () => counts.add(load.chunks, seenBy));
    });
  }

  if (counts.seen === 0 && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));
  return {
    data: { ...cloud, attributes: withAttribute(cloud.attributes, counts.toAttribute()) },
    facts: { seen: counts.seen, cameras: cameras.cameras.length, pointViews: counts.total, projected },
  };
};

function planMemory({ job, gpu }: ToolContext, cloud: CloudData, nearest: boolean): ZBufferPlan {
  const pixelsInBudget = (Z_BUFFER_SHARE * job.memoryBudget) / (nearest ? 8 : 4);
  const pointsInBudget = Math.floor((POINT_SHARE * job.memoryBudget) / BYTES_PER_LOADED_POINT);
  return {
    nearest,
    maxPixels: Math.floor(Math.min(pixelsInBudget, (gpu?.gpu.maxBindingBytes ?? 2 ** 30) / 4)),
    maxPoints: Math.min(cloud.pointCount, MAX_LOAD_POINTS, Math.max(CHUNK_POINTS, pointsInBudget)),
  };
}

async function readPoints(store: StoreReader, cloud: CloudData, load: Load, room: LoadedPoints): Promise<LoadedPoints> {
  const { positions, sourceIndices } = room;
  let at = 0;
  for (const { first, count } of load.chunks) {
    await store.read(cloud.positions.blob, 12 * first, positions.subarray(3 * at, 3 * (at + count)));
    if (sourceIndices.length > 0)
      await store.read(cloud.sourceIndices.blob, 4 * first, sourceIndices.subarray(at, at + count));
    at += count;
  }
  return { positions: positions.subarray(0, 3 * at), sourceIndices: sourceIndices.subarray(0, at) };
}

function nothingSeenMessage(bounds: Bounds, { cameras }: CameraData): string {
  const distance = cameras.reduce(
    (least, { centre }) => Math.min(least, length(subtract(centre, centreOf(bounds)))),
    Infinity,
  );
  return (
    `no camera sees the cloud, which is ${rounded(diagonalOf(bounds), 3)} across and ${rounded(distance, 3)} from the nearest one; ` +
    'check that they share a coordinate system'
  );
}
