// Parses a table's blocks on the pool. One with any unusual line is left to the reader, which knows its line numbers.

import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter, putBlob } from '../../core/store.ts';
import { inOrder, type StoreTask, workersFor } from '../../parallel/tasks.ts';
import { type ByteSource, sourceOfBlob } from '../io/files.ts';
import { CellScanner } from '../text/cell-scanner.ts';
import type { Dialect } from '../text/cells.ts';
import { LineScanner } from '../text/line-scanner.ts';

export const SHARED_BLOCK_BYTES = 4 * MEGABYTE;
const LEAST_SHARED_BYTES = 4 * SHARED_BLOCK_BYTES;
const BYTES_PER_WORKER = 40e6;
const RUN_VALUES = 2 ** 15;

interface BlockRequest extends Dialect {
  text: BlobRef;
  slots: number[];
}

/** Gives the float64 records of a block's lines, or null unless all are plain rows. It removes the text. */
export const PARSE_BLOCK: StoreTask<BlockRequest, BlobRef | null> = {
  name: 'parse-block',
  load: async () => parseBlock,
};

/** An answer for each block of `SHARED_BLOCK_BYTES`. Undefined where sharing the work would not pay. */
export function plainBlocks(
  job: Job,
  source: ByteSource,
  { separator, decimalMark }: Dialect,
  slots: Int32Array,
): AsyncGenerator<BlobRef | null> | undefined {
  const workers = Math.min(job.pool?.size ?? 1, workersFor(job, BYTES_PER_WORKER));
  if (workers < 2 || source.size < LEAST_SHARED_BYTES) return undefined;
  async function* requests(): AsyncGenerator<BlockRequest> {
    const scanner = new LineScanner(source, SHARED_BLOCK_BYTES);
    // The reader meets the same fault, and reports it with its line.
    while (await scanner.nextBlock().catch(() => false))
      yield { text: await putBlob(job.store, scanner.block), separator, decimalMark, slots: [...slots] };
  }
  return inOrder(job, PARSE_BLOCK, requests(), workers);
}

async function parseBlock({ store }: Job, request: BlockRequest): Promise<BlobRef | null> {
  const { text } = request;
  const scanner = new CellScanner(sourceOfBlob(store, text), request, text.bytes);
  await scanner.nextBlock();
  await store.remove(text.blob);
  const slots = Int32Array.from(request.slots);
  const width = Math.max(...slots) + 1;
  const values = new Float64Array(width * Math.ceil(RUN_VALUES / width));
  const writer = await BlobWriter.create(store);
  for (let filled = values.length; filled === values.length; ) {
    filled = fill(scanner, slots, width, values);
    if (filled < 0) {
      await store.remove(writer.ref.blob);
      return null;
    }
    await writer.append(values.subarray(0, filled));
  }
  return writer.ref;
}

/** Negative at an unusual line. */
function fill(scanner: CellScanner, slots: Int32Array, width: number, values: Float64Array): number {
  let at = 0;
  for (; at < values.length && scanner.nextLine(); at += width) if (!scanner.plainRow(slots, values, at)) return -1;
  return at;
}
