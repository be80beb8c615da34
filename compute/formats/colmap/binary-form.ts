import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { checkCameraCount } from '../cameras/checks.ts';
import type { SparseWriter } from '../cameras/sparse-writer.ts';
import { emptyRun, type TiePoints } from '../cameras/tie-points.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';
import { modelOfId } from './lens-models.ts';
import { type ColmapImage, type Fields, type Form, type Lenses, parseImage, pointIdOf } from './records.ts';

export const BINARY_FORM: Form = { forEach, images, points, hasPoints };

const WINDOW_BYTES = MEGABYTE;
/** More than any record takes, apart from its keypoints or track. */
const RECORD_BYTES = 65_536;
const [KEYPOINT_BYTES, TRACK_ITEM_BYTES] = [24, 8];
/** An empty rig, an image with a one-letter name, and a point with no track. */
const [LEAST_RECORD_BYTES, LEAST_IMAGE_BYTES, LEAST_POINT_BYTES] = [8, 74, 51];

/** Reads little-endian fields from a window on to the file. `slide` before each record that `isNearEdge`. */
class Cursor implements Fields {
  /** The current record's number, from 1. */
  record = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private view = dataViewOf(this.bytes);
  private start = 0;
  private at = 0;

  constructor(private readonly source: ByteSource) {}

  get fraction(): number {
    return (this.start + this.at) / this.source.size;
  }

  get isNearEdge(): boolean {
    return this.at + RECORD_BYTES > this.bytes.length && this.start + this.bytes.length < this.source.size;
  }

  async slide(): Promise<void> {
    [this.start, this.at] = [this.start + this.at, 0];
    this.bytes = await readRange(this.source, this.start, WINDOW_BYTES);
    this.view = dataViewOf(this.bytes);
  }

  /** Reads the count that opens a file, and refuses one that the file has no room for. */
  async count(leastBytes: number): Promise<number> {
    await this.slide();
    if (this.source.size < 8) throw cutShort('it ends inside its count of records');
    const count = this.uint64();
    if (count * leastBytes > this.source.size) {
      throw cutShort(`it promises ${counted(count, 'record')}, but has only ${counted(this.source.size, 'byte')}`);
    }
    return count;
  }

  uint8(): number {
    return this.view.getUint8(this.take(1));
  }

  uint32(): number {
    return this.view.getUint32(this.take(4), true);
  }

  uint64(): number {
    return this.uint32() + 2 ** 32 * this.uint32();
  }

  float64(): number {
    return this.view.getFloat64(this.take(8), true);
  }

  float(): number {
    const value = this.float64();
    if (!Number.isFinite(value)) throw this.error(`${value} is not a usable value`);
    return value;
  }

  model(): string {
    return modelOfId(this.uint32() | 0);
  }

  isCamera(): boolean {
    return this.uint32() === 0;
  }

  name(): string {
    const end = this.bytes.indexOf(0, this.at);
    const start = this.take((end < 0 ? this.bytes.length : end) + 1 - this.at);
    if (end === start) throw this.error('the image has no name');
    return decodeText(this.bytes.subarray(start, end));
  }

  /** Passes over a counted list, and returns its size in bytes. */
  skipList(itemBytes: number): number {
    const bytes = this.uint64() * itemBytes;
    if (this.start + this.at + bytes > this.source.size) throw this.endedEarly();
    this.at += bytes;
    return bytes;
  }

  /** A counted list, which may reach beyond the window. */
  async list(itemBytes: number): Promise<DataView> {
    const bytes = this.skipList(itemBytes);
    const first = this.at - bytes;
    const isInWindow = this.at <= this.bytes.length;
    return dataViewOf(
      isInWindow ? this.bytes.subarray(first, this.at) : await readRange(this.source, this.start + first, bytes),
    );
  }

  error(cause: string): InputError {
    return new InputError(`record ${grouped(this.record)}: ${cause}`);
  }

  private take(bytes: number): number {
    if (this.at + bytes > this.bytes.length) throw this.endedEarly();
    this.at += bytes;
    return this.at - bytes;
  }

  private endedEarly(): InputError {
    return cutShort(`it ends inside record ${grouped(this.record)}`);
  }
}

async function forEach(source: ByteSource, use: (fields: Fields) => void): Promise<void> {
  const cursor = new Cursor(source);
  for (const count = await cursor.count(LEAST_RECORD_BYTES); cursor.record++ < count; use(cursor)) {
    if (cursor.isNearEdge) await cursor.slide();
  }
}

async function images(job: Job, source: ByteSource, lenses: Lenses, sparse?: SparseWriter): Promise<ColmapImage[]> {
  const cursor = new Cursor(source);
  const count = await cursor.count(LEAST_IMAGE_BYTES);
  checkCameraCount(count);
  const found: ColmapImage[] = [];
  while (cursor.record++ < count) {
    await job.advance('Reading', cursor.fraction);
    if (cursor.isNearEdge) await cursor.slide();
    const image = { ...parseImage(cursor, lenses), name: cursor.name(), keypoints: 0 };
    found.push(image);
    if (sparse && typeof lenses.get(image.lens) !== 'string') {
      const triples = keypointsIn(await cursor.list(KEYPOINT_BYTES));
      image.keypoints = triples.length / 3;
      await sparse.addKeypoints(triples);
    } else cursor.skipList(KEYPOINT_BYTES);
  }
  return found;
}

function keypointsIn(list: DataView): Float64Array {
  const triples = new Float64Array(list.byteLength / 8);
  for (let at = 0; at < triples.length; at += 3) {
    triples[at] = list.getFloat64(8 * at, true);
    triples[at + 1] = list.getFloat64(8 * at + 8, true);
    triples[at + 2] = pointIdOf(list.getUint32(8 * at + 16, true) + 2 ** 32 * list.getUint32(8 * at + 20, true));
  }
  return triples;
}

async function* points(job: Job, source: ByteSource, withTracks = false): AsyncGenerator<TiePoints> {
  const cursor = new Cursor(source);
  const count = await cursor.count(LEAST_POINT_BYTES);
  let run = emptyRun(withTracks);
  while (cursor.record++ < count) {
    if (cursor.isNearEdge) {
      yield run;
      run = emptyRun(withTracks);
      await job.advance('Reading', cursor.fraction);
      await cursor.slide();
    }
    const id = cursor.uint64();
    run.positions.push(cursor.float64(), cursor.float64(), cursor.float64());
    run.colors.push(cursor.uint8(), cursor.uint8(), cursor.uint8());
    const error = cursor.float64();
    const { observed } = run;
    if (!observed) {
      cursor.skipList(TRACK_ITEM_BYTES);
      continue;
    }
    const track = await cursor.list(TRACK_ITEM_BYTES);
    observed.ids.push(id);
    observed.errors.push(error);
    observed.trackLengths.push(track.byteLength / TRACK_ITEM_BYTES);
    for (let at = 0; at < track.byteLength; at += 4) observed.tracks.push(track.getUint32(at, true));
  }
  yield run;
}

async function hasPoints(source: ByteSource): Promise<boolean> {
  return (await readRange(source, 0, 8)).some((byte) => byte !== 0);
}
