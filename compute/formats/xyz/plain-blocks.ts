// Parses a table's blocks on the pool. One with any unusual line is left to the reader, which knows its line numbers.

import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { inOrder, type StoreTask, workersFor } from '../../parallel/tasks.ts';
import { type ByteSource, sourceOfBytes } from '../io/files.ts';
import { CellScanner } from '../text/cell-scanner.ts';
import type { Dialect } from '../text/cells.ts';
import { LineScanner } from '../text/line-scanner.ts';

export const SHARED_BLOCK_BYTES = 4 * MEGABYTE;
const LEAST_SHARED_BYTES = 4 * SHARED_BLOCK_BYTES;
const BYTES_PER_WORKER = 40e6;
const RUN_VALUES = 2 ** 15;

interface BlockRequest extends Dialect {
  text: Uint8Array;
  slots: number[];
}

/** Gives the records of a block's lines, in runs, or null unless all are plain rows. */
export const PARSE_BLOCK: StoreTask<BlockRequest, Float64Array[] | null> = {
  name: 'parse-block',
  load: async () => parseBlock,
};

/** An answer for each block of `SHARED_BLOCK_BYTES`. Undefined where sharing the work would not pay. */
export function plainBlocks(
  job: Job,
  source: ByteSource,
  { separator, decimalMark }: Dialect,
  slots: Int32Array,
): AsyncGenerator<Float64Array[] | null> | undefined {
  const workers = Math.min(job.pool?.size ?? 1, workersFor(job, BYTES_PER_WORKER));
  if (workers < 2 || source.size < LEAST_SHARED_BYTES) return undefined;
  async function* requests(): AsyncGenerator<BlockRequest> {
    const scanner = new LineScanner(source, SHARED_BLOCK_BYTES);
    // The reader meets the same fault, and reports it with its line.
    while (await scanner.nextBlock().catch(() => false))
      yield { text: scanner.block.slice(), separator, decimalMark, slots: [...slots] };
  }
  return inOrder(job, PARSE_BLOCK, requests(), workers);
}

async function parseBlock(_: Job, request: BlockRequest): Promise<Float64Array[] | null> {
  const scanner = new CellScanner(sourceOfBytes(request.text), request, request.text.length);
  await scanner.nextBlock();
  const slots = Int32Array.from(request.slots);
  const width = Math.max(...slots) + 1;
  const values = new Float64Array(width * Math.ceil(RUN_VALUES / width));
  const runs: Float64Array[] = [];
  for (let filled = fill(scanner, slots, width, values); filled !== 0; filled = fill(scanner, slots, width, values)) {
    if (filled < 0) return null;
    runs.push(values.slice(0, filled));
  }
  return runs;
}

/** Negative at an unusual line. */
function fill(scanner: CellScanner, slots: Int32Array, width: number, values: Float64Array): number {
  let at = 0;
  for (; at < values.length && scanner.nextLine(); at += width) if (!scanner.plainRow(slots, values, at)) return -1;
  return at;
}
