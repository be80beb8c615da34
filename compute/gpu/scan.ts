import { Kernel } from './kernel.ts';
import source from './scan.wgsl?raw';
import type { GpuSession } from './session.ts';

const RUN = 32;
const GROUP_SIZE = 64;
const sumRuns = new Kernel(source, 'sumRuns');
const scanRuns = new Kernel(source, 'scanRuns');
export const SCAN_KERNELS = [sumRuns, scanRuns];

/** The total of values whose sum does not fit in 32 bits. */
export const SCAN_OVERFLOW = 0xffffffff;

/** Replaces uint32 values with the sum of those before them. */
export class PrefixScan {
  /** The totals of the runs of the level below, down to a level of one value. */
  private readonly levels: GPUBuffer[] = [];
  private total: GPUBuffer | undefined;

  constructor(
    private readonly session: GpuSession,
    capacity: number,
  ) {
    let count = capacity;
    do {
      count = Math.ceil(count / RUN);
      this.levels.push(session.buffer('scan totals', 4 * count));
    } while (count > 1);
  }

  encode(values: GPUBuffer, count: number, level = 0): void {
    const runs = Math.ceil(count / RUN);
    const groups = Math.ceil(runs / GROUP_SIZE);
    const runTotals = this.levels[level];
    this.session.dispatch(sumRuns, groups, { values, runTotals }, { count });
    if (runs > 1) this.encode(runTotals, runs, level + 1);
    else this.total = runTotals;
    this.session.dispatch(scanRuns, groups, { values, runTotals }, { count });
  }

  release(): void {
    for (const level of this.levels) this.session.free(level);
  }

  /** The sum of all the values of the last scan, which must have had at least one. */
  async readTotal(): Promise<number> {
    if (!this.total) throw new Error('nothing has been scanned');
    return (await this.session.download(this.total, new Uint32Array(1)))[0];
  }
}
