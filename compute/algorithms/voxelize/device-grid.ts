import { Reusable } from '../../geometry/cloud/reusable.ts';
import {
  BRICK_WORDS,
  type BrickLookup,
  EMPTY_BRICK,
  FIRST_STORED_BRICK,
  FULL_BRICK,
  lookUpBrick,
} from '../../geometry/voxel-grid.ts';
import { COMPACT_KERNELS, Compaction } from '../../gpu/compact.ts';
import type { Gpu } from '../../gpu/device.ts';
import { Kernel } from '../../gpu/kernel.ts';
import { reduceKernel, reduceSegments, TOTAL_WORDS } from '../../gpu/reduce.ts';
import type { GpuSession } from '../../gpu/session.ts';
import source from './device-grid.wgsl?raw';
import { denseBricks, type PartLayout } from './grid-space.ts';

const GROUP_SIZE = 64;
const flagMixedBricks = new Kernel(source, 'flagMixedBricks');
const gatherBricks = new Kernel(source, 'gatherBricks');

export function readBackKernels(gpu: Gpu): Kernel[] {
  return gpu.sharesCores ? [] : [reduceKernel, flagMixedBricks, gatherBricks, ...COMPACT_KERNELS];
}

/** One part of a grid on the device, with every brick. From a graphics card it is read back sparse. */
export class DeviceGrid {
  readonly words: GPUBuffer;
  private readonly totals: GPUBuffer;
  private readonly gathered: GPUBuffer;
  private readonly mixed: Compaction;
  private readonly bricks: number;
  private readonly room = new Reusable(Uint32Array);

  constructor(
    private readonly session: GpuSession,
    { slabWords, slabsPerPart }: PartLayout,
  ) {
    this.bricks = slabWords / BRICK_WORDS;
    this.words = session.buffer('voxel grid', 4 * slabWords * slabsPerPart);
    this.totals = session.buffer('brick totals', 4 * TOTAL_WORDS * this.bricks);
    this.gathered = session.buffer('mixed bricks', session.gpu.sharesCores ? 0 : 4 * slabWords);
    this.mixed = new Compaction(session, this.bricks);
  }

  /** Valid until the next call. */
  async readSlab(slab: number): Promise<BrickLookup> {
    const { session, words, totals, gathered, mixed, bricks } = this;
    const first = slab * bricks * BRICK_WORDS;
    if (session.gpu.sharesCores)
      return denseBricks(await session.download(words, this.room.take(bricks * BRICK_WORDS), 4 * first));
    const params = { first: first / 4, bricks };
    reduceSegments(session, words, { first, length: BRICK_WORDS, count: bricks }, totals);
    session.dispatch(flagMixedBricks, Math.ceil(bricks / GROUP_SIZE), { totals, flags: mixed.flags }, params);
    mixed.encode();
    session.dispatch(gatherBricks, mixed.groups, { items: mixed.items, grid: words, gathered }, params);

    const ranges = await session.download(totals, new Uint32Array(TOTAL_WORDS * bricks));
    let count = 0;
    const table = new Uint32Array(bricks).map((_, brick) => {
      if (ranges[TOTAL_WORDS * brick + 1] === 0) return EMPTY_BRICK;
      return ranges[TOTAL_WORDS * brick] === 0xffffffff ? FULL_BRICK : FIRST_STORED_BRICK + count++;
    });
    const stored = await session.download(gathered, this.room.take(count * BRICK_WORDS));
    return (brick) => lookUpBrick(table[brick], stored);
  }

  release(): void {
    for (const buffer of [this.words, this.totals, this.gathered]) this.session.free(buffer);
    this.mixed.release();
  }
}
