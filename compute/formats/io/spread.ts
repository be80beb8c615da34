// Takes a few points from all over a big file, to show while the whole is read.
import type { Records } from '../../geometry/records.ts';
import { gather } from '../../geometry/reorder.ts';
import { type ByteSource, readRange } from './files.ts';

const RUNS = 1024;
const RUN_BYTES = 65_536;
/** After this long, as on a slow or distant disk, the rest is taken in a few long runs. */
const PATIENCE_MS = 800;
const HURRIED_RUNS = 4;
const [LF, CR] = [0x0a, 0x0d];

export interface RecordRun {
  /** Where in the file it starts, from 0 to 1. */
  fraction: number;
  /** How many points to take. */
  quota: number;
  isHurried: boolean;
  /** Set by the taker, so that later runs make up for a short one. */
  taken: number;
}

/** Evenly spaced places, in an order that covers the whole file however early it stops. */
export function* spreadRuns(wanted: number, runs: number): Generator<RecordRun> {
  const start = performance.now();
  const bits = Math.ceil(Math.log2(runs));
  let [left, runsLeft, isHurried] = [wanted, runs, false];
  for (let index = 0; index < 2 ** bits && left > 0; index++) {
    let place = 0;
    for (let bit = 0; bit < bits; bit++) place = 2 * place + ((index >> bit) & 1);
    if (place >= runs) continue;
    if (!isHurried && performance.now() - start > PATIENCE_MS) {
      [isHurried, runsLeft] = [true, Math.min(runsLeft, HURRIED_RUNS)];
    }
    const run = { fraction: place / runs, quota: Math.ceil(left / Math.max(1, runsLeft--)), isHurried, taken: 0 };
    yield run;
    left -= run.taken;
  }
}

/** At most `quota` of the records, evenly spaced. */
export function spacedRecords(records: Records, stride: number, quota: number): Records {
  if (records.count <= quota) return records;
  const order = new Uint32Array(quota).map((_, i) => Math.floor((i * records.count) / quota));
  return { bytes: gather(records.bytes, stride, order), count: quota };
}

/** About `wanted` of the `count` fixed-size records that begin at byte `start`. */
export async function spreadRecords(
  source: ByteSource,
  start: number,
  stride: number,
  count: number,
  wanted: number,
): Promise<Records> {
  if (count <= wanted) return { bytes: await readRange(source, start, count * stride), count };
  const bytes = new Uint8Array(wanted * stride);
  let filled = 0;
  for (const run of spreadRuns(wanted, RUNS)) {
    const first = Math.floor(run.fraction * count);
    const reach = Math.max(run.quota, Math.floor(Math.min(RUN_BYTES / stride, count / RUNS)));
    const length = Math.min(reach, count - first);
    const read = { bytes: await readRange(source, start + first * stride, length * stride), count: length };
    const records = spacedRecords(read, stride, run.quota);
    bytes.set(records.bytes, filled * stride);
    run.taken = records.count;
    filled += records.count;
  }
  return { bytes: bytes.subarray(0, filled * stride), count: filled };
}

/** About `wanted` whole lines from byte `start` on, each ending in LF. */
export async function spreadLines(source: ByteSource, start: number, wanted: number): Promise<Records> {
  const size = source.size - start;
  const first = await readRange(source, start, RUN_BYTES);
  const lineBytes = first.length / Math.max(1, linesIn(first, 0, Infinity).length);
  const lines: Uint8Array[] = [];
  for (const run of spreadRuns(wanted, RUNS)) {
    const length = Math.ceil(1.25 * lineBytes * (run.quota + 2));
    const room = run.isHurried ? length : Math.min(length, Math.floor(size / RUNS));
    const bytes = await readRange(source, start + Math.floor(run.fraction * size), Math.min(room, 64 * RUN_BYTES));
    const taken = linesIn(bytes, run.fraction > 0 ? 1 : 0, run.quota);
    for (const line of taken) lines.push(line);
    run.taken = taken.length;
  }
  const bytes = new Uint8Array(lines.reduce((sum, line) => sum + line.length + 1, 0)).fill(LF);
  let at = 0;
  for (const line of lines) {
    bytes.set(line, at);
    at += line.length + 1;
  }
  return { bytes, count: lines.length };
}

/** Up to `limit` lines that end inside `bytes` and are not empty, after the first `skipped` breaks. */
function linesIn(bytes: Uint8Array, skipped: number, limit: number): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let at = 0, start = 0, breaks = 0; at < bytes.length && lines.length < limit; at++) {
    if (bytes[at] !== LF && bytes[at] !== CR) continue;
    if (breaks++ >= skipped && at > start) lines.push(bytes.subarray(start, at));
    start = at + 1;
  }
  return lines;
}
