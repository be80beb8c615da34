import { InputError } from '../../core/errors.ts';
import type { LoopFile } from '../../core/pool.ts';
import type { BlobRef, StoreReader } from '../../core/store.ts';

/** Bytes that can be read at any offset. */
export interface ByteSource extends LoopFile {
  readonly size: number;
}

export interface OpenFile extends ByteSource {
  close(): void;
}

export interface FileSystem {
  open(path: string): Promise<OpenFile>;
  /** The names in a folder, or undefined if `path` is not a folder. */
  list(path: string): Promise<string[] | undefined>;
}

export interface ByteSink {
  append(bytes: Uint8Array): Promise<void>;
  /** Replaces bytes that were already appended, such as a header's totals. */
  patch(offset: number, bytes: Uint8Array): Promise<void>;
}

/** Creates output files. The host shows them under their names only once all are complete. */
export interface Outputs {
  create(path: string): Promise<ByteSink>;
  /**
   * Gives `pick` the names in the folder of `path`. Those that it returns are the rest of what the new files replace:
   * they are removed once all is complete, and refused where a file would not be replaced.
   */
  supersede(path: string, pick: (names: ReadonlySet<string>) => string[]): Promise<void>;
}

/** Up to `length` bytes: fewer at the end of the source. */
export async function readRange(source: ByteSource, offset: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, source.size - offset)));
  await source.read(offset, bytes);
  return bytes;
}

export function sourceFrom(source: ByteSource, start: number): ByteSource {
  const shared = source.shared && { ...source.shared, start: source.shared.start + start };
  return { size: source.size - start, shared, read: (offset, into) => source.read(start + offset, into) };
}

/** Whether the bytes at `at` are the given Latin-1 characters. */
export function hasSignature(bytes: Uint8Array, signature: string, at = 0): boolean {
  return [...signature].every((character, index) => bytes[at + index] === character.charCodeAt(0));
}

export function cutShort(detail: string): InputError {
  return new InputError(`the file is cut short: ${detail}`);
}

/** Pieces in memory, one after another. */
export function sourceOfBytes(...pieces: Uint8Array[]): ByteSource {
  const bytes = joinBytes(pieces);
  return { size: bytes.length, read: async (offset, into) => into.set(bytes.subarray(offset, offset + into.length)) };
}

export function sourceOfBlob(store: StoreReader, { blob, bytes }: BlobRef): ByteSource {
  return { size: bytes, shared: { blob, start: 0 }, read: (offset, into) => store.read(blob, offset, into) };
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}
