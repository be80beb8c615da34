import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, isFloat, MEGABYTE, type NumberType, readScalar, SCALAR_BYTES } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { type ByteSource, cutShort, readRange, sourceFrom } from '../io/files.ts';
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
    const bytes = await readRange(this.source, this.windowOffset, 8 * MAX_ROW_BYTES);
    this.view = dataViewOf(bytes);
    const isLast = this.windowOffset + bytes.length >= this.source.size;
    this.lastStart = bytes.length - (isLast ? 1 : MAX_ROW_BYTES);
    return bytes.length > 0;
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

/** Calls `readRow` for rows `first` to `end` of an element. */
export async function readRows(
  job: Job,
  body: PlyBody,
  element: PlyElement,
  [first, end]: [number, number],
  readRow: (row: number) => void,
): Promise<void> {
  const readLoadedRows = (from: number): number => {
    let row = from;
    for (; row < end && body.startRow(); row++) {
      readRow(row);
      if (body.isOverrun) throw missingRows(element, row);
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
