import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter, type Store } from '../../core/store.ts';
import { type Attribute, COLOR, columnValues, elementBytes, formatOf, RangeTracker } from '../attribute.ts';
import { boundsOfPoints, unionOf } from '../bounds.ts';
import { gather } from '../reorder.ts';
import { BLOCK_POINTS, blockCountOf, type Chunk, type CloudData, withoutSurfels } from './cloud.ts';

/** A byte for each of a chunk's points, not zero for one that stays. True keeps them all, and false none. */
export type ChunkMask = Uint8Array | boolean;
export type MaskOfChunk = (chunk: Chunk, index: number) => ChunkMask | Promise<ChunkMask>;

/**
 * The points that the masks keep, with their attributes, exact coordinates and places in the source file, in the
 * memory of one chunk. `maskOf` is called once for each chunk, in order. The result may have no points, and is
 * `cloud` itself if every point stays.
 */
export async function keepPoints(job: Job, cloud: CloudData, maskOf: MaskOfChunk): Promise<CloudData> {
  const { store } = job;
  // The masks come first, so that the room that the result needs is known before any of it is written.
  const masks = await store.create();
  const counts: number[] = [];
  for (const [index, chunk] of cloud.chunks.entries()) {
    await job.advance('Choosing points', chunk.first / cloud.pointCount);
    const mask = await maskOf(chunk, index);
    const count = typeof mask === 'boolean' ? Number(mask) * chunk.count : keptIndices(mask).length;
    if (typeof mask !== 'boolean' && count > 0 && count < chunk.count) await store.write(masks, chunk.first, mask);
    counts.push(count);
  }
  const total = counts.reduce((sum, count) => sum + count, 0);
  const result = total === cloud.pointCount ? cloud : await copyKept(job, cloud, masks, counts, total);
  await store.remove(masks);
  return result;
}

async function copyKept(
  job: Job,
  cloud: CloudData,
  masks: string,
  counts: number[],
  total: number,
): Promise<CloudData> {
  const { store } = job;
  const attributes = [cloud.coordinates, ...cloud.attributes];
  await store.needRoom(total * attributes.reduce((bytes, attribute) => bytes + elementBytes(attribute), 16));
  const positions = await ColumnCopy.create(store, cloud.positions, 12);
  const sourceIndices = await ColumnCopy.create(store, cloud.sourceIndices, 4);
  const blockBounds = await BlobWriter.create(store);
  const columns: { copy: ColumnCopy; tracker: RangeTracker }[] = [];
  for (const attribute of attributes) {
    const copy = await ColumnCopy.create(store, attribute.values, elementBytes(attribute));
    columns.push({ copy, tracker: new RangeTracker() });
  }

  const chunks: Chunk[] = [];
  let first = 0;
  for (const [index, chunk] of cloud.chunks.entries()) {
    const count = counts[index];
    if (count === 0) continue;
    await job.advance('Copying points', first / total);
    const mask = count < chunk.count ? new Uint8Array(chunk.count) : undefined;
    if (mask) await store.read(masks, chunk.first, mask);
    const kept = mask && keptIndices(mask);
    await blockBounds.append(boundsOfBlocks(new Float32Array((await positions.add(chunk, kept)).buffer)));
    await sourceIndices.add(chunk, kept);
    for (const [at, { copy, tracker }] of columns.entries()) {
      const bytes = await copy.add(chunk, kept);
      tracker.add(asNumbers(attributes[at].type, bytes));
      if (at > 0) continue;
      const bounds = boundsOfPoints(columnValues({ ...formatOf(cloud.coordinates), bytes }));
      chunks.push({ ...chunk, first, count, ...bounds });
    }
    first += count;
  }

  const [coordinates, ...others] = attributes.map((attribute, at): Attribute => {
    const { copy, tracker } = columns[at];
    // A colour's range says whether it has 8 bits or 16, which a dark part of the cloud must not change.
    const range = attribute.name === COLOR ? attribute.range : tracker.range;
    return { ...attribute, values: copy.ref, range };
  });
  return {
    ...withoutSurfels(cloud),
    pointCount: total,
    bounds: total > 0 ? unionOf(chunks) : null,
    chunks,
    positions: positions.ref,
    coordinates,
    sourceIndices: sourceIndices.ref,
    blockBounds: blockBounds.ref,
    attributes: others,
  };
}

class ColumnCopy {
  private constructor(
    private readonly store: Store,
    private readonly source: BlobRef,
    private readonly size: number,
    private readonly writer: BlobWriter,
  ) {}

  static async create(store: Store, source: BlobRef, size: number): Promise<ColumnCopy> {
    return new ColumnCopy(store, source, size, await BlobWriter.create(store));
  }

  get ref(): BlobRef {
    return this.writer.ref;
  }

  /** Appends the kept elements of a chunk, or all of them, and returns them. */
  async add({ first, count }: Chunk, kept: Uint32Array | undefined): Promise<Uint8Array> {
    const all = new Uint8Array(count * this.size);
    await this.store.read(this.source.blob, first * this.size, all);
    const bytes = kept ? gather(all, this.size, kept) : all;
    await this.writer.append(bytes);
    return bytes;
  }
}

function keptIndices(mask: Uint8Array): Uint32Array {
  const indices = new Uint32Array(mask.length);
  let count = 0;
  for (let i = 0; i < mask.length; i++) {
    indices[count] = i;
    count += (mask[i] + 255) >> 8;
  }
  return indices.subarray(0, count);
}

function boundsOfBlocks(positions: Float32Array): Float32Array {
  const boxes = new Float32Array(6 * blockCountOf({ count: positions.length / 3 }));
  for (let block = 0; 6 * block < boxes.length; block++) {
    const { min, max } = boundsOfPoints(positions.subarray(3 * block * BLOCK_POINTS, 3 * (block + 1) * BLOCK_POINTS));
    boxes.set([...min, ...max], 6 * block);
  }
  return boxes;
}
