import { asNumbers } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import { elementBytes, RangeTracker } from '../attribute.ts';
import { type Bounds, originFor, relativePositions, unionOf } from '../bounds.ts';
import { decodeCoordinates, extractInto, type RecordField, type RecordLayout } from '../records.ts';
import { fieldVaries, varyingBits } from '../varying-bits.ts';
import { boundsOfRun } from './bounds-of-run.ts';
import type { IndexedRecords } from './bucket.ts';
import { BLOCK_POINTS, type Chunk } from './cloud.ts';
import { Reusable } from './reusable.ts';

/** This many records stay in the processor's cache while each of their fields is copied out. */
const CACHED_POINTS = 4 * BLOCK_POINTS;

/** The blobs of a cloud that is being written. */
export interface CloudTarget {
  layout: RecordLayout;
  positions: string;
  sourceIndices: string;
  /** The coordinates, then the attributes. */
  columns: string[];
}

/** A run of chunks whose columns have been written. */
export interface CloudPart {
  chunks: Chunk[];
  blockBounds: number[];
  /** For each column, its least and greatest finite value, or nothing. */
  extremes: number[][];
}

/** Turns chunks of records into a cloud's columns, from its point `next` on. */
export class PartWriter {
  private readonly chunks: Chunk[] = [];
  private readonly blockBounds: number[] = [];
  private readonly points = new Reusable(Float64Array);
  private readonly positions = new Reusable(Float32Array);
  private readonly columns: { field: RecordField; tracker: RangeTracker; buffer: Reusable<Uint8Array> }[];

  constructor(
    private readonly store: Store,
    private readonly target: CloudTarget,
    private next: number,
  ) {
    const fields = [target.layout.coordinates, ...target.layout.fields];
    this.columns = fields.map((field) => ({ field, tracker: new RangeTracker(), buffer: new Reusable(Uint8Array) }));
  }

  get part(): CloudPart {
    const { chunks, blockBounds } = this;
    return { chunks, blockBounds, extremes: this.columns.map(({ tracker }) => tracker.extremes) };
  }

  async addChunk(records: IndexedRecords): Promise<void> {
    const { store, target, next } = this;
    const { layout } = target;
    const { stride } = layout;
    const points = this.points.take(3 * records.count);
    const columns = this.columns.map(({ field, buffer }) => buffer.take(records.count * elementBytes(field)));
    const blocks: Bounds[] = [];
    // Many of a LAS file's fields are unused.
    const varying = varyingBits(
      records.bytes.subarray(0, records.count * stride),
      stride,
      Math.min(...layout.fields.flatMap(({ offsets }) => offsets)),
    );
    const isConstant = this.columns.map(({ field }, index) => index > 0 && !fieldVaries(field, varying));
    for (let first = 0; first < records.count; first += CACHED_POINTS) {
      const run = {
        bytes: records.bytes.subarray(first * stride),
        count: Math.min(CACHED_POINTS, records.count - first),
      };
      decodeCoordinates(run, target.layout, points.subarray(3 * first));
      for (let at = first; at < first + run.count; at += BLOCK_POINTS) {
        blocks.push(boundsOfRun(points, at, Math.min(records.count, at + BLOCK_POINTS)));
      }
      for (const [index, { field }] of this.columns.entries()) {
        if (!isConstant[index]) extractInto(columns[index], first, run, stride, field);
      }
    }
    const bounds = unionOf(blocks);
    const origin = originFor(bounds);
    this.chunks.push({ first: next, count: records.count, origin, ...bounds });
    this.next += records.count;
    this.blockBounds.push(
      ...relativePositions(new Float64Array(blocks.flatMap(({ min, max }) => [...min, ...max])), origin),
    );

    await store.write(
      target.positions,
      12 * next,
      relativePositions(points, origin, this.positions.take(points.length)),
    );
    await store.write(target.sourceIndices, 4 * next, records.sourceIndices);
    for (const [index, { field, tracker }] of this.columns.entries()) {
      const [column, size] = [columns[index], elementBytes(field)];
      if (isConstant[index]) {
        extractInto(column, 0, { bytes: records.bytes, count: 1 }, stride, field);
        for (let filled = size; filled < column.length; filled *= 2) column.copyWithin(filled, 0, filled);
      }
      if (index === 0 && !layout.coordinates.scaling) tracker.add(Float64Array.of(...bounds.min, ...bounds.max));
      else tracker.add(asNumbers(field.type, isConstant[index] ? column.subarray(0, size) : column));
      await store.write(target.columns[index], size * next, column);
    }
  }
}
