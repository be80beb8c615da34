import { rounded } from '../../core/wording.ts';
import { type Bounds, diagonalOf } from '../../geometry/bounds.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { length, vec3 } from '../../geometry/vector.ts';
import type { ToolContext } from '../declaration.ts';
import { Blocks } from './blocks.ts';
import { maskWordsOf } from './loads.ts';
import type { Advance, Method, Scene, TestedLoad } from './method.ts';
import { NearestMethod } from './nearest/nearest.ts';
import { CloudPatches } from './patches/cloud-patches.ts';
import { PATCH_WORDS } from './patches/patch.ts';
import { SurfaceMethod } from './surface/surface.ts';
import { batchesOf, planSights, type Sight, type View } from './views.ts';

const BATCH_SHARE = 0.6;
const POINT_SHARE = 0.25;
/** Its position and its index or patch, four times over on their way to the device. */
const BYTES_PER_LOADED_POINT = 80;
const MAX_LOAD_POINTS = 2 ** 19;
/** Larger batches save little reading, and cost the time that fresh memory takes. */
const MAX_BATCH_CELLS = 2 ** 25;

/** The points of a chunk that one camera sees: a bit for each. One camera may have several, with no bit in common. */
export interface Sighting {
  sight: Sight;
  mask: Uint32Array;
}

export interface SeenChunk {
  chunk: Chunk;
  positions: Float32Array;
  /** At most 255. */
  sightings: Sighting[];
  /** In surface mode: the records that patches/patch.ts describes, and the one that each point lies on. */
  patches?: Float32Array;
  patchOf?: Uint16Array;
}

/** Takes the answers, a batch of cameras at a time. A chunk comes once for each batch that may see it. */
export interface Watcher {
  /** The memory that it holds for a camera during that camera's batches. */
  bytesFor?(camera: number): number;
  /** Before each batch. A camera that is missing from it will not come again. */
  begin?(cameras: number[], upcoming: number[], advance: Advance): Promise<void>;
  see(seen: SeenChunk): Promise<void>;
}

/** Finds which cameras see each point, and returns how many point-views were left to project after culling. */
export async function findSightings(
  context: ToolContext,
  cloud: CloudData,
  cameras: CameraData,
  isNearest: boolean,
  watchers: Watcher[],
): Promise<number> {
  const { job, clock } = context;
  const boxes = Float64Array.from(cloud.chunks.flatMap(({ min, max }) => [...min, ...max]));
  const blocks = await Blocks.of(job.store, cloud);
  const maxLoadPoints = Math.min(MAX_LOAD_POINTS, (POINT_SHARE * job.memoryBudget) / BYTES_PER_LOADED_POINT);
  const scene = { context, cloud, blocks, boxes, maxLoadPoints };
  const sights = await clock.time('plan', () => planSights(job, cameras, boxes));
  if (isNearest) return sweepAll(scene, new NearestMethod(scene), sights, watchers);

  const wanted = new Set<number>();
  for (const sight of sights) for (const chunk of sight.chunks) wanted.add(chunk);
  const inOrder = [...wanted].sort((a, b) => a - b);
  const patches = await clock.time('fit', () => CloudPatches.fit(job, cloud, blocks, inOrder, boxes));
  const projected = await sweepAll(scene, new SurfaceMethod(scene, patches), sights, watchers);
  await patches.remove();
  return projected;
}

async function sweepAll<V extends View>(
  { context: { job, clock, gpu } }: Scene,
  method: Method<V>,
  sights: Sight[],
  watchers: Watcher[],
): Promise<number> {
  const { cellBytes } = method;
  const maxBytes = BATCH_SHARE * job.memoryBudget;
  const maxCells = Math.floor(
    Math.min(maxBytes / cellBytes, MAX_BATCH_CELLS, (gpu?.gpu.maxBindingBytes ?? Infinity) / cellBytes),
  );
  const bytesFor = (camera: number): number =>
    watchers.reduce((sum, watcher) => sum + (watcher.bytesFor?.(camera) ?? 0), 0);
  const views: V[] = [];
  await clock.time('plan', async () => {
    for (const [done, sight] of sights.entries()) {
      await job.advance('Planning views', done / sights.length);
      for (const view of method.viewsOf(sight, maxCells)) views.push(view);
    }
  });
  const batches = batchesOf(views, { maxCells, maxBytes, cellBytes, bytesFor });
  const mostCells = batches.reduce((most, { cells }) => Math.max(most, cells), 0);
  const camerasOf = (batch: number): number[] => [...new Set(batches[batch]?.views.map(({ sight }) => sight.index))];

  let projected = 0;
  for (const [index, batch] of batches.entries()) {
    const advance = (share: number): Promise<void> => job.advance('Projecting', (index + share) / batches.length);
    for (const watcher of watchers) await watcher.begin?.(camerasOf(index), camerasOf(index + 1), () => advance(0));
    const report = async (tested: TestedLoad<V>): Promise<void> => {
      projected += tested.load.work;
      const masks = await clock.time('test', tested.masks);
      await clock.time('store', async () => {
        for (const seen of chunksOf(tested, masks)) {
          for (const watcher of watchers) await watcher.see(seen);
          await advance((1 + tested.load.share) / 2);
        }
      });
    };
    // Each load is reported while the device works on the next.
    let waiting: TestedLoad<V> | undefined;
    for await (const tested of method.sweep(batch, mostCells, advance)) {
      if (waiting) await report(waiting);
      waiting = tested;
    }
    if (waiting) await report(waiting);
  }
  for (const watcher of watchers) await watcher.begin?.([], [], () => job.advance('Projecting', 1));
  return projected;
}

function* chunksOf({ load, positions, patches, patchOf }: TestedLoad<View>, masks: Uint32Array): Generator<SeenChunk> {
  let pair = 0;
  for (const { index, chunk, firstPoint, firstPatch } of load.chunks) {
    const sightings: Sighting[] = [];
    for (; load.pairs[pair]?.index === index; pair++) {
      const { view, firstWord } = load.pairs[pair];
      const mask = masks.subarray(firstWord, firstWord + maskWordsOf(chunk));
      if (mask.some((word) => word !== 0)) sightings.push({ sight: view.sight, mask });
    }
    if (sightings.length === 0) continue;
    yield {
      chunk,
      positions: positions.subarray(3 * firstPoint, 3 * (firstPoint + chunk.count)),
      sightings,
      patches: patches?.subarray(PATCH_WORDS * firstPatch),
      patchOf: patchOf?.subarray(firstPoint, firstPoint + chunk.count),
    };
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
