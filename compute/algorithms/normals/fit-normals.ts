import type { Job } from '../../core/job.ts';
import { BlobWriter } from '../../core/store.ts';
import { type Attribute, NORMAL, RangeTracker } from '../../geometry/attribute.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { sequence } from '../../geometry/records.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { ChunkTrees } from './chunk-trees.ts';
import { Neighbourhoods } from './neighbourhoods.ts';
import { fitShape } from './shape.ts';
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
 * face goes up, or with its wall. Time is O(n log n), in the memory of a few chunks.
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
  const searches = searchesOf(trees, neighbours);
  const [writer, labels] = [await BlobWriter.create(store), await store.create()];
  const walls = new Walls(store, cloud, upAxis, writer.ref.blob, labels);
  const plane = new PlaneFit();
  const [normal, direction] = [plane.normal, new Float64Array(3)];
  let undetermined = 0;
  for (const chunk of cloud.chunks) {
    const normals = new Float32Array(3 * chunk.count);
    const hasPlane = new Uint8Array(chunk.count);
    const facing = await facingIn(chunk);
    const { points, order } = await trees.treeOf(chunk);
    const isOnLine = await probeForLines(chunk, neighbours >= LEAST_TO_JUDGE ? searches[1] : undefined);
    let places = sequence(chunk.count);
    for (const search of searches) {
      const narrow: number[] = [];
      await search.visit(chunk, places, (place, offsets, members) => {
        const index = order[place];
        let shape = fitShape(plane, offsets, members.length);
        if (shape === 'plane' && search === searches[0] && isOnLine[Math.floor(place / PROBE_STEP)]) shape = 'line';
        if (shape === 'none' || (shape === 'line' && members.length >= LEAST_TO_JUDGE)) narrow.push(place);
        // The nearest plane stands until a broad one is found.
        if (shape !== 'plane' && hasPlane[index]) return;
        const isGiven = facing(index, points, 3 * place, direction);
        if (!isGiven) for (let c = 0; c < 3; c++) direction[c] = c === upAxis ? 1 : 0;
        if (shape === 'none')
          for (let c = 0; c < 3; c++) normal[c] = direction[c] / Math.hypot(direction[0], direction[1], direction[2]);
        else hasPlane[index] = 1;
        const sign = normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2] < 0 ? -1 : 1;
        for (let c = 0; c < 3; c++) normals[3 * index + c] = sign * normal[c];
        if (!isGiven) walls.note(index, Math.abs(normal[upAxis]), offsets, members);
      });
      places = Uint32Array.from(narrow);
      if (places.length === 0) break;
    }
    for (const place of places) undetermined += 1 - hasPlane[order[place]];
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

/** For each run of `PROBE_STEP` places in the chunk's tree, 1 if the point at either end of it lies on a line. */
async function probeForLines(chunk: Chunk, wider: Neighbourhoods | undefined): Promise<Uint8Array> {
  const isOnLine = new Uint8Array(Math.ceil(chunk.count / PROBE_STEP));
  const plane = new PlaneFit();
  const places = sequence(isOnLine.length).map((run) => run * PROBE_STEP);
  await wider?.visit(chunk, places, (place, offsets, { length }) => {
    const run = place / PROBE_STEP;
    if (fitShape(plane, offsets, length) === 'line') isOnLine.fill(1, Math.max(0, run - 1), run + 1);
  });
  return isOnLine;
}

function searchesOf(trees: ChunkTrees, neighbours: number): Neighbourhoods[] {
  const searches = [new Neighbourhoods(trees, neighbours, 1)];
  for (const { size, stride } of WIDER) {
    const available = trees.cloud.chunks.reduce((sum, { count }) => sum + Math.ceil(count / stride), 0);
    if (size * stride > neighbours) searches.push(new Neighbourhoods(trees, Math.min(size, available), stride));
    if (available <= size) break;
  }
  return searches;
}
