import { join } from 'node:path';
import { runCommand, type Summary } from '../command.ts';

const MAX_RUNS = 3;
const ENOUGH_MS = 10_000;

export interface Scan {
  name: string;
  path: string;
}

export interface Setting {
  folder: string;
  isQuick: boolean;
  scan: Scan;
  /** A mesh with few holes, which can be reduced to the paper's 128 faces for the isoptic surface. */
  viewed: Scan;
  /** Another build's `meshwright.js`, to time on the same commands. */
  against?: string;
}

/** One program's showing. */
export interface Entry {
  who: string;
  computeMs: number;
  /** From the start of its process to the end, reading and writing included. */
  wholeMs?: number;
  peakMb?: number;
  /** Timed on an even part of the work, and multiplied up. */
  isScaled?: boolean;
  isPeer?: boolean;
  output?: string;
  facts: Summary;
}

export type Rival = () => Entry | undefined;

/** One job, for every program that can do it. */
export interface Contest {
  title: string;
  /** The command, without its output. */
  words: string[];
  extension: string;
  /** The same on a tenth of the input. */
  tenth?: string[];
  /** The paper's plain method, then the peers. One that is not installed gives undefined. */
  rivals: Rival[];
  /** A few words on each one's result. It may add to their facts. */
  judge(entries: Entry[]): Promise<string[]>;
  /** Is called after `judge`. */
  agree(gpu: Summary, cpu: Summary): boolean;
}

export interface Result {
  title: string;
  /** The first is the path that `auto` takes. */
  entries: (Entry & { quality: string })[];
  gpu?: Entry;
  /** The GPU path of the build that is `against`. */
  other?: Entry;
  /** The first entry's compute time over that for a tenth of the input. */
  growth?: number;
  agrees?: boolean;
}

export function isClose(a: number, b: number, share: number): boolean {
  return Math.abs(a - b) <= share * Math.max(Math.abs(a), Math.abs(b));
}

/** Other work on the machine only ever adds time, so the quickest run is the truest. */
export function quickest(run: Rival, isQuick = false): Entry | undefined {
  const start = performance.now();
  let best = run();
  for (let runs = 1; best && runs < (isQuick ? 1 : MAX_RUNS) && performance.now() - start < ENOUGH_MS; runs++) {
    const next = run() as Entry;
    if ((next.wholeMs ?? next.computeMs) < (best.wholeMs ?? best.computeMs)) best = next;
  }
  return best;
}

export function ours(who: string, words: string[], output: string, command?: string): Rival {
  return () => {
    const run = runCommand([...words, '-o', output, '--force'], command);
    if (!run) return undefined;
    const { summary: facts, wholeMs } = run;
    return { who, computeMs: facts.computeMs, wholeMs, peakMb: facts.peakMemoryMb, output, facts };
  };
}

export async function hold(
  contest: Contest,
  { folder, isQuick, against }: Pick<Setting, 'folder' | 'isQuick' | 'against'>,
): Promise<Result> {
  const { title, words, tenth, extension } = contest;
  console.error(title);
  const on = (backend: string, given: string[], name = backend, command?: string): Entry | undefined => {
    const output = join(folder, `${name}.${extension}`);
    const entry = quickest(ours('', [...given, '--backend', backend], output, command), isQuick);
    return entry && { ...entry, who: `${entry.facts.backend.toUpperCase()} path` };
  };
  const auto = on('auto', words) as Entry;
  const isOnGpu = auto.facts.backend === 'gpu';
  const second = on(isOnGpu ? 'cpu' : 'gpu', words);
  const [gpu, cpu] = isOnGpu ? [auto, second] : [second, auto];
  const other = against ? on('gpu', words, 'other', against) : undefined;
  const small = tenth && on(auto.facts.backend, tenth, 'tenth');
  const entries = [auto, second, ...contest.rivals.map((run) => quickest(run, isQuick))].filter(
    (entry) => entry !== undefined,
  );
  const qualities = await contest.judge(entries);
  return {
    title,
    entries: entries.map((entry, index) => ({ ...entry, quality: qualities[index] })),
    gpu,
    other,
    growth: small && auto.computeMs / small.computeMs,
    agrees: gpu && cpu && contest.agree(gpu.facts, cpu.facts),
  };
}
