import { bytesOf, MEGABYTE } from './scalars.ts';

/** The most bytes that cross between two processes in one message. */
export const PIECE_BYTES = 16 * MEGABYTE;

/** Names a finished blob. Layers hold these in place of their arrays. */
export interface BlobRef {
  blob: string;
  bytes: number;
}

export interface StoreReader {
  /** Fills all of `into`, or fails. */
  read(blob: string, offset: number, into: ArrayBufferView): Promise<void>;
}

/** Byte arrays on disk. Only the job that created a blob, or its pool, writes to it. */
export interface Store extends StoreReader {
  create(): Promise<string>;
  /** Any gap before `offset` reads as zeros. */
  write(blob: string, offset: number, from: ArrayBufferView): Promise<void>;
  remove(blob: string): Promise<void>;
  /** Fails, saying how much is missing, unless there is room for this much more. Call it before long work. */
  needRoom(bytes: number): Promise<void>;
}

export class BlobWriter {
  private constructor(
    private readonly store: Store,
    private readonly blob: string,
    private bytes: number,
  ) {}

  static async create(store: Store): Promise<BlobWriter> {
    return new BlobWriter(store, await store.create(), 0);
  }

  get ref(): BlobRef {
    return { blob: this.blob, bytes: this.bytes };
  }

  async append(from: ArrayBufferView): Promise<void> {
    const offset = this.bytes;
    this.bytes += from.byteLength;
    await this.store.write(this.blob, offset, from);
  }
}

export async function putBlob(store: Store, from: ArrayBufferView): Promise<BlobRef> {
  const writer = await BlobWriter.create(store);
  await writer.append(from);
  return writer.ref;
}

export async function getBlob<T extends ArrayBufferView>(
  store: StoreReader,
  ref: BlobRef,
  arrayType: new (buffer: ArrayBuffer) => T,
): Promise<T> {
  const array = new arrayType(new ArrayBuffer(ref.bytes));
  await store.read(ref.blob, 0, array);
  return array;
}

/** Cuts a view into pieces of at most `size` bytes, each with its offset. */
export function* piecesOf(view: ArrayBufferView, size = PIECE_BYTES): Generator<[number, Uint8Array]> {
  const bytes = bytesOf(view);
  for (let at = 0; at < bytes.length; at += size) yield [at, bytes.subarray(at, at + size)];
}

/** Copies a JSON value, with each blob reference in it replaced. */
export function mapBlobs<T>(value: T, replace: (ref: BlobRef) => BlobRef): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapBlobs(item, replace)) as T;
  if ('blob' in value && 'bytes' in value) return replace(value as BlobRef) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapBlobs(item, replace)])) as T;
}

/** Every blob that a JSON value refers to, once each. */
export function blobsIn(value: unknown): BlobRef[] {
  const found = new Map<string, BlobRef>();
  const visit = (item: unknown): void => {
    if (typeof item !== 'object' || item === null) return;
    if ('blob' in item && 'bytes' in item) found.set(String(item.blob), item as BlobRef);
    // A cloud's chunks are most of its objects, and refer to no blob.
    else for (const [key, child] of Object.entries(item)) if (key !== 'chunks') visit(child);
  };
  visit(value);
  return [...found.values()];
}
