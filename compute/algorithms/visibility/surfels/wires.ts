import { CELL_POINTS, type Cell, type SurfelCells } from './cells.ts';
import { Moments, Plane } from './moments.ts';

/** A strip is this many times as long as it is broad. */
const STRIP = 1.5;
const BINS = 16;
/** Wires put this fraction of a strip's points into half of the bins across it. */
const MOST_POINTS = 0.8;
/** The wires' direction is looked for this many steps to either side of the strip's own. */
const [TURNS, TURN_STEP] = [7, 0.04];

/** Tells a few wires side by side, which hide next to nothing, from a strip of surface. */
export class WireTest {
  private readonly sum = new Moments();
  private readonly strip = new Plane();
  private readonly bins = new Int32Array(BINS);
  private readonly members: Cell[] = [];

  constructor(private readonly cells: SurfelCells) {}

  /** The cells among `suspects` that hold wires. Each goes by the vote of those around it, since one test may err. */
  find(suspects: Cell[]): Set<Cell> {
    const passed = new Set(suspects.filter((cell) => this.holds(cell)));
    const isVotedFor = (cell: Cell): boolean => {
      const voters = [cell, ...cell.neighbours.slice(0, cell.neighbourCount)].filter(
        (other) => isAlike(cell, other) && isInPlane(cell, other),
      );
      return voters.filter((voter) => passed.has(voter)).length >= 0.5 * voters.length && !isAttached(cell);
    };
    return new Set(passed.size > 0 ? suspects.filter(isVotedFor) : []);
  }

  private holds(cell: Cell): boolean {
    const { neighbours, neighbourCount, own } = cell;
    const { members, sum, bins } = this;
    if (isAttached(cell)) return false;
    members.length = 0;
    members.push(cell);
    sum.clear().add(cell.moments);
    let [x, y, z] = [0, 0, 0];
    for (let index = 0; index < neighbourCount; index++) {
      const other = neighbours[index];
      // A pole or a wall that the wires pass is much denser.
      if (!isAlike(cell, other) || !isInPlane(cell, other)) continue;
      members.push(other);
      sum.add(other.moments);
      if (other.own.squaredDistanceTo(own.x, own.y, own.z) > x * x + y * y + z * z)
        [x, y, z] = [other.own.x - own.x, other.own.y - own.y, other.own.z - own.z];
    }
    if (sum.count < 2 * CELL_POINTS || members.length < 2) return false;
    const { nx, ny, nz, wide, narrow, residual, count } = this.strip.fit(sum, this.cells.solver);
    if (wide < STRIP * narrow || narrow < 2.5 * residual) return false;

    // The strip's long axis, by power iteration.
    for (let round = 0; round < 6; round++) {
      const next = [
        sum.covariance(1, 0, 0, x, y, z),
        sum.covariance(0, 1, 0, x, y, z),
        sum.covariance(0, 0, 1, x, y, z),
      ];
      [x, y, z] = next.map((part) => part / Math.hypot(...next));
    }
    for (let turn = -TURNS * TURN_STEP; turn < (TURNS + 0.5) * TURN_STEP; turn += TURN_STEP) {
      this.strip.face(ny * z - nz * y + turn * x, nz * x - nx * z + turn * y, nx * y - ny * x + turn * z);
      bins.fill(0);
      for (const member of members) this.tally(member);
      const hasGap = bins.some((_, at) => at > 3 && at < BINS - 5 && bins[at] + bins[at + 1] < 0.03 * count);
      if (
        hasGap &&
        bins
          .sort()
          .subarray(BINS / 2)
          .reduce((total, some) => total + some) >
          MOST_POINTS * count + 0.6 * Math.sqrt(count)
      )
        return true;
    }
    return false;
  }

  private tally({ first, end }: Cell): void {
    const { bins, strip } = this;
    const { points } = this.cells;
    for (let at = 3 * first; at < 3 * end; at += 3) {
      const across = strip.heightOf(points[at], points[at + 1], points[at + 2]) / (3.6 * strip.narrow) + 0.5;
      bins[Math.max(0, Math.min(BINS - 1, Math.floor(BINS * across)))]++;
    }
  }
}

function isAlike(cell: Cell, other: Cell): boolean {
  return other.spacing > 0.55 * cell.spacing;
}

/** Whether a denser flat cell continues the cell's plane. Wires hang free. */
function isAttached(cell: Cell): boolean {
  const { own, neighbours, neighbourCount } = cell;
  for (let index = 0; index < neighbourCount; index++) {
    const other = neighbours[index];
    if (!other.isFlat || isAlike(cell, other) || Math.abs(other.plane.heightOf(own.x, own.y, own.z)) > cell.spacing)
      continue;
    if (own.isLine || Math.abs(own.cosineTo(other.plane)) > 0.9) return true;
  }
  return false;
}

/** A single line fixes no plane, and so lies in one with anything. */
function isInPlane({ own, spacing }: Cell, { own: other }: Cell): boolean {
  if (own.isLine) return other.isLine || Math.abs(other.heightOf(own.x, own.y, own.z)) < spacing;
  return Math.abs(own.heightOf(other.x, other.y, other.z)) < 1.5 * spacing;
}
