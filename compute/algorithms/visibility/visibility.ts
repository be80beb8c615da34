import { rounded } from '../../core/wording.ts';
import { type Bounds, diagonalOf } from '../../geometry/bounds.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { length, vec3 } from '../../geometry/vector.ts';
import type { ComputeContext } from '../context.ts';
import { Blocks, chunkBoxesOf } from './blocks.ts';
import { type CameraView, planCameraViews, type Subview } from './camera-views.ts';
import { sweepOnDevice } from './device-sweep.ts';
import type { Heartbeat, Method, Scene, TestedBatch } from './method.ts';
import { NearestMethod } from './nearest/nearest.ts';
import { maskWordsOf } from './point-batches.ts';
import { MeshOccluder } from './surface/mesh-occluder.ts';
import { SurfaceMethod } from './surface/surface.ts';
import { CloudSurfels } from './surfels/cloud-surfels.ts';
import { type PointSurface, surfaceOfSurfels } from './surfels/surfel.ts';
import { type ConsumerNeeds, maxBatchPointsOf, planSweeps } from './sweep-plan.ts';
import { sweepOnThreads } from './thread-sweep.ts';

/** A bit for each point of a chunk, set if one camera sees it. A camera may have several, with no bit in common. */
export interface VisibilityMask {
  cameraView: CameraView;
  mask: Uint32Array;
  /** Only if a consumer `wantsSurface`: two more masks, of the low and the high bit that `clearanceOf` reads. */
  clearances?: [Uint32Array, Uint32Array];
}

/** How far a seen point lies from any depth edge in a photo: 0 beside one, then 1/3, 2/3, and 1 when well clear. */
export function clearanceOf({ clearances }: Pick<VisibilityMask, 'clearances'>, point: number): number {
  if (!clearances) return 1;
  return (((clearances[0][point >> 5] >>> point) & 1) + 2 * ((clearances[1][point >> 5] >>> point) & 1)) / 3;
}

/** One chunk's points, and which of them each camera of a batch sees. The surface is there if a consumer wants it. */
export interface SeenChunk extends Partial<PointSurface> {
  chunk: Chunk;
  positions: Float32Array;
  /** At most 255. */
  visibilities: VisibilityMask[];
}

type ChunkPoints = Omit<SeenChunk, 'chunk' | 'visibilities'>;

export interface ChunkAnswers extends Pick<SeenChunk, 'chunk' | 'visibilities'> {
  /** Reads the chunk's points. The arrays are valid until the next call. */
  withPoints(): Promise<SeenChunk>;
}

/** Takes the answers, a camera batch at a time. A chunk comes once for each camera batch that sees any of it. */
export interface Consumer extends ConsumerNeeds {
  /** Called before each camera batch. A camera that is missing from `cameras` will not come again. */
  begin?(cameras: number[], upcoming: number[], advance: Heartbeat): Promise<void>;
  see(answers: ChunkAnswers): Promise<void>;
}

export interface VisibilityOptions {
  /** Only the nearest point of each pixel is seen. */
  isNearest?: boolean;
  /** What hides the points, in place of the surface that they lie on. */
  occluder?: MeshData;
}

export interface Visibility {
  /** The cloud, with any surfels that were fitted to it. A result that is built on this need not fit them again. */
  cloud: CloudData;
  /** How many point-views were left to project after culling. */
  projected: number;
}

/**
 * Finds which cameras see each point, by a z-buffer for each camera (López and others), into which the cloud's surfels
 * or the occluder's triangles are drawn. The cost is linear in the point-views that are left after culling.
 */
export async function findVisibility(
  context: ComputeContext,
  cloud: CloudData,
  cameras: CameraData,
  consumers: Consumer[],
  { isNearest, occluder }: VisibilityOptions = {},
): Promise<Visibility> {
  const { job, clock } = context;
  const boxes = chunkBoxesOf(cloud);
  const blocks = await Blocks.of(job.store, cloud);
  const scene = { context, cloud, blocks, boxes, maxBatchPoints: maxBatchPointsOf(job) };
  const cameraViews = await clock.time('plan', () => planCameraViews(job, cameras, boxes));
  if (isNearest) return { cloud, projected: await sweepAll(scene, new NearestMethod(scene), cameraViews, consumers) };

  const wanted = new Set<number>();
  for (const cameraView of cameraViews) for (const chunk of cameraView.chunks) wanted.add(chunk);
  const chunks = [...wanted].sort((a, b) => a - b);
  const wantsSurface = consumers.some((consumer) => consumer.wantsSurface);
  const fitSurfels = (): Promise<CloudSurfels> => clock.time('fit', () => CloudSurfels.of(job, cloud, chunks));
  const mesh = occluder && (await clock.time('fit', () => MeshOccluder.of(job, occluder, cloud, blocks, chunks)));
  const hiding = mesh ?? (await fitSurfels());
  const surfels =
    hiding.kind === 'surfels' ? hiding : wantsSurface && !hiding.holdsPoints ? await fitSurfels() : undefined;
  const method = new SurfaceMethod(mesh ? scene : { ...scene, boxes: hiding.boxes }, hiding, wantsSurface);
  const projected = await sweepAll(scene, method, cameraViews, consumers, wantsSurface ? surfels : undefined);
  if (mesh) await job.store.remove(mesh.blob);
  return { cloud: surfels?.cloud ?? cloud, projected };
}

async function sweepAll<V extends Subview>(
  scene: Scene,
  method: Method<V>,
  cameraViews: CameraView[],
  consumers: Consumer[],
  surfels?: CloudSurfels,
): Promise<number> {
  const { job, clock, gpu } = scene.context;
  const { batches, keptPoints } = await clock.time('plan', () => planSweeps(scene, method, cameraViews, consumers));
  const memory = [0, 1, 2].map(() => new Reusable(Float32Array));
  const readPoints = async (index: number): Promise<ChunkPoints> => {
    const { first, count } = scene.cloud.chunks[index];
    const positions = memory[0].take(3 * count);
    await job.store.read(scene.cloud.positions.blob, 12 * first, positions);
    if (!surfels) return { positions };
    const surface = { normals: memory[1].take(3 * count), onSurface: memory[2].take(3 * count) };
    surfaceOfSurfels(positions, await surfels.read(index), surface);
    return { positions, ...surface };
  };
  const camerasOf = (batch: number): number[] => [
    ...new Set(batches[batch]?.views.map(({ cameraView }) => cameraView.index)),
  ];

  const heartbeat = (): Promise<void> => job.advance(job.progress.stage, job.progress.fraction);
  let [projected, begun] = [0, 0];
  const beginUpTo = async (batch: number): Promise<void> => {
    for (; begun <= batch; begun++)
      for (const consumer of consumers) await consumer.begin?.(camerasOf(begun), camerasOf(begun + 1), heartbeat);
  };
  const report = async (tested: TestedBatch<V>): Promise<void> => {
    await beginUpTo(tested.batch);
    projected += tested.pointBatch.work;
    const masks = await tested.masks();
    await clock.time('store', async () => {
      for (const seen of answersOf(tested, masks, readPoints)) {
        for (const consumer of consumers) await consumer.see(seen);
        await heartbeat();
      }
    });
  };
  // Each point batch is reported while the device or the other threads work on the next.
  const sweep = gpu ? sweepOnDevice(scene, gpu, method, batches, keptPoints) : sweepOnThreads(scene, method, batches);
  let waiting: TestedBatch<V> | undefined;
  for await (const tested of sweep) {
    if (waiting) await report(waiting);
    waiting = tested;
  }
  if (waiting) await report(waiting);
  await beginUpTo(batches.length);
  return projected;
}

function* answersOf(
  { pointBatch }: TestedBatch<Subview>,
  masks: Uint32Array,
  readPoints: (chunk: number) => Promise<ChunkPoints>,
): Generator<ChunkAnswers> {
  let pair = 0;
  for (const { index, chunk } of pointBatch.chunks) {
    const visibilities: VisibilityMask[] = [];
    for (; pointBatch.pairs[pair]?.index === index; pair++) {
      const { view, firstWord } = pointBatch.pairs[pair];
      const maskAt = (set: number): Uint32Array =>
        masks.subarray(set * pointBatch.maskWords + firstWord).subarray(0, maskWordsOf(chunk));
      const mask = maskAt(0);
      if (!mask.some((word) => word !== 0)) continue;
      const clearances: VisibilityMask['clearances'] =
        masks.length > pointBatch.maskWords ? [maskAt(1), maskAt(2)] : undefined;
      visibilities.push({ cameraView: view.cameraView, mask, clearances });
    }
    if (visibilities.length === 0) continue;
    yield { chunk, visibilities, withPoints: async () => ({ chunk, visibilities, ...(await readPoints(index)) }) };
  }
}

export function nothingSeenMessage(bounds: Bounds, { cameras }: CameraData): string {
  if (cameras.length === 0) return 'no camera sees the cloud, since the set has none';
  const { min, max } = bounds;
  const distance = cameras.reduce(
    (least, { centre }) =>
      Math.min(least, length(vec3((axis) => Math.max(0, min[axis] - centre[axis], centre[axis] - max[axis])))),
    Infinity,
  );
  return (
    `no camera sees the cloud, which is ${rounded(diagonalOf(bounds), 3)} across and at a distance of ` +
    `${rounded(distance, 3)} from the nearest one; their coordinate systems probably differ`
  );
}
