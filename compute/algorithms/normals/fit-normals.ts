import type { Job } from '../../core/job.ts';
import { BlobWriter } from '../../core/store.ts';
import { type Attribute, NORMAL, RangeTracker } from '../../geometry/attribute.ts';
import { CHUNK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import { sequence } from '../../geometry/records.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import type { PointTree } from '../spatial/point-tree.ts';
import { type ChunkPlanes, planesFor } from './chunk-planes.ts';
import { ChunkTrees } from './chunk-trees.ts';
import { Neighbourhoods } from './neighbourhoods.ts';
import { LINE, NO_SHAPE, PLANE } from './shapes.ts';
import { Walls } from './walls.ts';

/** Wider and wider neighbourhoods, as so many points of one in every `stride`, so that each costs about the same. */
const WIDER = [
  { size: 48, stride: 1 },
  { size: 32, stride: 4 },
  { size: 32, stride: 16 },
  { size: 32, stride: 64 },
  { size: 32, stride: 256 },
];
/** Fewer points than this are often nearly in line by chance. */
const LEAST_TO_JUDGE = 8;
/** One point in this many is tried with a wider neighbourhood, for a line whose noise hides it from the nearest. */
const PROBE_STEP = 128;

/**
 * Writes the direction that the normal of a chunk's point `index`, which is at `points[at]`, should not turn away
 * from. False if there is none.
 */
export type Facing = (index: number, points: Float64Array, at: number, direction: Float64Array) => boolean;

export interface NormalOptions {
  /** From 3 to the number of points. */
  neighbours: number;
  upAxis: number;
  facingIn: (chunk: Chunk) => Promise<Facing>;
}

/**
 * Each point's normal, from the least-squares plane through its nearest neighbours (Hoppe and others, 1992). Where
 * those lie along a line, as on a lidar's ring, the neighbourhood grows until it has breadth. A normal with nothing to
 * face goes up, or with its wall. Time is O(n log n), on every core and in the memory of a few chunks.
 * `undetermined` counts the points that no neighbourhood gave a plane.
 */
export async function fitNormals(
  job: Job,
  cloud: CloudData,
  { neighbours, upAxis, facingIn }: NormalOptions,
): Promise<{ normals: Attribute; undetermined: number }> {
  const { store } = job;
  await store.needRoom(16 * cloud.pointCount);
  const trees = new ChunkTrees(job, cloud);
  const planes = planesFor(Math.min(CHUNK_POINTS, cloud.pointCount), upAxis);
  const searches = searchesOf(trees, planes, neighbours);
  const [writer, labels] = [await BlobWriter.create(store), await store.create()];
  const walls = new Walls(store, cloud, upAxis, writer.ref.blob, labels);
  const queue = sharedArray(Uint32Array, planes.shapes.length);
  let undetermined = 0;
  for (const [number, chunk] of cloud.chunks.entries()) {
    await trees.takeUp(number);
    const tree = await trees.treeOf(chunk);
    const [normals, hasPlane] = [new Float32Array(3 * chunk.count), new Uint8Array(chunk.count)];
    const result = { tree, normals, hasPlane, walls, facing: await facingIn(chunk) };
    const isOnLine = await probeForLines(chunk, planes, neighbours >= LEAST_TO_JUDGE ? searches[1] : undefined);
    queue.set(sequence(chunk.count));
    let places: Uint32Array = queue.subarray(0, chunk.count);
    for (const search of searches) {
      await search.fit(chunk, places);
      places = takePlanes(planes, places, search.size, search === searches[0] ? isOnLine : undefined, result);
      if (places.length === 0) break;
    }
    for (const place of places) undetermined += 1 - hasPlane[tree.order[place]];
    await walls.addChunk(chunk, normals);
    await writer.append(normals);
  }

  const tracker = new RangeTracker();
  for (const chunk of cloud.chunks) {
    await job.advance('Turning walls', chunk.first / cloud.pointCount);
    const normals = new Float32Array(3 * chunk.count);
    await store.read(writer.ref.blob, 12 * chunk.first, normals);
    if (await walls.settle(chunk, normals)) await store.write(writer.ref.blob, 12 * chunk.first, normals);
    tracker.add(normals);
  }
  await store.remove(labels);
  return {
    normals: { name: NORMAL, type: 'float32', components: 3, values: writer.ref, range: tracker.range },
    undetermined,
  };
}

/** The chunk in hand. Its arrays are in the cloud's order, and not its tree's. */
interface ChunkNormals {
  tree: PointTree;
  normals: Float32Array;
  hasPlane: Uint8Array;
  facing: Facing;
  walls: Walls;
}

/** Gives the planes at `places` their sides. Returns the start of `places`, with those that need wider neighbourhoods. */
function takePlanes(
  planes: ChunkPlanes,
  places: Uint32Array,
  neighbours: number,
  isOnLine: Uint8Array | undefined,
  { tree, normals, hasPlane, facing, walls }: ChunkNormals,
): Uint32Array {
  const { shapes, normals: fitted, upAxis } = planes;
  const direction = new Float64Array(3);
  let narrow = 0;
  for (let i = 0; i < places.length; i++) {
    const place = places[i];
    const [index, at] = [tree.order[place], 3 * place];
    let shape = shapes[place];
    if (shape === PLANE && isOnLine?.[Math.floor(place / PROBE_STEP)]) shape = LINE;
    if (shape === NO_SHAPE || (shape === LINE && neighbours >= LEAST_TO_JUDGE)) places[narrow++] = place;
    // The nearest plane stands until a broad one is found.
    if (shape !== PLANE && hasPlane[index]) continue;
    const isGiven = facing(index, tree.points, at, direction);
    if (!isGiven) for (let c = 0; c < 3; c++) direction[c] = c === upAxis ? 1 : 0;
    if (shape === NO_SHAPE)
      for (let c = 0; c < 3; c++) fitted[at + c] = direction[c] / Math.hypot(direction[0], direction[1], direction[2]);
    else hasPlane[index] = 1;
    const sign = fitted[at] * direction[0] + fitted[at + 1] * direction[1] + fitted[at + 2] * direction[2] < 0 ? -1 : 1;
    for (let c = 0; c < 3; c++) normals[3 * index + c] = sign * fitted[at + c];
    if (!isGiven) walls.note(index, planes, place);
  }
  return places.subarray(0, narrow);
}

/** For each run of `PROBE_STEP` places in the chunk's tree, 1 if the point at either end of it lies on a line. */
async function probeForLines(chunk: Chunk, { shapes }: ChunkPlanes, wider?: Neighbourhoods): Promise<Uint8Array> {
  const isOnLine = new Uint8Array(Math.ceil(chunk.count / PROBE_STEP));
  if (!wider) return isOnLine;
  await wider.fit(chunk, toShared(sequence(isOnLine.length).map((run) => run * PROBE_STEP)));
  for (let run = 0; run < isOnLine.length; run++)
    if (shapes[run * PROBE_STEP] === LINE) isOnLine.fill(1, Math.max(0, run - 1), run + 1);
  return isOnLine;
}

function searchesOf(trees: ChunkTrees, planes: ChunkPlanes, neighbours: number): Neighbourhoods[] {
  const searches = [new Neighbourhoods(trees, planes, neighbours, 1)];
  for (const { size, stride } of WIDER) {
    const available = trees.cloud.chunks.reduce((sum, { count }) => sum + Math.ceil(count / stride), 0);
    if (size * stride > neighbours) searches.push(new Neighbourhoods(trees, planes, Math.min(size, available), stride));
    if (available <= size) break;
  }
  return searches;
}
