import type { Job } from '../../core/job.ts';
import type { LoopCall, LoopFile, LoopResults } from '../../core/pool.ts';
import { type Loop, takeRanges } from '../../parallel/parallel-for.ts';

const LOOP_FILES = import.meta.glob<Record<string, Partial<Loop>>>('../../**/*.loop.ts');

export async function loopNamed(name: string): Promise<Loop> {
  const ending = `/${name.split(':')[0]}.loop.ts`;
  for (const [path, load] of Object.entries(LOOP_FILES)) {
    const loop = path.endsWith(ending) && Object.values(await load()).find((exported) => exported.name === name);
    if (loop) return loop as Loop;
  }
  throw new Error(`there is no loop named ${name}`);
}

export async function runLoopJob({ store }: Job, call: LoopCall, file?: LoopFile): Promise<LoopResults> {
  const results: LoopResults = [];
  for await (const taken of takeRanges(await loopNamed(call.loop), call, store, file)) results.push(taken);
  return results;
}
