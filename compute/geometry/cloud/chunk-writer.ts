import { SCALAR_BYTES } from '../../core/scalars.ts';
import type { LoopStore } from '../../parallel/parallel-for.ts';
import { type ColumnFormat, elementBytes } from '../attribute.ts';
import { emptyBounds, originFor } from '../bounds.ts';
import { type RecordField, type RecordLayout, spansOf } from '../records.ts';
import { bucketCapacity, TAG_BYTES } from './bucket.ts';
import { BLOCK_POINTS, blockCountOf, CHUNK_POINTS, type Chunk } from './cloud.ts';
import { PLANE_BYTES, TYPE_CODES } from './kernels.ts';
import { BATCH_PLANES_BYTES, PointPlanes } from './point-planes.ts';
import type { Room } from './workspace.ts';

/** The blobs of a cloud that is being written. */
export interface CloudTarget {
  layout: RecordLayout;
  /** How the coordinates are stored: as the records have them, or as steps of a grid that they lie on. */
  coordinates: ColumnFormat;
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

interface OpenColumn {
  field: RecordField;
  format: ColumnFormat;
  spans: ReturnType<typeof spansOf>;
  size: number;
  blob: string;
  at: number;
}

/** Turns chunks of records into a cloud's columns. A block's records stay in the cache while its fields are copied out. */
export class ChunkWriter {
  private readonly columns: OpenColumn[];
  private readonly step: number;
  private readonly points: PointPlanes;
  private readonly planes: number;
  private readonly positions: number;
  private readonly range: Float64Array;

  constructor(
    private readonly room: Room,
    private readonly store: LoopStore,
    private readonly target: CloudTarget,
  ) {
    const { layout, sourceIndices } = target;
    const most = Math.min(CHUNK_POINTS, bucketCapacity(layout.stride));
    const open = (field: RecordField, blob: string, format: ColumnFormat = field): OpenColumn => {
      const size = elementBytes(format);
      return { field, format, spans: spansOf(field), size, blob, at: room.take(most * size) };
    };
    this.columns = [
      open(layout.coordinates, target.columns[0], target.coordinates),
      ...layout.fields.map((field, index) => open(field, target.columns[index + 1])),
    ];
    if (sourceIndices)
      this.columns.push(open({ name: 'tag', type: 'uint32', components: 1, offsets: [layout.stride] }, sourceIndices));
    this.step = layout.stride + (sourceIndices ? TAG_BYTES : 0);
    this.points = new PointPlanes(room, layout.coordinates);
    this.planes = room.take(blockCountOf({ count: most }) * BATCH_PLANES_BYTES);
    this.positions = room.take(12 * most);
    this.range = room.doubles(6);
  }

  /** Writes the cloud's points from `first` on. `recordsAt` gives the address of a block of the chunk's records. */
  async write(first: number, count: number, recordsAt: (done: number, count: number) => number): Promise<WrittenChunk> {
    const { room, store, points, columns } = this;
    const bounds = emptyBounds();
    const boxes = new Float64Array(6 * blockCountOf({ count }));
    for (let block = 0, done = 0; done < count; block++, done += BLOCK_POINTS) {
      const length = Math.min(BLOCK_POINTS, count - done);
      const records = recordsAt(done, length);
      points.planes = this.planes + block * BATCH_PLANES_BYTES;
      boxes.set(points.decode(records, this.step, length).addTo(bounds), 6 * block);
      for (const column of columns) this.extract(column, records, done, length);
    }
    const origin = originFor(bounds);
    for (let block = 0, done = 0; done < count; block++, done += BLOCK_POINTS) {
      for (let axis = 0; axis < 3; axis++) {
        const plane = this.planes + block * BATCH_PLANES_BYTES + axis * PLANE_BYTES;
        const [to, length] = [this.positions + 12 * done + 4 * axis, Math.min(BLOCK_POINTS, count - done)];
        room.kernels.narrow(TYPE_CODES.float32, plane, to, 12, length, 1, 1, origin[axis]);
      }
    }
    await store.write(this.target.positions, 12 * first, room.bytesAt(this.positions, 12 * count));
    const extremes = this.target.columns.map((_, index) => this.extremesOf(columns[index], count));
    for (const { blob, size, at } of columns) await store.write(blob, size * first, room.bytesAt(at, size * count));
    const blockBounds = new Float32Array(boxes.map((value, at) => value - origin[at % 3]));
    return { chunk: { first, count, origin, ...bounds }, blockBounds, extremes };
  }

  private extract({ field, format, spans, size, at }: OpenColumn, records: number, done: number, count: number): void {
    const { kernels } = this.room;
    const to = at + done * size;
    if (format.scaling && !field.scaling) {
      const { scale, offset } = format.scaling;
      for (let axis = 0; axis < 3; axis++)
        kernels.narrow(
          TYPE_CODES[format.type],
          this.points.plane(axis),
          to + axis * SCALAR_BYTES[format.type],
          size,
          count,
          1,
          scale[axis],
          offset[axis],
        );
      return;
    }
    for (const span of spans)
      kernels.copyField(records + span.inRecord, this.step, to + span.inColumn, size, span.size, count);
    if (field.bits) kernels.extractBits(to, to, field.bits.shift, field.bits.width, count);
  }

  private extremesOf({ format, at }: OpenColumn, count: number): number[] {
    const { range } = this;
    range.set([Infinity, -Infinity]);
    this.room.kernels.trackRange(TYPE_CODES[format.type], at, count * format.components, range.byteOffset);
    return [range[0], range[1]];
  }
}
