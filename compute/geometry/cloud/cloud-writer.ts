import { BlobWriter, type Store } from '../../core/store.ts';
import { type Attribute, elementBytes, formatOf, RangeTracker } from '../attribute.ts';
import { unionOf } from '../bounds.ts';
import type { RecordLayout } from '../records.ts';
import type { Chunk, CloudData } from './cloud.ts';
import type { CloudPart, CloudTarget } from './part-writer.ts';

/** Makes a cloud of parts. Any thread may write a part, but they are added here in the order of their points. */
export class CloudWriter {
  pointCount = 0;
  private readonly chunks: Chunk[] = [];
  private readonly trackers: RangeTracker[];

  private constructor(
    readonly target: CloudTarget,
    private readonly blockBounds: BlobWriter,
  ) {
    this.trackers = target.columns.map(() => new RangeTracker());
  }

  static async create(store: Store, layout: RecordLayout): Promise<CloudWriter> {
    const columns: string[] = [];
    while (columns.length <= layout.fields.length) columns.push(await store.create());
    const target = { layout, columns, positions: await store.create(), sourceIndices: await store.create() };
    return new CloudWriter(target, await BlobWriter.create(store));
  }

  async add({ chunks, blockBounds, extremes }: CloudPart): Promise<void> {
    for (const chunk of chunks) {
      this.chunks.push(chunk);
      this.pointCount += chunk.count;
    }
    for (const [index, tracker] of this.trackers.entries()) tracker.add(Float64Array.from(extremes[index]));
    await this.blockBounds.append(Float32Array.from(blockBounds));
  }

  finish(): CloudData {
    const { pointCount, chunks, target } = this;
    const [coordinates, ...attributes] = [target.layout.coordinates, ...target.layout.fields].map(
      (field, index): Attribute => ({
        ...formatOf(field),
        values: { blob: target.columns[index], bytes: pointCount * elementBytes(field) },
        range: this.trackers[index].range,
      }),
    );
    return {
      kind: 'cloud',
      pointCount,
      bounds: chunks.length > 0 ? unionOf(chunks) : null,
      chunks,
      positions: { blob: target.positions, bytes: 12 * pointCount },
      coordinates,
      sourceIndices: { blob: target.sourceIndices, bytes: 4 * pointCount },
      blockBounds: this.blockBounds.ref,
      attributes,
    };
  }
}
