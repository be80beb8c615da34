import { asNumbers, bytesOf } from '../core/scalars.ts';
import { BlobWriter, type Store } from '../core/store.ts';
import { type Attribute, type ColumnFormat, elementBytes, formatOf, RangeTracker } from './attribute.ts';

/** Stores an attribute run by run, and finds its range on the way. */
export class AttributeWriter {
  private blob: BlobWriter | undefined;
  private readonly tracker = new RangeTracker();

  constructor(
    private readonly store: Store,
    private readonly format: ColumnFormat,
  ) {}

  async append(run: ArrayBufferView): Promise<void> {
    this.blob ??= await BlobWriter.create(this.store);
    this.tracker.add(asNumbers(this.format.type, bytesOf(run)));
    await this.blob.append(run);
  }

  /** There must have been a run, if only an empty one, and `count` elements in all. */
  finish(count: number): Attribute {
    if (this.blob?.ref.bytes !== count * elementBytes(this.format))
      throw new Error(`the attribute ${this.format.name} does not have ${count} elements`);
    return { ...formatOf(this.format), values: this.blob.ref, range: this.tracker.range };
  }
}
