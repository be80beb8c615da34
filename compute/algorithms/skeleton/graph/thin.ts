import { lowestBit } from '../../../core/bits.ts';
import { length } from '../../../geometry/vector.ts';
import { CENTRE_BIT, isSimple, neighbourhoodBits, STEPS } from '../neighbourhood.ts';
import type { SolidVoxels } from '../solid/volume.ts';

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

/** The states of a voxel that is still there. All are odd, to count as solid. */
const UNTRIED = 1;
const QUEUED = 3;
const HELD = 5;
const STEPS_BETWEEN_PAUSES = 2 ** 17;

/** A voxel's turn comes at its depth times this. */
const TICKS_PER_VOXEL = 16;
/** A sheet or a thread is eaten from its edge at an even pace, so that what lasts longest is its middle. */
const DELAYS = Int32Array.from(STEPS, (step) => Math.round(0.5 * TICKS_PER_VOXEL * length(step)));

/**
 * Slots by their tick. Within one they go by eight classes in which no two voxels touch; otherwise each removal
 * would free the next, and sweep a whole plateau away from one side.
 */
class TurnQueue {
  tick = 0;
  private readonly heads: number[] = [];
  private lowest = 0;

  constructor(
    private readonly links: Int32Array,
    private readonly classes: Uint8Array,
  ) {}

  push(slot: number, tick: number): void {
    const key = 8 * tick + this.classes[slot];
    while (this.heads.length <= key) this.heads.push(-1);
    this.links[slot] = this.heads[key];
    this.heads[key] = slot;
    if (key < this.lowest) this.lowest = key;
  }

  /** -1 when it is empty. */
  pop(): number {
    while (this.lowest < this.heads.length && this.heads[this.lowest] < 0) this.lowest++;
    if (this.lowest === this.heads.length) return -1;
    const slot = this.heads[this.lowest];
    this.heads[this.lowest] = this.links[slot];
    this.tick = this.lowest >> 3;
    return slot;
  }
}

function parityClasses({ cells, dims: [width, height] }: SolidVoxels): Uint8Array {
  const classes = new Uint8Array(cells.length);
  for (let slot = 0; slot < cells.length; slot++) {
    const line = (cells[slot] / width) | 0;
    classes[slot] = (cells[slot] & 1) | ((line & 1) << 1) | (((line / height) & 1) << 2);
  }
  return classes;
}

/** Takes away the shallowest voxel whose loss changes no part and no tunnel, until there is none. Fills `parents`. */
export async function thinSolid(
  volume: SolidVoxels,
  parents: Int32Array,
  advance: (fraction: number) => Promise<void>,
): Promise<Thinning> {
  const { cells, slots, depths, offsets, count } = volume;
  const states = volume.mask.slice();
  const links = new Int32Array(count);
  const queue = new TurnQueue(links, parityClasses(volume));
  const removed = new Int32Array(count);
  let removedCount = 0;
  const enqueue = (cell: number, earliest: number): void => {
    states[cell] = QUEUED;
    queue.push(slots[cell], Math.max(earliest, Math.round(TICKS_PER_VOXEL * depths[cell])));
  };
  const peel = (): boolean => {
    for (let step = 0; step < STEPS_BETWEEN_PAUSES; step++) {
      const slot = queue.pop();
      if (slot < 0) return false;
      const cell = cells[slot];
      const solid = neighbourhoodBits(states, cell, offsets);
      states[cell] = HELD;
      if (!isSimple(solid)) continue;
      states[cell] = 0;
      removed[removedCount++] = slot;
      for (let bits = solid; bits !== 0; bits &= bits - 1) {
        const bit = lowestBit(bits);
        const other = cell + offsets[bit];
        if (states[other] === UNTRIED) enqueue(other, queue.tick);
        else if (states[other] === HELD) enqueue(other, queue.tick + DELAYS[bit]);
      }
    }
    return true;
  };
  for (const cell of cells) if (depths[cell] === 1) enqueue(cell, 0);
  while (peel()) await advance((0.7 * removedCount) / count);

  const times = links.fill(count);
  for (let time = 0; time < removedCount; time++) times[removed[time]] = time;
  parents.fill(-1);
  const kernel: number[] = [];
  for (let first = 0; first < count; first += STEPS_BETWEEN_PAUSES) {
    for (let slot = first, end = Math.min(count, first + STEPS_BETWEEN_PAUSES); slot < end; slot++) {
      if (times[slot] === count) kernel.push(slot);
      else parents[slot] = lastNeighbour(volume, times, cells[slot]);
    }
    await advance(0.7 + (0.3 * first) / count);
  }
  return { removed: removed.subarray(0, removedCount), parents, kernel };
}

function lastNeighbour({ slots, offsets }: SolidVoxels, times: Int32Array, cell: number): number {
  let last = -1;
  let latest = -1;
  for (let bit = 0; bit < 27; bit++) {
    const other = slots[cell + offsets[bit]];
    if (other < 0 || bit === CENTRE_BIT || times[other] <= latest) continue;
    last = other;
    latest = times[other];
  }
  return last;
}
