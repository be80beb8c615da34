import { lowestBit } from '../../../core/bits.ts';
import type { Job } from '../../../core/job.ts';
import { CENTRE_BIT, isSimple, neighbourBits } from '../solid/neighbourhood.ts';
import type { Volume } from '../solid/volume.ts';

/**
 * What peeling a solid down to its topology leaves: a kernel, which is one voxel for a part with no tunnel and a net
 * of loops for any other, and a way from every other voxel up to the ridge of the depth and along it to the kernel.
 */
export interface Thinning {
  /** The slots that were taken away, in that order. Each comes before its parent. */
  removed: Int32Array;
  /** By slot: the neighbour that lasted longest; -1 in the kernel. */
  parents: Int32Array;
  kernel: number[];
}

const PRESENT = 1;
const QUEUED = 3;
const STEPS_BETWEEN_PAUSES = 2 ** 17;

/** Slots by their squared depth, which is a whole number; first in, first out among equals. */
class DepthQueue {
  private readonly heads: Int32Array;
  private readonly tails: Int32Array;
  private lowest = 0;

  constructor(
    deepest: number,
    private readonly links: Int32Array,
  ) {
    this.heads = new Int32Array(Math.round(deepest * deepest) + 1).fill(-1);
    this.tails = new Int32Array(this.heads.length);
  }

  push(slot: number, depth: number): void {
    const key = Math.round(depth * depth);
    if (this.heads[key] < 0) this.heads[key] = slot;
    else this.links[this.tails[key]] = slot;
    this.tails[key] = slot;
    this.links[slot] = -1;
    if (key < this.lowest) this.lowest = key;
  }

  /** -1 when it is empty. */
  pop(): number {
    while (this.lowest < this.heads.length && this.heads[this.lowest] < 0) this.lowest++;
    if (this.lowest === this.heads.length) return -1;
    const slot = this.heads[this.lowest];
    this.heads[this.lowest] = this.links[slot];
    return slot;
  }
}

/** Takes away the shallowest voxel whose loss changes no part and no tunnel, until there is none. */
export async function thin(job: Job, volume: Volume): Promise<Thinning> {
  const { cells, slots, depths, offsets, count } = volume;
  const states = volume.mask.slice();
  const links = new Int32Array(count);
  const queue = new DepthQueue(volume.deepest, links);
  const removed = new Int32Array(count);
  let removedCount = 0;
  const enqueue = (cell: number): void => {
    states[cell] = QUEUED;
    queue.push(slots[cell], depths[cell]);
  };
  const peel = (): boolean => {
    for (let step = 0; step < STEPS_BETWEEN_PAUSES; step++) {
      const slot = queue.pop();
      if (slot < 0) return false;
      const cell = cells[slot];
      const solid = neighbourBits(states, cell, offsets);
      states[cell] = PRESENT;
      if (!isSimple(solid)) continue;
      states[cell] = 0;
      removed[removedCount++] = slot;
      for (let bits = solid; bits !== 0; bits &= bits - 1) {
        const other = cell + offsets[lowestBit(bits)];
        if (states[other] === PRESENT) enqueue(other);
      }
    }
    return true;
  };
  for (const cell of cells) if (depths[cell] === 1) enqueue(cell);
  while (peel()) await job.advance('Thinning', (0.7 * removedCount) / count);

  const times = links.fill(count);
  for (let time = 0; time < removedCount; time++) times[removed[time]] = time;
  const parents = new Int32Array(count).fill(-1);
  const kernel: number[] = [];
  for (let first = 0; first < count; first += STEPS_BETWEEN_PAUSES) {
    for (let slot = first, end = Math.min(count, first + STEPS_BETWEEN_PAUSES); slot < end; slot++) {
      if (times[slot] === count) kernel.push(slot);
      else parents[slot] = lastNeighbour(volume, times, cells[slot]);
    }
    await job.advance('Thinning', 0.7 + (0.3 * first) / count);
  }
  return { removed: removed.subarray(0, removedCount), parents, kernel };
}

function lastNeighbour({ slots, offsets }: Volume, times: Int32Array, cell: number): number {
  let [last, latest] = [-1, -1];
  for (let bit = 0; bit < 27; bit++) {
    const other = slots[cell + offsets[bit]];
    if (other < 0 || bit === CENTRE_BIT || times[other] <= latest) continue;
    last = other;
    latest = times[other];
  }
  return last;
}
