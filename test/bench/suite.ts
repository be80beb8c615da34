import { spawnSync } from 'node:child_process';

// biome-ignore lint/suspicious/noExplicitAny: any function of JSON values will do
export type ChildTask = (...args: any[]) => Promise<unknown>;

export interface BenchOptions {
  isQuick: boolean;
  /** Runs the cases that are too long for a usual run, in place of the others. */
  isHuge: boolean;
  /** Whether this run's figures go into the docs. */
  publishes: boolean;
  /** Scratch space for input files, shared by all suites. */
  folder: string;
  /** The user's own, to add to those of a suite that compares with peers. */
  meshes: string[];
  /** Another build's `meshwright.js`, for the comparison to time too. */
  against?: string;
}

/** Each file in `suites/` exports one as `suite`. */
export interface Suite {
  name: string;
  /** Whether it runs only when it is named. */
  isExtra?: boolean;
  /** Those that `inChild` may run. Their names differ across all suites. */
  tasks: ChildTask[];
  /** Markdown tables. Empty if it has nothing for this kind of run. */
  report(options: BenchOptions): Promise<string>;
}

/**
 * Runs a task in a process of its own, for its own peak memory and to hide what drivers print.
 * Undefined if it needs an adapter and there is none.
 */
export function inChild<Task extends ChildTask>(
  task: Task,
  ...args: Parameters<Task>
): Awaited<ReturnType<Task>> | undefined {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--expose-gc', process.argv[1], '--child', JSON.stringify([task.name, args])],
    { encoding: 'utf8' },
  );
  if (status === 0) return JSON.parse(stdout);
  if (stderr.includes('no WebGPU adapter')) return undefined;
  throw new Error(stderr);
}

/** The child's side of `inChild`. */
export async function answerParent(request: string, tasks: ChildTask[]): Promise<void> {
  const [name, args] = JSON.parse(request) as [string, unknown[]];
  const result = await tasks.find((task) => task.name === name)?.(...args);
  process.stdout.write(JSON.stringify(result), () => process.exit());
}
