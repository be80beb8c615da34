import type { NumberArray } from '../../core/scalars.ts';
import { FULL_BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { NO_RANK } from '../morphology/ranks.ts';
import { BRICK_VOXELS, type StoredScan } from '../segmentation/stored-scan.ts';

/** Of an edge. It keeps the vertices round a voxel whose value is the level apart, also once they are rounded. */
const LEAST_STEP = 0.01;
const NONE = -1;

/** The values of those bricks of the last two slabs that have been asked for. */
class SlabWindow {
  /** The last brick that `at` was asked for and does not have. */
  missing = NONE;
  private readonly values: NumberArray;
  /** Where each brick's values are. Even slabs have the first half of the room, and odd ones the second. */
  private readonly starts: Int32Array;
  private readonly halves = [0, 1].map(() => ({ slab: NONE, bricks: 0 }));

  constructor(private readonly scan: StoredScan) {
    this.values = scan.roomFor(2 * scan.bits.perSlab);
    this.starts = new Int32Array(scan.bits.bricks.length).fill(NONE);
  }

  at(x: number, y: number, z: number): number {
    const { bits, ranks, scale, offset, grid } = this.scan;
    if (!bits.holds(x, y, z)) return Number.NaN;
    const brick = bits.brickOf(x, y, z);
    let within = (x & 31) | ((y & 31) << 5) | ((z & 31) << 10);
    if (bits.bricks[brick] !== FULL_BRICK_WORDS) {
      const rank = ranks.of(x, y, z);
      if (rank === NO_RANK) return grid.isEmptyZero ? 0 : Number.NaN;
      within = (rank - ranks.firstIn(brick)) | 0;
    }
    if (this.starts[brick] !== NONE) return this.values[this.starts[brick] + within] * scale + offset;
    this.missing = brick;
    return Number.NaN;
  }

  readMissing(): Promise<void> {
    const { missing: brick, scan } = this;
    const slab = Math.floor(brick / scan.bits.perSlab);
    if (this.halves[slab & 1].slab !== slab) this.halves[slab & 1] = { slab, bricks: 0 };
    this.starts[brick] = ((slab & 1) * scan.bits.perSlab + this.halves[slab & 1].bricks++) * BRICK_VOXELS;
    this.missing = NONE;
    return scan.read(brick, brick + 1, this.values.subarray(this.starts[brick]));
  }
}

/**
 * Moves each vertex that `march` made along its edge, to where the values cross the level. One where they do not stays
 * in the middle. The vertices come layer by layer, so only the bricks that the surface passes through are read, once.
 */
export async function placeAtLevel(scan: StoredScan, level: number, anchors: Float32Array): Promise<void> {
  const window = new SlabWindow(scan);
  for (let at = placeFrom(0, window, level, anchors); at < anchors.length; at = placeFrom(at, window, level, anchors))
    await window.readMissing();
}

/** Stops at the first vertex whose values are not in the window. */
function placeFrom(first: number, window: SlabWindow, level: number, anchors: Float32Array): number {
  for (let at = first; at < anchors.length; at += 3) {
    const x = anchors[at] | 0;
    const y = anchors[at + 1] | 0;
    const z = anchors[at + 2] | 0;
    const axis = x === anchors[at] ? 0 : y === anchors[at + 1] ? 1 : 2;
    const before = window.at(axis === 0 ? x - 1 : x, axis === 1 ? y - 1 : y, axis === 2 ? z - 1 : z);
    const step = (level - before) / (window.at(x, y, z) - before);
    if (window.missing !== NONE) return at;
    if (step >= 0 && step <= 1) anchors[at + axis] += Math.min(1 - LEAST_STEP, Math.max(LEAST_STEP, step)) - 0.5;
  }
  return anchors.length;
}
