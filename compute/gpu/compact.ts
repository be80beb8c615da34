import source from './compact.wgsl?raw';
import { Kernel } from './kernel.ts';
import { PrefixScan, SCAN_KERNELS } from './scan.ts';
import type { GpuSession } from './session.ts';

const GROUP_SIZE = 64;
const listFlagged = new Kernel(source, 'listFlagged');
export const COMPACT_KERNELS = [listFlagged, ...SCAN_KERNELS];

/** Stream compaction, so that a later kernel runs on the chosen items alone, with no count read back first. */
export class Compaction {
  /** The caller writes 1 or 0 for each item. */
  readonly flags: GPUBuffer;
  /** The indices of the flagged items, ascending. */
  readonly items: GPUBuffer;
  /** For an indirect dispatch of a workgroup for each of `items`, of which there may be up to `MAX_GROUPS`. */
  readonly groups: GPUBuffer;
  private readonly scan: PrefixScan;

  constructor(
    private readonly session: GpuSession,
    private readonly count: number,
  ) {
    this.flags = session.buffer('flags', 4 * (count + 1));
    this.items = session.buffer('flagged items', 4 * count);
    this.groups = session.indirectBuffer('flagged groups');
    this.scan = new PrefixScan(session, count + 1);
  }

  encode(): void {
    const { flags, items, groups, count } = this;
    this.scan.encode(flags, count + 1);
    this.session.dispatch(listFlagged, Math.ceil(count / GROUP_SIZE), { places: flags, items, groups }, { count });
  }

  release(): void {
    for (const buffer of [this.flags, this.items, this.groups]) this.session.free(buffer);
    this.scan.release();
  }
}
