// Finds the cells that lie on one plane, and steadies each such plane with the neighbours that continue it.
import { quantile } from '../../../core/quantile.ts';
import { CELL_POINTS, type Cell, NEGLIGIBLE, type SurfelCells, THIN } from './cells.ts';
import { LEAST_FLAT_POINTS, Moments } from './moments.ts';

/** The least residual of some neighbouring cells falls short of the noise by about this factor. */
const LEAST_TO_NOISE = 1.35;
/** A neighbourhood that is this much rougher than the smoother quarter of its chunk may be all creases. */
export const SUSPECT = 4;
/** Where the points are this much sparser, they may be as much noisier. */
const SPARSER = 1.5;
const CHUNK_SAMPLES = 128;

/** What is usual in a chunk. */
export interface Typical {
  noise: number;
  spacing: number;
}

export class FlatCells {
  private readonly sum = new Moments();

  constructor(private readonly cells: SurfelCells) {}

  /** Sets every cell's `support`, `local`, `noise`, `spacing`, `isFlat` and `plane`. */
  find(): Typical {
    const { items, count } = this.cells.list;
    for (let index = 0; index < count; index++) items[index].spacing = items[index].own.spacingOrStep;
    for (let index = 0; index < count; index++) this.widen(items[index]);
    for (let index = 0; index < count; index++) {
      const cell = items[index];
      if ((cell.own.isLine || cell.own.count < LEAST_FLAT_POINTS) && cell.local.isSheet(THIN))
        cell.spacing = cell.local.spacing;
    }
    const typical = this.typical();
    for (let index = 0; index < count; index++) this.judge(items[index], typical);
    for (let index = 0; index < count; index++) if (items[index].isFlat) this.grow(items[index]);
    for (const cell of items.slice(0, count).filter((cell) => cell.isFlat && this.isBridge(cell))) cell.isFlat = false;
    return typical;
  }

  /** From the cells of evenly spread points, so that a large cell counts for more. */
  private typical(): Typical {
    const { list, sources } = this.cells;
    const samples: Cell[] = [];
    for (let index = 0, next = 0; index < list.count; index++) {
      const cell = list.items[index];
      for (; next < cell.end; next += sources.length / CHUNK_SAMPLES)
        if (cell.own.count >= LEAST_FLAT_POINTS) samples.push(cell);
    }
    const residuals = samples.map(({ own }) => own.residual);
    const spacings = samples.map(({ spacing }) => spacing);
    return { noise: quantile(residuals, 0.25), spacing: quantile(spacings, 0.5) };
  }

  /** The neighbourhood grows with the noise: a cell that is too thick or too narrow for a plane takes in its neighbours. */
  private widen(cell: Cell): void {
    const { own, local, support, neighbours, neighbourCount } = cell;
    support.clear().add(cell.moments);
    if (own.isSheet(THIN)) {
      local.copy(own);
      return;
    }
    for (let index = 0; index < neighbourCount; index++) {
      const { moments, spacing } = neighbours[index];
      // The wide spread of a sparser neighbour would outweigh all the rest.
      const density = own.count < LEAST_FLAT_POINTS ? 1 : Math.min(1, ((SPARSER * cell.spacing) / spacing) ** 2);
      support.add(moments, density * density * Math.min(1, CELL_POINTS / moments.count));
    }
    local.fit(support, this.cells.solver);
  }

  private judge(cell: Cell, typical: Typical): void {
    const { own, local, neighbours, neighbourCount } = cell;
    let noise = own.count < LEAST_FLAT_POINTS ? local.residual : noiseOf(cell);
    for (let index = 0; index < neighbourCount; index++) {
      const other = neighbours[index];
      if (other.own.count < 2 * LEAST_FLAT_POINTS || other.own.isLine) continue;
      noise = Math.min(
        noise,
        noiseOf(other) * (cell.spacing > SPARSER * other.spacing ? cell.spacing / other.spacing : 1),
      );
    }
    cell.noise = noise;
    const isSuspect = noise > SUSPECT * typical.noise && local.count < 4 * CELL_POINTS;
    const allowed = (isSuspect ? typical.noise : noise) * (1.05 + 1.7 / Math.sqrt(local.count));
    cell.isFlat = local.isSheet(1.2 * THIN) && local.residual <= allowed + NEGLIGIBLE * cell.spacing;
    // Strays do not lie on the plane that their neighbours outvote them for.
    cell.isFlat &&=
      local.count === own.count || scatterOf(cell) < (2 * local.residual + NEGLIGIBLE * local.spacing) ** 2;
  }

  /** Whether a plane of few points only joins larger ones, as one through a scan line of each of two sheets does. */
  private isBridge({ first, end, plane, noise, spacing, neighbours, neighbourCount }: Cell): boolean {
    if (plane.count > 4 * CELL_POINTS) return false;
    const { points } = this.cells;
    for (let at = 3 * first; at < 3 * end; at += 3) {
      let isTaken = false;
      for (let index = 0; index < neighbourCount && !isTaken; index++) {
        const { isFlat, plane: other } = neighbours[index];
        if (!isFlat || other.count < 2 * plane.count || Math.abs(other.cosineTo(plane)) > 0.98) continue;
        isTaken =
          Math.abs(other.heightOf(points[at], points[at + 1], points[at + 2])) < 2 * noise + NEGLIGIBLE * spacing;
      }
      if (!isTaken) return false;
    }
    return true;
  }

  private grow(cell: Cell): void {
    const { local, plane, neighbours, neighbourCount, support } = cell;
    const { sum } = this;
    const noise = Math.max(cell.noise, local.residual) + 0.5 * NEGLIGIBLE * cell.spacing;
    sum.clear().add(support);
    for (let index = 0; index < neighbourCount; index++) {
      const { isFlat, local: other, support: otherSupport } = neighbours[index];
      if (!isFlat) continue;
      const cosine = local.cosineTo(other);
      const looseness = 1 / (local.narrow ** 2 * local.count) + 1 / (other.narrow ** 2 * other.count);
      if (1 - cosine * cosine > Math.min(0.3, 18 * noise * noise * looseness)) continue;
      const rise = local.heightOf(other.x, other.y, other.z);
      const fall = Math.sign(cosine) * other.heightOf(local.x, local.y, local.z);
      if (Math.abs(rise - fall) < 2 * noise) sum.add(otherSupport);
    }
    plane.fit(sum, this.cells.solver);
    // On a curve the neighbours may tilt the plane, or lie to one side of it, by more than chance would.
    const variance = (noise * noise) / local.count;
    const { nx, ny, nz } = plane;
    const tilt = support.covariance(nx, ny, nz, nx, ny, nz) - (local.residual ** 2 * (local.count - 3)) / local.count;
    if (tilt > 14 * variance) plane.copy(local);
    else if (plane.heightOf(local.x, local.y, local.z) ** 2 > 9 * variance) plane.moveTo(local);
  }
}

function noiseOf({ own, local }: Cell): number {
  return Math.min(LEAST_TO_NOISE * own.residual, (1 + 1.3 / Math.sqrt(local.count)) * local.residual);
}

/** The mean squared distance of a cell's own points from its local plane. */
export function scatterOf({ own, local, moments }: Cell): number {
  const { nx, ny, nz } = local;
  return moments.covariance(nx, ny, nz, nx, ny, nz) + local.heightOf(own.x, own.y, own.z) ** 2;
}
