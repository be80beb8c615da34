import type { StoreReader } from '../../../core/store.ts';
import { CHUNK_POINTS } from '../../../geometry/cloud/cloud.ts';
import { Reusable } from '../../../geometry/cloud/reusable.ts';
import { SurfelCells } from './cells.ts';
import type { FitPlan, Loan } from './fit-plan.ts';
import { FlatCells } from './flat-cells.ts';
import { inPrincipalFrame } from './principal-frame.ts';
import { Relaxation } from './relax.ts';
import { CellSplitter } from './split-cells.ts';
import type { ChunkSurfels } from './surfel.ts';
import { SurfelWriter } from './surfel-writer.ts';

const MAX_POINTS = 2 * CHUNK_POINTS;
/** With fewer points than this, where the cuts fall shows in the result, so they follow the points and not the axes. */
const FEW_POINTS = 4096;
const WORLD_AXES: ArrayLike<number> = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

/**
 * Fits surfels (Pfister and others, 2000) to one chunk at a time, with a margin of its neighbours' points. The points
 * are cut into cells; a plane comes from the moments of each cell and of those that continue it; cells on creases are
 * split among their planes; and each piece is outlined. The cost is O(n log n), with a small factor on the logarithm.
 */
export class SurfelFitter {
  private readonly input = new Float32Array(3 * MAX_POINTS);
  private readonly order = new Int32Array(MAX_POINTS);
  private readonly lent = new Reusable(Float32Array);
  private readonly cells = new SurfelCells();
  private readonly relaxation = new Relaxation(this.cells);
  private readonly flatCells = new FlatCells(this.cells);
  private readonly splitter = new CellSplitter(this.cells);
  private readonly writer = new SurfelWriter(this.cells);

  constructor(
    private readonly store: StoreReader,
    /** The blob of the cloud's positions. */
    private readonly positions: string,
  ) {}

  /** The result is valid until the next call. */
  async fit(plan: FitPlan): Promise<ChunkSurfels> {
    await this.store.read(this.positions, 12 * plan.first, this.input.subarray(0, 3 * plan.count));
    let count = plan.count;
    for (const loan of plan.loans) {
      for (let run = 0; run < loan.runs.length; run += 2) {
        const lent = this.lent.take(3 * loan.runs[run + 1]);
        await this.store.read(this.positions, 12 * loan.runs[run], lent);
        count = this.borrow(lent, loan, count);
      }
    }
    const input = this.input.subarray(0, 3 * count);
    const { keys, axes, sorted } =
      count < FEW_POINTS ? inPrincipalFrame(input) : { keys: input, axes: WORLD_AXES, sorted: undefined };
    const repeats: number[] = [];
    this.cells.cut(input, keys, this.distinctPoints(count, sorted, repeats));
    this.relaxation.run();
    const typical = this.flatCells.find();
    this.splitter.split(typical, plan.maxSpacing ?? Infinity);
    const fitted = this.writer.write(this.splitter.pieces, axes, plan.count, typical.spacing);
    for (let at = 0; at < repeats.length; at += 2)
      if (repeats[at] < plan.count) fitted.surfelOf[repeats[at]] = fitted.surfelOf[repeats[at + 1]];
    return fitted;
  }

  /** Appends the lent points that are inside the loan's bounds to the first `count`, and returns the new count. */
  private borrow(lent: Float32Array, { min, max, shift }: Loan, count: number): number {
    const { input } = this;
    const [minX, minY, minZ] = [+min[0], +min[1], +min[2]];
    const [maxX, maxY, maxZ] = [+max[0], +max[1], +max[2]];
    const [shiftX, shiftY, shiftZ] = [+shift[0], +shift[1], +shift[2]];
    let end = 3 * count;
    for (let at = 0; at < lent.length && end < input.length; at += 3) {
      const x = lent[at];
      const y = lent[at + 1];
      const z = lent[at + 2];
      if (x < minX || x > maxX || y < minY || y > maxY || z < minZ || z > maxZ) continue;
      input[end++] = x + shiftX;
      input[end++] = y + shiftY;
      input[end++] = z + shiftZ;
    }
    return end / 3;
  }

  /** Leaves out each point that repeats the one before, and lists the two in `repeats`. */
  private distinctPoints(count: number, sorted: Int32Array | undefined, repeats: number[]): Int32Array {
    const { input, order } = this;
    let distinct = 0;
    for (let place = 0, last = -1; place < count; place++) {
      const point = sorted ? sorted[place] : place;
      const at = 3 * point;
      const before = 3 * last;
      if (
        last >= 0 &&
        input[at] === input[before] &&
        input[at + 1] === input[before + 1] &&
        input[at + 2] === input[before + 2]
      )
        repeats.push(point, last);
      else order[distinct++] = last = point;
    }
    return order.subarray(0, distinct);
  }
}
