import type { LoopStore } from '../../parallel/parallel-for.ts';
import { elementBytes } from '../attribute.ts';
import { originFor, relativePositions } from '../bounds.ts';
import { type RecordField, type RecordLayout, spansOf } from '../records.ts';
import type { Vec3 } from '../vector.ts';
import { bucketCapacity, TAG_BYTES } from './bucket.ts';
import { BLOCK_POINTS, blockCountOf, CHUNK_POINTS, type Chunk } from './cloud.ts';
import { CACHED_POINTS, PLANE_BYTES, TYPE_CODES } from './kernels.ts';
import { PointPlanes } from './point-planes.ts';
import type { Room } from './workspace.ts';

/** The blobs of a cloud that is being written. */
export interface CloudTarget {
  layout: RecordLayout;
  positions: string;
  /** Absent where the records have no tags. */
  sourceIndices?: string;
  /** The coordinates, then the attributes. */
  columns: string[];
}

/** A chunk whose columns have been written. */
export interface WrittenChunk {
  chunk: Chunk;
  blockBounds: Float32Array;
  /** For each column, its least and greatest finite value, or infinities. */
  extremes: number[][];
}

/** Gives the address of a batch of a chunk's records. */
type RecordsAt = (done: number, count: number) => number;

interface OpenColumn {
  field: RecordField;
  spans: ReturnType<typeof spansOf>;
  size: number;
  blob: string;
  at: number;
}

/** Turns chunks of records into a cloud's columns. A batch's records stay in the cache while its fields are copied out. */
export class ChunkWriter {
  private readonly columns: OpenColumn[];
  private readonly step: number;
  private readonly points: PointPlanes;
  private readonly planes: number;
  private readonly boxes: Float64Array;
  private readonly positions: number;
  private readonly varying: Uint8Array;
  private readonly range: Float64Array;

  constructor(
    private readonly room: Room,
    private readonly store: LoopStore,
    private readonly target: CloudTarget,
  ) {
    const { layout, sourceIndices } = target;
    const most = Math.min(CHUNK_POINTS, bucketCapacity(layout.stride));
    const open = (field: RecordField, blob: string): OpenColumn => {
      const size = elementBytes(field);
      return { field, spans: spansOf(field), size, blob, at: room.take(most * size) };
    };
    this.columns = [layout.coordinates, ...layout.fields].map((field, index) => open(field, target.columns[index]));
    if (sourceIndices)
      this.columns.push(open({ name: 'tag', type: 'uint32', components: 1, offsets: [layout.stride] }, sourceIndices));
    this.step = layout.stride + (sourceIndices ? TAG_BYTES : 0);
    this.points = new PointPlanes(room, layout.coordinates);
    this.planes = room.take(Math.ceil(most / CACHED_POINTS) * 3 * PLANE_BYTES);
    this.boxes = room.doubles(6 * blockCountOf({ count: most }));
    this.positions = room.take(12 * most);
    this.varying = room.bytesAt(room.take(this.step), this.step);
    this.range = room.doubles(6);
  }

  /** Writes the cloud's points from `first` on. */
  async write(first: number, count: number, recordsAt: RecordsAt): Promise<WrittenChunk> {
    const { room, store, points, columns } = this;
    points.begin();
    this.fill(count, recordsAt);
    const { bounds } = points;
    const origin = originFor(bounds);
    this.storePositions(count, origin);
    await store.write(this.target.positions, 12 * first, room.bytesAt(this.positions, 12 * count));
    const extremes = this.target.columns.map((_, index) => this.extremesOf(columns[index], count));
    for (const { blob, size, at } of columns) {
      // What is never written of a blob reads as zeros.
      const skipped = room.kernels.isAllZero(at, size * count) ? size * count - 1 : 0;
      await store.write(blob, size * first + skipped, room.bytesAt(at + skipped, size * count - skipped));
    }
    const blockBounds = relativePositions(this.boxes.subarray(0, 6 * blockCountOf({ count })), origin);
    return { chunk: { first, count, origin, ...bounds }, blockBounds, extremes };
  }

  private planesAt(done: number): number {
    return this.planes + (done / CACHED_POINTS) * 3 * PLANE_BYTES;
  }

  private fill(count: number, recordsAt: RecordsAt): void {
    for (let done = 0; done < count; done += CACHED_POINTS) {
      const length = Math.min(CACHED_POINTS, count - done);
      const records = recordsAt(done, length);
      this.points.decode(
        records,
        this.step,
        length,
        this.planesAt(done),
        this.boxes.byteOffset + (48 * done) / BLOCK_POINTS,
      );
      this.room.kernels.findVarying(records, this.step, this.step, length, this.varying.byteOffset);
      for (const column of this.columns) this.extract(column, records, done, length);
    }
  }

  private storePositions(count: number, [x, y, z]: Vec3): void {
    for (let done = 0; done < count; done += CACHED_POINTS) {
      const length = Math.min(CACHED_POINTS, count - done);
      this.room.kernels.storePositions(this.planesAt(done), length, x, y, z, this.positions + 12 * done);
    }
  }

  private extract({ field, spans, size, at }: OpenColumn, records: number, done: number, count: number): void {
    const { kernels } = this.room;
    const to = at + done * size;
    // Many of a LAS file's fields are unused.
    const mask = field.bits ? ((1 << field.bits.width) - 1) << field.bits.shift : 255;
    const copied = spans.some((span) => this.varies(span.inRecord, span.size, mask)) ? count : 1;
    for (const span of spans)
      kernels.copyField(records + span.inRecord, this.step, to + span.inColumn, size, span.size, copied);
    if (field.bits) kernels.extractBits(to, to, field.bits.shift, field.bits.width, copied);
    if (copied < count) kernels.repeatFirst(to, size, count);
  }

  private varies(first: number, size: number, mask: number): boolean {
    for (let at = first; at < first + size; at++) if (this.varying[at] & mask) return true;
    return false;
  }

  private extremesOf({ field, at }: OpenColumn, count: number): number[] {
    const { range } = this;
    range.set([Infinity, -Infinity]);
    this.room.kernels.trackRange(TYPE_CODES[field.type], at, count * field.components, range.byteOffset);
    return [range[0], range[1]];
  }
}
