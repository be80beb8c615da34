import { asNumbers } from '../../core/scalars.ts';
import { BlobWriter, type Store } from '../../core/store.ts';
import { type Attribute, elementBytes, formatOf, RangeTracker } from '../attribute.ts';
import { boundsOfPoints, originFor, relativePositions, unionOf } from '../bounds.ts';
import { decodeCoordinates, extractColumn, type Field, type RecordLayout } from '../records.ts';
import { BLOCK_POINTS, blockCountOf, type Chunk, type CloudData } from './cloud.ts';
import type { IndexedRecords } from './pile.ts';
import { Reusable } from './reusable.ts';

interface ColumnWriter {
  field: Field;
  values: BlobWriter;
  tracker: RangeTracker;
}

/** Turns chunks of records into a cloud's columns. */
export class CloudWriter {
  pointCount = 0;
  private readonly chunks: Chunk[] = [];
  private readonly points = new Reusable(Float64Array);
  private readonly column = new Reusable(Uint8Array);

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
      columns.push({ field, values: await blob(), tracker: new RangeTracker() });
    }
    return new CloudWriter(layout, await blob(), await blob(), await blob(), columns);
  }

  async addChunk(records: IndexedRecords): Promise<void> {
    const points = decodeCoordinates(records, this.layout, this.points.take(3 * records.count));
    const bounds = boundsOfPoints(points);
    const origin = originFor(bounds);
    const positions = relativePositions(points, origin);
    this.chunks.push({ first: this.pointCount, count: records.count, origin, ...bounds });
    this.pointCount += records.count;

    await this.positions.append(positions);
    await this.sourceIndices.append(records.sourceIndices);
    await this.blockBounds.append(boundsOfBlocks(positions));
    for (const { field, values, tracker } of this.columns) {
      const { bytes } = extractColumn(
        records,
        this.layout.stride,
        field,
        this.column.take(records.count * elementBytes(field)),
      );
      tracker.add(asNumbers(field.type, bytes));
      await values.append(bytes);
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

function boundsOfBlocks(positions: Float32Array): Float32Array {
  const boxes = new Float32Array(6 * blockCountOf({ count: positions.length / 3 }));
  for (let block = 0; 6 * block < boxes.length; block++) {
    const { min, max } = boundsOfPoints(positions.subarray(3 * block * BLOCK_POINTS, 3 * (block + 1) * BLOCK_POINTS));
    boxes.set([...min, ...max], 6 * block);
  }
  return boxes;
}
