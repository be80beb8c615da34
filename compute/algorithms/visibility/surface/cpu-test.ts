import type { Projector } from '../projector.ts';
import { SURFEL, SURFEL_WORDS, SurfelWords } from '../surfels/surfel.ts';
import { TOLERANCES } from './depth-grids.ts';
import { faceOf, WHOLE_VIEW } from './grids.ts';
import { along, type Projection } from './projection.ts';

const {
  ROUNDING,
  MAX_SLANT,
  MAX_SLOPE,
  POINT_RADII,
  EDGE_SLOPE,
  RIM_CELLS,
  OTHER_SLOPE,
  OTHER_SLANT,
  FLAT_COSINE,
  CREASE_CELLS,
} = TOLERANCES;

export interface TestArrays {
  cells: Float32Array;
  elements: Float32Array;
  positions: Float32Array;
  /** Absent where the occluder is a mesh. */
  surfelOf?: Uint16Array;
  /** If there are more than `maskWords`, the rest are for clearances. */
  masks: Uint32Array;
  maskWords: number;
}

/** `testPoints` of grid.wgsl, with the `answerOf` of either occluder. */
export class PointTester {
  private readonly words: SurfelWords;
  // Where the last point landed.
  private column = 0;
  private row = 0;
  private depth = 0.5;
  private lift = 0.5;

  constructor(private readonly arrays: TestArrays) {
    this.words = new SurfelWords(arrays.elements);
  }

  /** Tests a run of one chunk's points. */
  test(view: Projection, projector: Projector, first: number, count: number): void {
    const { cells, elements, positions, surfelOf, masks, maskWords } = this.arrays;
    const { columns, firstRow, endRow, firstPoint, firstWord, step } = view;
    const [[ex, ey, ez], [cx, cy, cz], [rx, ry, rz], [dx, dy, dz]] = [
      view.eye,
      view.toColumn,
      view.toRow,
      view.toDepth,
    ];
    const [innerLeft, innerTop, innerRight, innerBottom] = view.inner;
    const firstCell = (view.firstCell - view.topRow * columns) | 0;
    // These describe the surfel of the last point, which the next one often shares.
    let surfel = -1;
    let nx = 0;
    let ny = 0;
    let nz = 0;
    let distance = 0;
    let tolerance = view.deviation;
    let leastCosine = 0;
    let isFlat = false;
    let perColumn = 0.5;
    let perRow = 0.5;
    let atFirst = 0.5;

    for (let index = first; index < first + count; index++) {
      const point = firstPoint + index;
      if (surfelOf !== undefined && surfelOf[point] !== surfel) {
        surfel = surfelOf[point];
        const at = SURFEL_WORDS * (view.firstElement + surfel);
        const signed =
          elements[at + SURFEL.offset] - (elements[at] * ex + elements[at + 1] * ey + elements[at + 2] * ez);
        const facing = signed < 0 ? -1 : 1;
        nx = facing * elements[at];
        ny = facing * elements[at + 1];
        nz = facing * elements[at + 2];
        distance = facing * signed;
        tolerance = this.words.toleranceAt(at);
        leastCosine = this.words.leastCosineAt(at);
        isFlat = leastCosine < FLAT_COSINE;
        if (signed < 0) leastCosine = Math.max(leastCosine, this.words.hollowCosineAt(at));
        perColumn = along(view.perColumn, nx, ny, nz);
        perRow = along(view.perRow, nx, ny, nz);
        atFirst = along(view.firstRay, nx, ny, nz);
      }
      const measuredX = positions[3 * point] - ex;
      const measuredY = positions[3 * point + 1] - ey;
      const measuredZ = positions[3 * point + 2] - ez;
      const squaredRange = measuredX * measuredX + measuredY * measuredY + measuredZ * measuredZ;
      if (distance * distance < leastCosine * leastCosine * squaredRange) continue;
      const height = nx * measuredX + ny * measuredY + nz * measuredZ - distance;
      const x = measuredX - height * nx;
      const y = measuredY - height * ny;
      const z = measuredZ - height * nz;
      const depth = dx * x + dy * y + dz * z;
      const perDepth = 1 / depth;
      const u = (cx * x + cy * y + cz * z) * perDepth;
      const v = (rx * x + ry * y + rz * z) * perDepth;
      if (!(depth > 0 && u >= 0 && u < columns - 1 && v >= firstRow && v < endRow)) continue;
      const isInner = u > innerLeft && u < innerRight && v > innerTop && v < innerBottom;
      if (!isInner && !(isOnFace(view, x, y, z) && isInPhoto(view, projector, measuredX, measuredY, measuredZ)))
        continue;

      const column = u | 0;
      const row = v | 0;
      const at = (firstCell + Math.imul(row, columns) + column) | 0;
      const a = cells[at] * depth;
      const b = cells[at + 1] * depth;
      const c = cells[at + columns] * depth;
      const d = cells[at + columns + 1] * depth;
      const lift = tolerance * perDepth + ROUNDING;
      if (surfelOf === undefined) {
        if (isBehindMesh(a, b, c, d, u - column, v - row, lift - ROUNDING, step)) continue;
      } else {
        const least = distance * perDepth;
        const clear = least * (1 - RIM_CELLS * step) - lift * Math.min(1, MAX_SLANT * least);
        const own = atFirst + perColumn * column + perRow * row;
        if (
          (a * clear > own && a * clear > least) ||
          (b * clear > own + perColumn && b * clear > least) ||
          (c * clear > own + perRow && c * clear > least) ||
          (d * clear > own + perColumn + perRow && d * clear > least)
        )
          continue;
        const isBlob = nx === 0 && ny === 0 && nz === 0;
        const reach = isBlob ? lift + POINT_RADII * view.pointRadius * step : MAX_SLANT * lift + MAX_SLOPE * step;
        const front = Math.max(0.5, 1 - reach);
        if (a * front > 1 || b * front > 1 || c * front > 1 || d * front > 1) continue;
        const uncovered = 1 - OTHER_SLANT * lift;
        if (isFlat && a * uncovered > 1) {
          const farthest = Math.min(a, b, c, d);
          const rise = (Math.max(a, b, c, d) - farthest) * least;
          if (farthest * uncovered > 1 && rise < OTHER_SLOPE * (Math.abs(perColumn) + Math.abs(perRow))) continue;
        }
      }
      const word = firstWord + (index >> 5);
      masks[word] |= 1 << index;
      if (masks.length === maskWords) continue;
      this.column = column;
      this.row = row;
      this.depth = depth;
      this.lift = lift;
      const clearance = this.clearance(view);
      masks[word + maskWords] |= (clearance & 1) << index;
      masks[word + 2 * maskWords] |= (clearance >> 1) << index;
    }
  }

  private clearance(view: Projection): number {
    const { ring } = view;
    if (this.hasEdge(view, ring, 0) || this.hasEdge(view, 0, ring)) return 0;
    if (this.hasEdge(view, 2 * ring, 2 * ring) || this.hasEdge(view, 2 * ring, -2 * ring)) return 1;
    return this.hasEdge(view, 4 * ring, 0) || this.hasEdge(view, 0, 4 * ring) ? 2 : 3;
  }

  private hasEdge(view: Projection, across: number, down: number): boolean {
    const bend = this.cellAt(view, across, down) + this.cellAt(view, -across, -down) - 2 * this.cellAt(view, 0, 0);
    return (
      Math.abs(bend) * this.depth > EDGE_SLOPE * (Math.sqrt(across * across + down * down) * view.step + this.lift)
    );
  }

  private cellAt({ firstCell, columns, topRow, bottomRow }: Projection, across: number, down: number): number {
    const column = Math.max(0, Math.min(columns - 1, this.column + across));
    const row = Math.max(topRow, Math.min(bottomRow, this.row + down));
    return this.arrays.cells[firstCell + (row - topRow) * columns + column];
  }
}

function isBehindMesh(
  a: number,
  b: number,
  c: number,
  d: number,
  s: number,
  t: number,
  lift: number,
  step: number,
): boolean {
  const mesh = (1 - s) * (a + t * (c - a)) + s * (b + t * (d - b));
  if (mesh <= 1) return false;
  const across = Math.min(Math.abs(b - a), Math.abs(d - c)) / (mesh * step);
  const down = Math.min(Math.abs(c - a), Math.abs(d - b)) / (mesh * step);
  const slant = Math.min(MAX_SLANT, Math.sqrt(1 + across * across + down * down));
  return mesh * Math.max(0.5, 1 - lift * slant - CREASE_CELLS * step - ROUNDING) > 1;
}

function isOnFace({ face, right, down, forward }: Projection, x: number, y: number, z: number): boolean {
  const depth = along(forward, x, y, z);
  return face === WHOLE_VIEW || face === faceOf(along(right, x, y, z) / depth, along(down, x, y, z) / depth);
}

function isInPhoto(
  { right, down, forward }: Projection,
  projector: Projector,
  x: number,
  y: number,
  z: number,
): boolean {
  const depth = along(forward, x, y, z);
  return depth > 0 && projector.place(along(right, x, y, z) / depth, along(down, x, y, z) / depth);
}
