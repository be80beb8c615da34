// npm run fuzz [-- --cases N --seed N --only NAME,NAME --threads N]
// Each parser runs in a thread of its own, so that a hang or a full heap costs one case and not the run.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { caseMakerOf, saveCase, tryCase } from './cases.ts';
import { PARSERS, type Parser } from './parsers.ts';

const HANG_SECONDS = 10;
const HEAP_MB = 256;
/** Places in the counters that a thread shares. */
const [CURRENT, READ, REFUSED] = [0, 1, 2];

interface Work {
  name: string;
  seed: number;
  first: number;
  end: number;
  counters: Int32Array;
}

interface Fault {
  index: number;
  text: string;
}

function textOf(error: unknown): string {
  return error instanceof Error ? `${error}\n${error.stack?.match(/^\s+at .*/gm)?.join('\n')}` : String(error);
}

async function runCases({ name, seed, first, end, counters }: Work): Promise<void> {
  const parser = PARSERS.find((one) => one.name === name) as Parser;
  const caseOf = await caseMakerOf(parser);
  for (let index = first; index < end; index++) {
    Atomics.store(counters, CURRENT, index);
    try {
      counters[(await tryCase(parser, caseOf(seed, index))) ? REFUSED : READ]++;
    } catch (error) {
      parentPort?.postMessage({ index, text: textOf(error) } satisfies Fault);
    }
  }
  Atomics.store(counters, CURRENT, end);
}

/** Runs until the cases end or one of them stops the thread. Gives the next case. */
async function runThread(work: Work, faults: Fault[]): Promise<number> {
  const current = (): number => Atomics.load(work.counters, CURRENT);
  work.counters[CURRENT] = -1;
  const thread = new Worker(process.argv[1], { workerData: work, resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  let [last, stillSeconds, text] = [-1, 0, 'never finished'];
  const watch = setInterval(() => {
    [last, stillSeconds] = [current(), current() === last && last >= 0 ? stillSeconds + 1 : 0];
    if (stillSeconds >= HANG_SECONDS) void thread.terminate();
  }, 1000);
  thread.on('message', (fault: Fault) => faults.push(fault));
  thread.on('error', (error) => {
    text = textOf(error);
  });
  await new Promise((resolve) => thread.on('exit', resolve));
  clearInterval(watch);
  if (current() < 0) throw new Error(text);
  if (current() < work.end) faults.push({ index: current(), text });
  return current() + 1;
}

/** Prints a line of counts, and saves the first case of each kind of fault. Gives the number of faults. */
async function fuzz(parser: Parser, seed: number, end: number): Promise<number> {
  const counters = new Int32Array(new SharedArrayBuffer(12));
  const faults: Fault[] = [];
  for (let first = 0; first < end; ) first = await runThread({ name: parser.name, seed, first, end, counters }, faults);
  const kinds = new Map<string, Fault[]>();
  for (const fault of faults) {
    const kind = fault.text.split('\n')[0].replace(/\d+/g, '').slice(0, 70);
    kinds.set(kind, [...(kinds.get(kind) ?? []), fault]);
  }
  const lines = [`${parser.name}: ${counters[READ]} read, ${counters[REFUSED]} refused, ${faults.length} faults`];
  const caseOf = await caseMakerOf(parser);
  for (const [{ index, text }, ...alike] of kinds.values()) {
    const folder = saveCase(parser, seed, index, caseOf(seed, index), text);
    lines.push(`  ${1 + alike.length} like ${folder}: ${text.split('\n')[0]}`);
  }
  console.log(lines.join('\n'));
  return faults.length;
}

async function main(): Promise<void> {
  const option = { type: 'string' } as const;
  const { values } = parseArgs({ options: { cases: option, seed: option, only: option, threads: option } });
  const { cases = 10_000, seed = 1, threads = availableParallelism(), only } = values;
  const waiting = PARSERS.filter(({ name }) => only?.split(',').includes(name) ?? true);
  if (waiting.length === 0) throw new Error(`--only takes ${PARSERS.map(({ name }) => name).join(',')}`);
  console.log(`${cases} cases of seed ${seed} for each of ${waiting.length} parsers`);
  const takeTurns = async (): Promise<void> => {
    for (let parser = waiting.shift(); parser; parser = waiting.shift())
      if ((await fuzz(parser, Number(seed), Number(cases))) > 0) process.exitCode = 1;
  };
  await Promise.all(Array.from({ length: Number(threads) }, takeTurns));
}

// Not awaited: the readers load on demand, and may import this very module in the bundle.
void (isMainThread ? main() : runCases(workerData));
