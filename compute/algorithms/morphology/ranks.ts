import { countBits, lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { type Attribute, elementBytes, readColumn } from '../../geometry/attribute.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, BRICK_WORDS, FULL_BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { brickStarts, forEachRow } from '../../geometry/voxel-slab.ts';
import type { BitGrid } from './bit-grid.ts';

export const NO_RANK = -1;
/** Per stored brick, as a fraction of the brick's own bytes. */
export const RANK_OVERHEAD = 0.5;

/** The place of each set voxel in its grid's attributes. */
export class Ranks {
  private readonly brickStarts: Float64Array;
  private readonly rowStarts: (Uint16Array | undefined)[];

  constructor(private readonly bits: BitGrid) {
    this.brickStarts = new Float64Array(bits.bricks.length);
    let total = 0;
    this.rowStarts = bits.bricks.map((words, brick) => {
      this.brickStarts[brick] = total;
      if (words === FULL_BRICK_WORDS) total += BRICK_SIDE ** 3;
      if (words === undefined || words === FULL_BRICK_WORDS) return undefined;
      const starts = new Uint16Array(BRICK_WORDS);
      for (let row = 0; row < BRICK_WORDS; row++) {
        starts[row] = total - this.brickStarts[brick];
        total += countBits(words[row] | 0);
      }
      return starts;
    });
  }

  firstIn(brick: number): number {
    return this.brickStarts[brick];
  }

  of(x: number, y: number, z: number): number {
    const word = this.bits.row(x, y, z);
    if (((word >>> (x & 31)) & 1) === 0) return NO_RANK;
    const brick = this.bits.brickOf(x, y, z);
    const row = (y & 31) + ((z & 31) << 5);
    const rowStart = this.rowStarts[brick]?.[row] ?? BRICK_SIDE * row;
    return this.brickStarts[brick] + rowStart + countBits(word & ~(-1 << (x & 31)));
  }
}

/** For each set voxel of a slab of `bits`, in the stored order, the rank of the voxel that lies `shift` from it. */
export function ranksOfSlab(ranks: Ranks, bits: BitGrid, slab: number, shift: Vec3 = [0, 0, 0]): Float64Array {
  const found = new Float64Array(brickStarts(bits.dims, bits.slab(slab))[bits.perSlab]);
  forEachRow(bits.dims, bits.slab(slab), (word, x, y, z, first) => {
    for (let rest = word, at = first; rest !== 0; rest &= rest - 1)
      found[at++] = ranks.of(shift[0] + x + lowestBit(rest), shift[1] + y, shift[2] + BRICK_SIDE * slab + z);
  });
  return found;
}

/** Copies the attribute's elements with the given ranks into `into`, which keeps its own where there is no rank. */
export async function gatherRanked(
  job: Job,
  attribute: Attribute,
  ranks: Float64Array,
  into: Uint8Array = new Uint8Array(ranks.length * elementBytes(attribute)),
): Promise<Uint8Array> {
  const size = elementBytes(attribute);
  let [least, greatest] = [Infinity, NO_RANK];
  for (let at = 0; at < ranks.length; at++) {
    const rank = ranks[at];
    if (rank < least && rank !== NO_RANK) least = rank;
    if (rank > greatest) greatest = rank;
  }
  const piece = Math.floor(job.memoryBudget / 8 / size);
  for (let first = least; first <= greatest; first += piece) {
    const count = Math.min(piece, greatest + 1 - first);
    const { bytes } = await readColumn(job.store, attribute, first, count);
    for (let at = 0; at < ranks.length; at++) {
      const from = ranks[at] - first;
      if (from < 0 || from >= count) continue;
      for (let byte = 0; byte < size; byte++) into[size * at + byte] = bytes[size * from + byte];
    }
  }
  return into;
}
