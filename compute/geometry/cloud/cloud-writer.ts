import { asNumbers, bytesOf, type NumberArray } from '../../core/scalars.ts';
import { BlobWriter, type Store } from '../../core/store.ts';
import { type Attribute, elementBytes, formatOf, RangeTracker } from '../attribute.ts';
import { type Bounds, originFor, relativePositions, unionOf } from '../bounds.ts';
import { decodeCoordinates, extractInto, type Field, type RecordLayout } from '../records.ts';
import { boundsOfRun } from './bounds-of-run.ts';
import { BLOCK_POINTS, type Chunk, type CloudData } from './cloud.ts';
import type { IndexedRecords } from './pile.ts';
import { Reusable } from './reusable.ts';

/** This many records stay in the processor's cache while each of their fields is copied out. */
const CACHED_POINTS = 4 * BLOCK_POINTS;

interface ColumnWriter {
  field: Field;
  values: BlobWriter;
  tracker: RangeTracker;
  buffer: Reusable<Uint8Array>;
}

/** Turns chunks of records into a cloud's columns. */
export class CloudWriter {
  pointCount = 0;
  private readonly chunks: Chunk[] = [];
  private readonly points = new Reusable(Float64Array);

  private constructor(
    private readonly layout: RecordLayout,
    private readonly positions: BlobWriter,
    private readonly sourceIndices: BlobWriter,
    private readonly blockBounds: BlobWriter,
    /** The coordinates, then the attributes. */
    private readonly columns: ColumnWriter[],
  ) {}

  static async create(store: Store, layout: RecordLayout): Promise<CloudWriter> {
    const blob = (): Promise<BlobWriter> => BlobWriter.create(store);
    const columns: ColumnWriter[] = [];
    for (const field of [layout.coordinates, ...layout.fields]) {
      columns.push({ field, values: await blob(), tracker: new RangeTracker(), buffer: new Reusable(Uint8Array) });
    }
    return new CloudWriter(layout, await blob(), await blob(), await blob(), columns);
  }

  async addChunk(records: IndexedRecords): Promise<void> {
    const { stride } = this.layout;
    const points = this.points.take(3 * records.count);
    const columns = this.columns.map(({ field, buffer }) => buffer.take(records.count * elementBytes(field)));
    const blocks: Bounds[] = [];
    for (let first = 0; first < records.count; first += CACHED_POINTS) {
      const run = {
        bytes: records.bytes.subarray(first * stride),
        count: Math.min(CACHED_POINTS, records.count - first),
      };
      decodeCoordinates(run, this.layout, points.subarray(3 * first));
      for (let at = first; at < first + run.count; at += BLOCK_POINTS) {
        blocks.push(boundsOfRun(points, at, Math.min(records.count, at + BLOCK_POINTS)));
      }
      for (const [index, { field }] of this.columns.entries()) {
        extractInto(columns[index], first, run, stride, field);
      }
    }
    const bounds = unionOf(blocks);
    const origin = originFor(bounds);
    const positions = relativePositions(points, origin);
    this.chunks.push({ first: this.pointCount, count: records.count, origin, ...bounds });
    this.pointCount += records.count;

    await this.positions.append(positions);
    await this.sourceIndices.append(records.sourceIndices);
    await this.blockBounds.append(
      relativePositions(new Float64Array(blocks.flatMap(({ min, max }) => [...min, ...max])), origin),
    );
    for (const [index, { field, values, tracker }] of this.columns.entries()) {
      trackRange(tracker, asNumbers(field.type, columns[index]));
      await values.append(columns[index]);
    }
  }

  finish(): CloudData {
    const [coordinates, ...attributes] = this.columns.map(
      ({ field, values, tracker }): Attribute => ({ ...formatOf(field), values: values.ref, range: tracker.range }),
    );
    return {
      kind: 'cloud',
      pointCount: this.pointCount,
      bounds: this.chunks.length > 0 ? unionOf(this.chunks) : null,
      chunks: this.chunks,
      positions: this.positions.ref,
      coordinates,
      sourceIndices: this.sourceIndices.ref,
      blockBounds: this.blockBounds.ref,
      attributes,
    };
  }
}

/** Many of a LAS file's fields are unused. Comparing words shows that in a fraction of the time that a range takes. */
function trackRange(tracker: RangeTracker, values: NumberArray): void {
  const bytes = bytesOf(values);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let same = 0;
  while (same < words.length && words[same] === words[0]) same++;
  // The last two words that are the same stand for all before them.
  const first = Math.floor((4 * Math.max(0, same - 2)) / values.BYTES_PER_ELEMENT);
  tracker.add(values.subarray(first));
}
