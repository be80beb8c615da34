import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import { streamDecoder } from '../text/decode-text.ts';
import { type ByteSource, hasSignature, readRange, sourceFrom, sourceOfBlob } from './files.ts';
import { Gunzip } from './gunzip.ts';

const READ_BYTES = MEGABYTE;
/** Of UTF-8's byte-order mark, which is the longest. */
const MARK_BYTES = 3;
/** Geometry compresses twenty to one at best; deflate itself can reach a thousand to one. */
const MAX_RATIO = 250;
const RATIO_FREE_BYTES = 64 * MEGABYTE;

export function checkExpansion(what: string, expandedBytes: number, packedBytes: number): void {
  if (expandedBytes > RATIO_FREE_BYTES && expandedBytes > MAX_RATIO * packedBytes)
    throw new InputError(`${what} expands more than ${MAX_RATIO} times, which is the limit`);
}

/** Takes off what may wrap any format: gzip, then UTF-16 or a byte-order mark. Copies go to scratch space. */
export async function unwrap(job: Job, source: ByteSource): Promise<ByteSource> {
  const plain = (await isGzip(source)) ? await spill(job, inflate(job, source)) : source;
  return (await asUtf8InPlace(plain)) ?? spill(job, toUtf8(job, plain));
}

/** Undefined where `unwrap` would have to copy the whole file. */
export async function unwrapInPlace(source: ByteSource): Promise<ByteSource | undefined> {
  return (await isGzip(source)) ? undefined : asUtf8InPlace(source);
}

export async function isGzip(source: ByteSource): Promise<boolean> {
  return hasSignature(await readRange(source, 0, 3), '\x1f\x8b\x08');
}

async function asUtf8InPlace(source: ByteSource): Promise<ByteSource | undefined> {
  const marked = getBOMEncoding(await readRange(source, 0, MARK_BYTES));
  if (!marked) return source;
  return marked === 'utf-8' ? sourceFrom(source, MARK_BYTES) : undefined;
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

async function* toUtf8(job: Job, source: ByteSource): AsyncGenerator<Uint8Array> {
  const decoder = streamDecoder(await readRange(source, 0, MARK_BYTES));
  for (let offset = 0; offset < source.size; offset += READ_BYTES) {
    const text = decoder.decode(await readRange(source, offset, READ_BYTES), { stream: true });
    yield new TextEncoder().encode(text);
    await job.advance('Decoding', offset / source.size);
  }
}
