import { CHUNK_POINTS } from '../../../geometry/cloud/cloud.ts';
import type { SurfelCells } from './cells.ts';
import { SPARSE } from './doubt.ts';
import { measure } from './extent.ts';
import type { Recycled } from './moments.ts';
import { SurfelOutline } from './outline.ts';
import type { SurfelPiece } from './pieces.ts';
import { type ChunkSurfels, SIDE_UNIT, SURFEL, SURFEL_SIDES, SURFEL_WORDS, SurfelWords } from './surfel.ts';

/** A blob's half sides, in standard deviations of its points. An evenly filled box has 1.73. */
const BLOB_SIDE = 2.35;
/** The same for a sparse blob, which is likelier a corner where walls meet than foliage. */
const SPARSE_BLOB_SIDE = 2.05;
/** A blob's points are seen to this depth into it, in radii. */
const BLOB_DEPTH = 0.8;
/** The same for each point of a wire, in spacings. */
const WIRE_DEPTH = 4;
/** An octagon's corners lie this much farther out than its sides. */
const CORNER = 1.09;

/** Packs a chunk's pieces as surfels. Those that hold only borrowed points are left to the chunks that own them. */
export class SurfelWriter {
  private readonly words = new SurfelWords(new Float32Array(SURFEL_WORDS * CHUNK_POINTS));
  private readonly surfelOf = new Uint16Array(CHUNK_POINTS);
  private readonly outline = new SurfelOutline();
  private count = 0;

  constructor(private readonly cells: SurfelCells) {}

  /** The input's first `ownCount` points are the chunk's own. The result is valid until the next call. */
  write(
    pieces: Recycled<SurfelPiece>,
    axes: ArrayLike<number>,
    ownCount: number,
    typicalSpacing: number,
  ): ChunkSurfels {
    const { list, points } = this.cells;
    this.count = 0;
    for (let at = 0; at < pieces.count; at++)
      if (pieces.items[at].kind !== 'strays') measure(pieces.items[at], points, axes);
    for (let index = 0; index < list.count; index++) {
      const cell = list.items[index];
      for (let at = cell.firstPiece; at < cell.endPiece; at++) {
        const piece = pieces.items[at];
        if (piece.kind === 'strays') this.addStrays(piece, ownCount);
        else if (!this.claim(piece.first, piece.end, ownCount)) continue;
        else if (piece.kind === 'blob')
          this.addBlob(piece, piece.spacing > SPARSE * typicalSpacing ? SPARSE_BLOB_SIDE : BLOB_SIDE);
        else {
          this.outline.trace(points, pieces.items, cell, piece);
          this.addFlat(piece);
        }
      }
    }
    const surfels = this.words.floats.subarray(0, SURFEL_WORDS * this.count);
    return { surfels, surfelOf: this.surfelOf.subarray(0, ownCount) };
  }

  /** Gives a run's own points to the next surfel, and says whether there are any. */
  private claim(first: number, end: number, ownCount: number): boolean {
    const { surfelOf, count } = this;
    const { sources } = this.cells;
    let isAny = false;
    for (let point = first; point < end; point++) {
      if (sources[point] >= ownCount) continue;
      surfelOf[sources[point]] = count;
      isAny = true;
    }
    return isAny;
  }

  /** Starts a surfel that has no plane, and returns its first word. */
  private begin(
    x: number,
    y: number,
    z: number,
    radius: number,
    tolerance: number,
    leastCosine = 0,
    hollowCosine = 0,
  ): number {
    const { floats } = this.words;
    const at = SURFEL_WORDS * this.count++;
    floats[at] = floats[at + 1] = floats[at + 2] = floats[at + SURFEL.offset] = 0;
    floats[at + SURFEL.centre] = x;
    floats[at + SURFEL.centre + 1] = y;
    floats[at + SURFEL.centre + 2] = z;
    this.words.setSizes(at, radius, tolerance, leastCosine, hollowCosine);
    return at;
  }

  private setSide(at: number, side: number, x: number, y: number, z: number, fraction: number): void {
    const { bytes } = this.words;
    const first = 4 * (at + SURFEL.sides + side);
    bytes[first] = toByte(x);
    bytes[first + 1] = toByte(y);
    bytes[first + 2] = toByte(z);
    bytes[first + 3] = Math.max(1, toByte(fraction));
  }

  private addFlat({ x, y, z, frame, plane: { nx, ny, nz } }: SurfelPiece): void {
    const { us, vs, distances, tolerance, leastCosine, hollowCosine } = this.outline;
    let farthest = 0;
    for (let side = 0; side < SURFEL_SIDES; side++) if (distances[side] > farthest) farthest = distances[side];
    const at = this.begin(x, y, z, CORNER * farthest, tolerance, leastCosine, Math.abs(hollowCosine));
    const sign = hollowCosine < 0 ? -1 : 1;
    const { floats } = this.words;
    floats[at] = sign * nx;
    floats[at + 1] = sign * ny;
    floats[at + 2] = sign * nz;
    floats[at + SURFEL.offset] = sign * (nx * x + ny * y + nz * z);
    const each = 1 / this.words.radiusAt(at);
    for (let side = 0; side < SURFEL_SIDES; side++) {
      const u = us[side];
      const v = vs[side];
      const dx = u * frame[0] + v * frame[3];
      const dy = u * frame[1] + v * frame[4];
      const dz = u * frame[2] + v * frame[5];
      this.setSide(at, side, dx, dy, dz, distances[side] * each);
    }
  }

  private addBlob(piece: SurfelPiece, halfSide: number): void {
    const { nx, ny, nz, wide, narrow, residual } = piece.plane;
    const { frame } = piece;
    const size = Math.hypot(wide, narrow, residual);
    const at = this.begin(piece.x, piece.y, piece.z, halfSide * size, BLOB_DEPTH * halfSide * size);
    for (let side = 0; side < SURFEL_SIDES; side++) {
      const sign = side % 6 < 3 ? 1 : -1;
      if (side % 3 === 0) this.setSide(at, side, sign * frame[0], sign * frame[1], sign * frame[2], wide / size);
      else if (side % 3 === 1) this.setSide(at, side, sign * frame[3], sign * frame[4], sign * frame[5], narrow / size);
      else this.setSide(at, side, sign * nx, sign * ny, sign * nz, Math.max(residual, 0.85 * narrow) / size);
    }
  }

  private addStrays({ first, end, spacing }: SurfelPiece, ownCount: number): void {
    const { points } = this.cells;
    for (let point = first; point < end; point++) {
      if (!this.claim(point, point + 1, ownCount)) continue;
      const at = this.begin(points[3 * point], points[3 * point + 1], points[3 * point + 2], 0, WIRE_DEPTH * spacing);
      for (let side = 0; side < SURFEL_SIDES; side++) {
        const sign = side % 6 < 3 ? 1 : -1;
        this.setSide(at, side, sign * +(side % 3 === 0), sign * +(side % 3 === 1), sign * +(side % 3 === 2), 1);
      }
    }
  }
}

/** Rounds a value from -1 to 1. */
function toByte(value: number): number {
  return ((SIDE_UNIT * value + 128.5) | 0) - 128;
}
