import type { Job } from '../../core/job.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter } from '../../core/store.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import type { Records } from '../../geometry/records.ts';
import { scatter } from '../../geometry/reorder.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import type { LasGrid } from '../las/header.ts';

const CELLS = 128;
const LEAF_POINTS = 100_000;
const MAX_NODE_BYTES = 128 * MEGABYTE;
const BATCH_BYTES = 2 * MEGABYTE;
/** A point goes to one of a node's eight children, or stays. */
const STAYS = 8;

/** A node's depth, and its place among the cubes of that depth. */
export type NodeKey = [depth: number, x: number, y: number, z: number];

export interface OctreeNode {
  key: NodeKey;
  records: BlobRef;
}

/**
 * Sorts LAS records into an octree in which each node holds an even sample of its cube: the first point in each cell
 * of a grid. The rest are streamed to its children through the store, so it costs a pass for each level, and the
 * memory of one batch. Every node keeps the points' order, which is what compresses well.
 */
export class Octree {
  readonly corner: Vec3;
  readonly side: number;
  /** Along each side of a node. Fewer where records are so long that a full node would not fit in memory. */
  readonly cells: number;
  /** Cells of this depth are finer than the coordinates' steps, and can part no more points. */
  private readonly lastDepth: number;
  private readonly taken: Uint8Array;
  private placedBytes = 0;
  private readonly batch = new Reusable(Uint8Array);
  private readonly sorted = new Reusable(Uint8Array);
  private readonly places = new Reusable(Uint32Array);

  constructor(
    private readonly job: Job,
    { min, max }: Bounds,
    private readonly grid: LasGrid,
    private readonly stride: number,
    private readonly totalBytes: number,
  ) {
    const steps = grid.scale.map(Math.abs);
    this.corner = min;
    this.side = Math.max(...vec3((axis) => max[axis] - min[axis])) + Math.min(...steps);
    this.cells = Math.min(CELLS, 2 ** Math.floor(Math.log2(MAX_NODE_BYTES / stride) / 3));
    this.lastDepth = Math.min(30, Math.ceil(Math.log2(this.side / this.cells / Math.min(...steps))));
    this.taken = new Uint8Array(this.cells ** 3);
  }

  /** Yields each node before its children. Its blob is the caller's to remove. */
  async *nodes(batches: AsyncIterable<Records>, key: NodeKey = [0, 0, 0, 0]): AsyncGenerator<OctreeNode> {
    const parts = await this.split(batches, key);
    const own = parts[STAYS];
    if (own) yield this.placed(key, own.ref);
    const [depth, x, y, z] = key;
    for (let octant = 0; octant < STAYS; octant++) {
      const records = parts[octant]?.ref;
      if (!records) continue;
      const child: NodeKey = [depth + 1, 2 * x + (octant & 1), 2 * y + ((octant >> 1) & 1), 2 * z + (octant >> 2)];
      const isSmall = records.bytes <= Math.min(LEAF_POINTS * this.stride, MAX_NODE_BYTES);
      if (isSmall || depth >= this.lastDepth) yield this.placed(child, records);
      else yield* this.nodes(this.drain(records), child);
    }
  }

  private async placed(key: NodeKey, records: BlobRef): Promise<OctreeNode> {
    this.placedBytes += records.bytes;
    await this.advance();
    return { key, records };
  }

  private advance(): Promise<void> {
    return this.job.advance('Building the octree', this.placedBytes / this.totalBytes);
  }

  private async *drain({ blob, bytes: size }: BlobRef): AsyncGenerator<Records> {
    const { store } = this.job;
    const step = this.stride * Math.ceil(BATCH_BYTES / this.stride);
    for (let at = 0; at < size; at += step) {
      const bytes = this.batch.take(Math.min(step, size - at));
      await store.read(blob, at, bytes);
      yield { bytes, count: bytes.length / this.stride };
      await this.advance();
    }
    await store.remove(blob);
  }

  private async split(batches: AsyncIterable<Records>, key: NodeKey): Promise<(BlobWriter | undefined)[]> {
    const { stride } = this;
    const parts: (BlobWriter | undefined)[] = [];
    this.taken.fill(0);
    for await (const records of batches) {
      const places = this.places.take(records.count);
      this.route(records, key, places);
      const ends = toPlaces(places);
      const sorted = this.sorted.take(records.bytes.length);
      scatter(records.bytes, stride, places, sorted);
      for (let part = 0, start = 0; part <= STAYS; start = ends[part++]) {
        if (ends[part] === start) continue;
        const writer = parts[part] ?? (await BlobWriter.create(this.job.store));
        parts[part] = writer;
        await writer.append(sorted.subarray(start * stride, ends[part] * stride));
      }
    }
    return parts;
  }

  private route({ bytes, count }: Records, [depth, ...place]: NodeKey, destinations: Uint32Array): void {
    const { cells, taken, stride, grid } = this;
    const view = dataViewOf(bytes);
    const cellsPerUnit = (cells * 2 ** depth) / this.side;
    const [gainX, gainY, gainZ] = vec3((axis) => grid.scale[axis] * cellsPerUnit);
    const [shiftX, shiftY, shiftZ] = vec3(
      (axis) => (grid.offset[axis] - this.corner[axis]) * cellsPerUnit - place[axis] * cells,
    );
    const [last, half] = [cells - 1, cells >> 1];
    for (let i = 0, at = 0; i < count; i++, at += stride) {
      const x = Math.max(0, Math.min(last, (view.getInt32(at, true) * gainX + shiftX) | 0));
      const y = Math.max(0, Math.min(last, (view.getInt32(at + 4, true) * gainY + shiftY) | 0));
      const z = Math.max(0, Math.min(last, (view.getInt32(at + 8, true) * gainZ + shiftZ) | 0));
      const cell = (z * cells + y) * cells + x;
      destinations[i] = taken[cell] ? +(x >= half) + 2 * +(y >= half) + 4 * +(z >= half) : STAYS;
      taken[cell] = 1;
    }
  }
}

/** Replaces each destination by its place in a stable sort, and returns where each destination's run ends. */
function toPlaces(destinations: Uint32Array): Uint32Array {
  const next = new Uint32Array(STAYS + 2);
  for (let i = 0; i < destinations.length; i++) next[destinations[i] + 1]++;
  for (let part = 1; part < next.length; part++) next[part] += next[part - 1];
  for (let i = 0; i < destinations.length; i++) destinations[i] = next[destinations[i]]++;
  return next;
}
