import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, isFloat, MEGABYTE, type NumberType, readScalar, SCALAR_BYTES } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import type { FaceList } from '../../geometry/face-list.ts';
import { type ByteSource, cutShort, sourceFrom } from '../io/files.ts';
import { LineScanner } from '../text/line-scanner.ts';
import type { PlyElement, PlyHeader } from './header.ts';

/** The values after a PLY header, row by row, whatever their encoding. */
export interface PlyBody {
  /** Moves to the next row if it is in memory. If not, `refill` and ask again. */
  startRow(): boolean;
  /** False at the end of the file. */
  refill(): Promise<boolean>;
  value(type: NumberType): number;
  /** Whether the row ran past the end of the file. */
  readonly isOverrun: boolean;
  readonly fraction: number;
  error(cause: string): InputError;
}

/** A row is read only with this much in memory, so no row may be longer. */
const MAX_ROW_BYTES = MEGABYTE;

export class BinaryBody implements PlyBody {
  isOverrun = false;
  private window?: Uint8Array;
  private view = dataViewOf(new Uint8Array(0));
  private at = 0;
  /** A row may start up to here. */
  private lastStart = -1;

  constructor(
    private readonly source: ByteSource,
    private windowOffset: number,
    private readonly isLittleEndian: boolean,
  ) {}

  get offset(): number {
    return this.windowOffset + this.at;
  }

  get fraction(): number {
    return this.offset / this.source.size;
  }

  /** Passes over bytes that were read some other way. */
  skip(bytes: number): void {
    this.at += bytes;
  }

  startRow(): boolean {
    return this.at <= this.lastStart;
  }

  async refill(): Promise<boolean> {
    this.windowOffset = this.offset;
    this.at = 0;
    const left = Math.max(0, this.source.size - this.windowOffset);
    this.window ??= new Uint8Array(Math.min(left, 4 * MAX_ROW_BYTES));
    const bytes = this.window.subarray(0, left);
    await this.source.read(this.windowOffset, bytes);
    this.view = dataViewOf(bytes);
    const isLast = this.windowOffset + bytes.length >= this.source.size;
    this.lastStart = bytes.length - (isLast ? 1 : MAX_ROW_BYTES);
    return bytes.length > 0;
  }

  /**
   * Adds up to `limit` of the loaded rows, while each is a count of 3 in a byte and three sound 32-bit indices,
   * followed by `spareBytes`. Gives how many there were.
   */
  takeTriangles(faces: FaceList, vertexCount: number, spareBytes: number, limit: number): number {
    const { view, isLittleEndian } = this;
    const stride = 13 + spareBytes;
    const most = Math.min(limit, Math.floor((view.byteLength - this.at) / stride));
    let { at } = this;
    let taken = 0;
    for (; taken < most && view.getUint8(at) === 3; taken++, at += stride) {
      const a = view.getInt32(at + 1, isLittleEndian);
      const b = view.getInt32(at + 5, isLittleEndian);
      const c = view.getInt32(at + 9, isLittleEndian);
      if ((a | b | c) < 0 || a >= vertexCount || b >= vertexCount || c >= vertexCount) break;
      faces.addTriangle(a, b, c);
    }
    this.at = at;
    return taken;
  }

  value(type: NumberType): number {
    const { at } = this;
    this.at += SCALAR_BYTES[type];
    if (this.at <= this.view.byteLength) return readScalar(this.view, at, type, this.isLittleEndian);
    if (this.offset <= this.source.size)
      throw this.error(`a row is over ${MAX_ROW_BYTES / MEGABYTE} MB long, which is the limit`);
    this.isOverrun = true;
    return 0;
  }

  error(cause: string): InputError {
    return new InputError(`byte ${grouped(this.offset)}: ${cause}`);
  }
}

class TextBody implements PlyBody {
  readonly isOverrun = false;
  private readonly scanner: LineScanner;
  private isInRow = false;

  constructor(source: ByteSource, header: PlyHeader) {
    this.scanner = new LineScanner(sourceFrom(source, header.bodyOffset));
    this.scanner.line = header.lineCount;
  }

  get fraction(): number {
    return this.scanner.fraction;
  }

  startRow(): boolean {
    if (this.isInRow && this.scanner.hasMore()) throw this.error('the line has more values than the header lists');
    do this.isInRow = this.scanner.nextLine();
    while (this.isInRow && !this.scanner.hasMore());
    return this.isInRow;
  }

  refill(): Promise<boolean> {
    return this.scanner.nextBlock();
  }

  value(type: NumberType): number {
    const value = this.scanner.number();
    if (!isFloat(type) && !Number.isInteger(value))
      throw this.error(`${value} is not a whole number, as the header says it is`);
    return value;
  }

  error(cause: string): InputError {
    return this.scanner.error(cause);
  }
}

export function openBody(source: ByteSource, header: PlyHeader): PlyBody {
  if (header.encoding === 'ascii') return new TextBody(source, header);
  return new BinaryBody(source, header.bodyOffset, header.encoding === 'binary_little_endian');
}

export function missingRows({ name, count }: PlyElement, found: number): InputError {
  return cutShort(`its header promises ${grouped(count)} "${name}" rows, but it holds ${grouped(found)}`);
}

/** Calls `readRow` for rows `first` to `end` of an element, but for those that `takeRows` says it has read. */
export async function readRows(
  job: Job,
  body: PlyBody,
  element: PlyElement,
  [first, end]: [number, number],
  readRow: (row: number) => void,
  takeRows?: (limit: number) => number,
): Promise<void> {
  const readLoadedRows = (from: number): number => {
    let row = from;
    while (row < end && body.startRow()) {
      const taken = takeRows?.(end - row) ?? 0;
      if (taken === 0) readRow(row);
      if (body.isOverrun) throw missingRows(element, row);
      row += taken || 1;
    }
    return row;
  };
  for (let row = readLoadedRows(first); row < end; row = readLoadedRows(row)) {
    await job.advance('Reading', body.fraction);
    if (!(await body.refill())) throw missingRows(element, row);
  }
}

export function skipProperty(body: PlyBody, type: NumberType, lengthType: NumberType | undefined): void {
  const length = lengthType ? body.value(lengthType) : 1;
  for (let i = 0; i < length && !body.isOverrun; i++) body.value(type);
}
