import { type Bounds, sizeOf } from '../bounds.ts';
import { spreadTables } from '../morton.ts';
import { decodeCoordinates, type RecordLayout } from '../records.ts';
import { batchSize, bucketCapacity, TAG_BYTES } from './bucket.ts';
import { CACHED_POINTS } from './kernels.ts';
import { PointPlanes } from './point-planes.ts';
import type { Room } from './workspace.ts';

const DIGITS = 2 ** 12;
const MOST_CELLS = 2 ** 14;
/** The engine optimises a kernel only between calls. */
const CALL_POINTS = 2 ** 16;

/** Sorts a bucket's tagged records along a Morton curve, as `sortByMortonCode` would, and leaves them where they are. */
export class BucketSorter {
  /** The address at which the caller puts them. */
  readonly records: number;
  /** The record at each place. */
  readonly order: Uint32Array;
  /** Of each record, from the last sort that it was in. */
  private readonly codes: Uint32Array;
  private readonly words: Uint32Array;
  private readonly runCodes: Uint32Array;
  private readonly runOrder: Uint32Array;
  private readonly starts: Uint32Array;
  private readonly tables: Uint32Array[];
  private readonly axes: Float64Array;
  private readonly points: PointPlanes;
  private readonly gathered: number;
  private readonly size: number;
  private hasCodes = false;
  private isShuffled = false;

  constructor(
    private readonly room: Room,
    private readonly layout: RecordLayout,
  ) {
    const capacity = bucketCapacity(layout.stride);
    this.size = layout.stride + TAG_BYTES;
    this.records = room.take(capacity * this.size);
    [this.order, this.codes, this.words, this.runCodes, this.runOrder] = [0, 1, 2, 3, 4].map(() =>
      room.words(capacity),
    );
    this.starts = room.words(2 * DIGITS);
    this.tables = [0, 1, 2].map(() => room.words(MOST_CELLS));
    this.axes = room.doubles(9);
    this.points = new PointPlanes(room, layout.coordinates);
    this.gathered = room.take(batchSize(layout.stride) * this.size);
  }

  /** Begins with `count` new records, in the order that they lie in. */
  reset(count: number): void {
    this.room.kernels.fillSequence(this.order.byteOffset, count);
    this.hasCodes = this.isShuffled = false;
  }

  codeAt(place: number): number {
    return this.codes[this.order[place]];
  }

  /** The address of the records at up to `CACHED_POINTS` places, until the next call. */
  recordsAt(first: number, count: number): number {
    if (!this.isShuffled) return this.records + first * this.size;
    this.room.kernels.gatherRecords(this.records, this.size, this.order.byteOffset + 4 * first, count, this.gathered);
    return this.gathered;
  }

  /** x, y, z of the record at each of `places`. */
  pointsAt(places: readonly number[]): Float64Array {
    const { room, size, gathered } = this;
    for (const [at, place] of places.entries())
      room.kernels.copyRun(this.records + size * this.order[place], gathered + size * at, size);
    const records = { bytes: room.bytesAt(gathered, size * places.length), count: places.length };
    return decodeCoordinates(records, { ...this.layout, stride: size });
  }

  boundsOf(first: number, end: number): Bounds {
    this.points.begin();
    for (let at = first; at < end; at += CACHED_POINTS) this.decode(at, end);
    return this.points.bounds;
  }

  /** Sorts the places from `first` up to `end`, whose points have these bounds. The first sort is of all of them. Those in order already are left so. */
  sort(first: number, end: number, bounds: Bounds): void {
    const { kernels } = this.room;
    const [count, isWhole] = [end - first, !this.hasCodes];
    const codes = this.findCodes(first, end, bounds, isWhole ? this.codes : this.runCodes);
    const run = this.order.subarray(first, end);
    if (!isWhole) for (let at = 0; at < count; at++) this.codes[run[at]] = this.runCodes[at];
    this.hasCodes = true;
    if (kernels.isAscending(codes, count)) return;

    const [starts, words] = [this.starts.byteOffset, this.words.byteOffset];
    const sorted = (isWhole ? this.order : this.runOrder).byteOffset;
    kernels.findDigitStarts(codes, count, starts);
    for (let at = 0; at < count; at += CALL_POINTS)
      kernels.sortByLowDigit(codes, at, Math.min(count, at + CALL_POINTS), starts, words);
    for (let at = 0; at < count; at += CALL_POINTS)
      kernels.sortByHighDigit(words, at, Math.min(count, at + CALL_POINTS), starts, sorted);
    this.isShuffled = true;
    if (isWhole) return;
    kernels.gatherRecords(run.byteOffset, 4, sorted, count, words);
    kernels.copyRun(words, run.byteOffset, 4 * count);
  }

  /** Returns how many places it took. */
  private decode(first: number, end: number): number {
    const count = Math.min(CACHED_POINTS, end - first);
    this.points.decode(this.recordsAt(first, count), this.size, count);
    return count;
  }

  private findCodes(first: number, end: number, bounds: Bounds, codes: Uint32Array): number {
    const { tables, axes, points } = this;
    const size = sizeOf(bounds);
    for (const [axis, table] of spreadTables(size).entries()) {
      tables[axis].set(table);
      axes.set([bounds.min[axis], size[axis] > 0 ? (table.length * (1 - 1e-9)) / size[axis] : 0], 3 * axis);
      new Uint32Array(axes.buffer, axes.byteOffset + 24 * axis + 16, 2).set([
        table.length - 1,
        tables[axis].byteOffset,
      ]);
    }
    for (let at = first; at < end; at += CACHED_POINTS)
      this.room.kernels.findCodes(
        points.planes,
        this.decode(at, end),
        axes.byteOffset,
        codes.byteOffset + 4 * (at - first),
      );
    return codes.byteOffset;
  }
}
