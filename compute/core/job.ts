import { CancelledError } from './errors.ts';
import type { Pool } from './pool.ts';
import { MEGABYTE } from './scalars.ts';
import type { Store } from './store.ts';

export const DEFAULT_MEMORY_MB = 1024;
export const MIN_MEMORY_MB = 16;

/** How long a job may hold its thread before it lets a cancel message in. */
const YIELD_INTERVAL_MS = 50;

export interface Progress {
  stage: string;
  /** 0 to 1, within the stage. */
  fraction: number;
}

export interface JobOptions {
  store: Store;
  pool?: Pool;
  memoryMb?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** What the host gives to any long piece of work: reading, writing or a tool. */
export class Job {
  readonly store: Store;
  readonly pool: Pool | undefined;
  /** Bytes that a tool may use for working buffers, on the device and off it. */
  readonly memoryBudget: number;
  readonly warnings: string[] = [];
  private lastYield = performance.now();
  private stage = '';
  private fraction = 0;

  constructor(private readonly options: JobOptions) {
    this.store = options.store;
    this.pool = options.pool;
    this.memoryBudget = (options.memoryMb ?? DEFAULT_MEMORY_MB) * MEGABYTE;
  }

  /** For a further job that is to stop with this one. */
  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  /** What was last reported. */
  get progress(): Progress {
    return { stage: this.stage, fraction: this.fraction };
  }

  warn(message: string): void {
    if (!this.warnings.includes(message)) this.warnings.push(message);
  }

  /** Reports progress, and throws if the job was cancelled. Cheap enough to call for every batch. */
  async advance(stage: string, fraction: number): Promise<void> {
    const due = performance.now() - this.lastYield > YIELD_INTERVAL_MS;
    if (due || stage !== this.stage) this.options.onProgress?.({ stage, fraction: Math.min(1, fraction) });
    this.stage = stage;
    this.fraction = fraction;
    if (due) {
      await nextTurn();
      this.lastYield = performance.now();
    }
    if (this.options.signal?.aborted) throw new CancelledError();
  }
}

/** A timer would do, but on Windows the shortest takes 15.6 ms. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise<void>((resolve) => {
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  }).finally(() => port1.close());
}
