import { rounded } from '../../core/wording.ts';
import { type Bounds, diagonalOf } from '../../geometry/bounds.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { length, vec3 } from '../../geometry/vector.ts';
import type { ComputeContext } from '../context.ts';
import { Blocks } from './blocks.ts';
import { type CameraView, planCameraViews, type Subview } from './camera-views.ts';
import type { Advance, Method, Scene, TestedBatch } from './method.ts';
import { NearestMethod } from './nearest/nearest.ts';
import { CloudPatches } from './patches/cloud-patches.ts';
import { PATCH, PATCH_WORDS } from './patches/patch.ts';
import { maskWordsOf } from './point-batches.ts';
import { SurfaceMethod } from './surface/surface.ts';
import { type ConsumerNeeds, maxBatchPointsOf, planSweeps } from './sweep-plan.ts';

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

/** The surface that a chunk's points lie on. Each array has x, y, z for every point. */
export interface PointSurface {
  /** Of unit length and either sign. Zeros where a point lies on no surface, or exactly on an occluding mesh. */
  normals: Float32Array;
  /** The positions with their noise taken off: each is moved along its normal on to the surface. */
  onSurface: Float32Array;
}

/** One chunk's points, and which of them each camera of a batch sees. The surface is there if a consumer wants it. */
export interface SeenChunk extends Partial<PointSurface> {
  chunk: Chunk;
  positions: Float32Array;
  /** At most 255. */
  visibilities: VisibilityMask[];
}

export interface ChunkAnswers extends Pick<SeenChunk, 'chunk' | 'visibilities'> {
  /** Reads the chunk's points. The arrays are valid until the next call. */
  withPoints(): Promise<SeenChunk>;
}

/** Takes the answers, a camera batch at a time. A chunk comes once for each camera batch that sees any of it. */
export interface Consumer extends ConsumerNeeds {
  /** Called before each camera batch. A camera that is missing from `cameras` will not come again. */
  begin?(cameras: number[], upcoming: number[], advance: Advance): Promise<void>;
  see(answers: ChunkAnswers): Promise<void>;
}

export interface VisibilityOptions {
  /** Only the nearest point of each pixel is seen. */
  isNearest?: boolean;
  /** What hides the points, in place of the surface that they lie on. */
  occluder?: MeshData | CloudData;
}

export interface Visibility {
  /** The cloud, with any surfels that were fitted to it. A result that is built on this need not fit them again. */
  cloud: CloudData;
  /** How many point-views were left to project after culling. */
  projected: number;
}

/** Finds which cameras see each point. */
export async function findVisibility(
  context: ComputeContext,
  cloud: CloudData,
  cameras: CameraData,
  consumers: Consumer[],
  { isNearest }: VisibilityOptions = {},
): Promise<Visibility> {
  const { job, clock } = context;
  const boxes = Float64Array.from(cloud.chunks.flatMap(({ min, max }) => [...min, ...max]));
  const blocks = await Blocks.of(job.store, cloud);
  const scene = { context, cloud, blocks, boxes, maxBatchPoints: maxBatchPointsOf(job) };
  const cameraViews = await clock.time('plan', () => planCameraViews(job, cameras, boxes));
  if (isNearest) return { cloud, projected: await sweepAll(scene, new NearestMethod(scene), cameraViews, consumers) };

  const wanted = new Set<number>();
  for (const cameraView of cameraViews) for (const chunk of cameraView.chunks) wanted.add(chunk);
  const inOrder = [...wanted].sort((a, b) => a - b);
  const patches = await clock.time('fit', () => CloudPatches.fit(job, cloud, blocks, inOrder, boxes));
  const projected = await sweepAll(scene, new SurfaceMethod(scene, patches), cameraViews, consumers);
  await patches.remove();
  return { cloud, projected };
}

async function sweepAll<V extends Subview>(
  scene: Scene,
  method: Method<V>,
  cameraViews: CameraView[],
  consumers: Consumer[],
): Promise<number> {
  const { job, clock } = scene.context;
  const { batches, room } = await clock.time('plan', () => planSweeps(scene, method, cameraViews, consumers));
  const positionRoom = new Reusable(Float32Array);
  const readPositions = async ({ first, count }: Chunk): Promise<Float32Array> => {
    const positions = positionRoom.take(3 * count);
    await job.store.read(scene.cloud.positions.blob, 12 * first, positions);
    return positions;
  };
  const camerasOf = (batch: number): number[] => [
    ...new Set(batches[batch]?.views.map(({ cameraView }) => cameraView.index)),
  ];

  let projected = 0;
  for (const [index, batch] of batches.entries()) {
    const advance = (fraction: number): Promise<void> => job.advance('Projecting', (index + fraction) / batches.length);
    for (const consumer of consumers) await consumer.begin?.(camerasOf(index), camerasOf(index + 1), () => advance(0));
    const report = async (tested: TestedBatch<V>): Promise<void> => {
      projected += tested.pointBatch.work;
      const masks = await clock.time('test', tested.masks);
      await clock.time('store', async () => {
        for (const seen of answersOf(tested, masks, readPositions)) {
          for (const consumer of consumers) await consumer.see(seen);
          await advance((1 + tested.pointBatch.fraction) / 2);
        }
      });
    };
    // Each point batch is reported while the device works on the next.
    let waiting: TestedBatch<V> | undefined;
    for await (const tested of method.sweep(batch, room, advance)) {
      if (waiting) await report(waiting);
      waiting = tested;
    }
    if (waiting) await report(waiting);
  }
  for (const consumer of consumers) await consumer.begin?.([], [], () => job.advance('Projecting', 1));
  return projected;
}

function* answersOf(
  { pointBatch, patchesOf }: TestedBatch<Subview>,
  masks: Uint32Array,
  readPositions: (chunk: Chunk) => Promise<Float32Array>,
): Generator<ChunkAnswers> {
  let pair = 0;
  for (const loaded of pointBatch.chunks) {
    const { index, chunk } = loaded;
    const visibilities: VisibilityMask[] = [];
    for (; pointBatch.pairs[pair]?.index === index; pair++) {
      const { view, firstWord } = pointBatch.pairs[pair];
      const mask = masks.subarray(firstWord, firstWord + maskWordsOf(chunk));
      if (mask.some((word) => word !== 0)) visibilities.push({ cameraView: view.cameraView, mask });
    }
    if (visibilities.length === 0) continue;
    const withPoints = async (): Promise<SeenChunk> => {
      const positions = await readPositions(chunk);
      if (!patchesOf) return { chunk, visibilities, positions };
      const { patches, patchOf } = await patchesOf(loaded);
      const [normals, onSurface] = [new Float32Array(positions.length), positions.slice()];
      for (let point = 0; point < chunk.count; point++) {
        const at = PATCH_WORDS * patchOf[point];
        let height = -patches[at + PATCH.offset];
        for (let c = 0; c < 3; c++) height += patches[at + c] * positions[3 * point + c];
        for (let c = 0; c < 3; c++) {
          normals[3 * point + c] = patches[at + c];
          onSurface[3 * point + c] -= height * patches[at + c];
        }
      }
      return { chunk, visibilities, positions, normals, onSurface };
    };
    yield { chunk, visibilities, withPoints };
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
