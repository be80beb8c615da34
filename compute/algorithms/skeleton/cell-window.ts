import { countBits, lowestBit } from '../../core/bits.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { type FineSolid, MARGIN } from './fine-solid.ts';
import { CENTRE_BIT, STEPS } from './neighbourhood.ts';

/** The bits of `open` that are joined along the row to one of `seeds`. */
function spreadInRow(seeds: number, open: number): number {
  let [reached, passable] = [(((open + seeds) ^ open) & open) | seeds, open];
  for (let shift = 1; shift < 32; shift *= 2) {
    reached |= passable & (reached >> shift);
    passable &= passable >> shift;
  }
  return reached;
}

/** The fine voxels of a cell and its 26 neighbours, a row to a word, to tell what is truly joined there. */
export class FineWindow {
  private readonly side: number;
  /** Rows have an empty border of one, in y and in z. */
  private readonly pitch: number;
  private readonly open: Int32Array;
  private readonly reached: Int32Array;

  constructor(private readonly fine: FineSolid) {
    this.side = 3 * fine.factor;
    this.pitch = this.side + 2;
    this.open = new Int32Array(this.pitch ** 2);
    this.reached = new Int32Array(this.pitch ** 2);
  }

  /** The neighbours, as bits, whose solid is mostly not joined within the window to the cell's largest piece. */
  neighboursApart(cell: Vec3): number {
    this.load(cell, false);
    this.floodMainPiece(this.fine.joinsCorners);
    if (this.isAllReached()) return 0;
    let apart = 0;
    for (let bit = 0; bit < 27; bit++)
      if (2 * this.countIn(this.reached, bit) < this.countIn(this.open, bit)) apart |= 1 << bit;
    return apart & ~(1 << CENTRE_BIT);
  }

  /**
   * Which of the given neighbours the cell's space leads into by ways two voxels wide. Undefined if it or one of them
   * has such space that is cut off, as on the far side of a wall.
   */
  neighboursOpenTo(cell: Vec3, neighbours: number): number | undefined {
    this.load(cell, true);
    this.erode();
    if (this.countIn(this.open, CENTRE_BIT) === 0) return 0;
    this.floodMainPiece(false);
    let found = 0;
    for (let bits = neighbours | (1 << CENTRE_BIT); bits !== 0; bits &= bits - 1) {
      const reached = this.countIn(this.reached, lowestBit(bits));
      if (reached < 0.98 * this.countIn(this.open, lowestBit(bits))) return undefined;
      if (reached > 0) found |= bits & -bits;
    }
    return found & neighbours;
  }

  private load(cell: Vec3, isSpace: boolean): void {
    const { side, pitch, open } = this;
    const { runs, factor } = this.fine;
    const [x, y, z] = cell.map((place) => (place - 1 - MARGIN) * factor);
    const flip = isSpace ? ~(-1 << side) : 0;
    for (let k = 0; k < side; k++)
      for (let j = 0; j < side; j++) open[j + 1 + pitch * (k + 1)] = runs.bitsAt(x, y + j, z + k, side) ^ flip;
  }

  /** Keeps the voxels at the low corner of an open cube of eight. */
  private erode(): void {
    const { open, pitch } = this;
    for (let row = 0; row + pitch + 1 < open.length; row++) {
      const square = open[row] & open[row + 1] & open[row + pitch] & open[row + pitch + 1];
      open[row] = square & (square >> 1);
    }
  }

  private isAllReached(): boolean {
    const { open, reached } = this;
    for (let row = 0; row < open.length; row++) if (open[row] !== reached[row]) return false;
    return true;
  }

  private countIn(rows: Int32Array, bit: number): number {
    const { factor } = this.fine;
    const [x, y, z] = STEPS[bit];
    const columns = ~(-1 << factor) << ((x + 1) * factor);
    const first = 1 + (y + 1) * factor + this.pitch * (1 + (z + 1) * factor);
    let count = 0;
    for (let k = 0; k < factor; k++)
      for (let j = 0; j < factor; j++) count += countBits(rows[first + j + this.pitch * k] & columns);
    return count;
  }

  /** Marks the piece that holds the most of the middle cell. */
  private floodMainPiece(joinsCorners: boolean): void {
    const { open, reached, pitch } = this;
    const { factor } = this.fine;
    const columns = ~(-1 << factor) << factor;
    let left = this.countIn(open, CENTRE_BIT);
    let best: { row: number; seed: number; count: number } | undefined;
    let [counted, pieces] = [0, 0];
    reached.fill(0);
    for (let at = 0; at < factor * factor && left > (best?.count ?? 0); at++) {
      const row = 1 + factor + (at % factor) + pitch * (1 + factor + Math.floor(at / factor));
      for (let seeds = open[row] & columns & ~reached[row]; seeds !== 0; seeds &= ~reached[row]) {
        this.flood(row, seeds & -seeds, joinsCorners);
        const count = this.countIn(reached, CENTRE_BIT) - counted;
        pieces++;
        if (count > (best?.count ?? 0)) best = { row, seed: seeds & -seeds, count };
        counted += count;
        left -= count;
      }
    }
    if (!best || pieces === 1) return;
    reached.fill(0);
    this.flood(best.row, best.seed, joinsCorners);
  }

  /** Sweeps the rows forwards and backwards until nothing more is reached. */
  private flood(first: number, seed: number, joinsCorners: boolean): void {
    const { open, reached, pitch } = this;
    const [low, high] = [pitch + 1, open.length - pitch - 2];
    reached[first] |= spreadInRow(seed, open[first]);
    for (let step = 1, hasGrown = true; hasGrown; step = -step) {
      hasGrown = false;
      for (let row = step > 0 ? low : high; row >= low && row <= high; row += step) {
        if (open[row] === reached[row]) continue;
        let near = reached[row - 1] | reached[row + 1] | reached[row - pitch] | reached[row + pitch];
        if (joinsCorners) {
          near |= reached[row - pitch - 1] | reached[row - pitch + 1];
          near |= reached[row + pitch - 1] | reached[row + pitch + 1];
          near |= (near << 1) | (near >> 1);
        }
        near &= open[row] & ~reached[row];
        if (near === 0) continue;
        reached[row] |= spreadInRow(near, open[row]);
        hasGrown = true;
      }
    }
  }
}
