import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import { type ByteSource, hasSignature, readRange, sourceFrom, sourceOfBlob } from './files.ts';
import { Gunzip } from './gunzip.ts';

const READ_BYTES = MEGABYTE;
/** Geometry compresses twenty to one at best; deflate itself can reach a thousand to one. */
const MAX_RATIO = 250;
const RATIO_FREE_BYTES = 64 * MEGABYTE;

export function checkExpansion(what: string, expandedBytes: number, packedBytes: number): void {
  if (expandedBytes > RATIO_FREE_BYTES && expandedBytes > MAX_RATIO * packedBytes)
    throw new InputError(`${what} expands more than ${MAX_RATIO} times, which is the limit`);
}

/** Takes off what may wrap any format: gzip, then UTF-16 or a byte-order mark. Copies go to scratch space. */
export async function unwrap(job: Job, source: ByteSource): Promise<ByteSource> {
  const isGzip = hasSignature(await readRange(source, 0, 3), '\x1f\x8b\x08');
  const plain = isGzip ? await spill(job, inflate(job, source)) : source;
  const mark = await readRange(plain, 0, 3);
  if (hasSignature(mark, '\xef\xbb\xbf')) return sourceFrom(plain, 3);
  if (hasSignature(mark, '\xff\xfe')) return spill(job, toUtf8(job, plain, 'utf-16le'));
  if (hasSignature(mark, '\xfe\xff')) return spill(job, toUtf8(job, plain, 'utf-16be'));
  return plain;
}

/** Undefined where `unwrap` would have to copy the whole file. */
export async function unwrapInPlace(source: ByteSource): Promise<ByteSource | undefined> {
  const mark = await readRange(source, 0, 3);
  if (['\x1f\x8b\x08', '\xff\xfe', '\xfe\xff'].some((signature) => hasSignature(mark, signature))) return undefined;
  return hasSignature(mark, '\xef\xbb\xbf') ? sourceFrom(source, 3) : source;
}

async function spill(job: Job, pieces: AsyncIterable<Uint8Array>): Promise<ByteSource> {
  const writer = await BlobWriter.create(job.store);
  for await (const piece of pieces) await writer.append(piece);
  return sourceOfBlob(job.store, writer.ref);
}

async function* inflate(job: Job, source: ByteSource): AsyncGenerator<Uint8Array> {
  const gunzip = new Gunzip(source);
  try {
    for (let inflated = 0, piece = await gunzip.next(); piece; piece = await gunzip.next()) {
      inflated += piece.length;
      checkExpansion('the gzip data', inflated, gunzip.offset);
      yield piece;
      await job.advance('Decompressing', gunzip.offset / source.size);
    }
  } finally {
    await gunzip.cancel();
  }
}

async function* toUtf8(job: Job, source: ByteSource, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for (let offset = 0; offset < source.size; offset += READ_BYTES) {
    const text = decoder.decode(await readRange(source, offset, READ_BYTES), { stream: true });
    yield new TextEncoder().encode(text);
    await job.advance('Decoding', offset / source.size);
  }
}
