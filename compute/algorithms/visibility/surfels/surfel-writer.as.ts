import { add, greater, highs, lows, mul, splat, sub } from '../../../parallel/lanes.as.ts';
import { SurfelCells } from './cells.as.ts';
import { SPARSE } from './doubt.as.ts';
import { measure } from './extent.as.ts';
import { List } from './lists.as.ts';
import { SurfelOutline } from './outline.as.ts';
import { Kind, SurfelPiece } from './pieces.as.ts';
import { pointAt, squared } from './points.as.ts';
import { GROUP_ELEMENTS, GROUP_WORDS, MAX_FITTED_POINTS, SURFEL_SIDES, SURFEL_WORDS } from './sizes.ts';
import { SIDE_UNIT, Surfel, surfelAt } from './surfel.as.ts';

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
/** One for each of a chunk's own points. */
const MAX_SURFELS = MAX_FITTED_POINTS / 2;

/** Packs a chunk's pieces as surfels. Those that hold only borrowed points are left to the chunks that own them. */
export class SurfelWriter {
  readonly surfels: usize = heap.alloc(4 * SURFEL_WORDS * MAX_SURFELS);
  readonly groups: usize = heap.alloc((4 * GROUP_WORDS * MAX_SURFELS) / GROUP_ELEMENTS);
  /** By each point's place in the input. */
  readonly surfelOf: StaticArray<u16> = new StaticArray<u16>(MAX_FITTED_POINTS);
  count: i32 = 0;
  private readonly outline: SurfelOutline = new SurfelOutline();

  constructor(private readonly cells: SurfelCells) {}

  /** The input's first `ownCount` points are the chunk's own. */
  write(pieces: List<SurfelPiece>, axes: StaticArray<f64>, ownCount: i32, typicalSpacing: f64): void {
    const list = this.cells.list;
    const points = this.cells.points;
    this.count = 0;
    for (let at = 0; at < pieces.count; at++)
      if (pieces.at(at).kind !== Kind.Strays) measure(pieces.at(at), points, axes);
    for (let index = 0; index < list.count; index++) {
      const cell = list.at(index);
      for (let at = cell.firstPiece; at < cell.endPiece; at++) {
        const piece = pieces.at(at);
        if (piece.kind === Kind.Strays) this.addStrays(piece, ownCount);
        else if (!this.claim(piece.first, piece.end, ownCount)) continue;
        else if (piece.kind === Kind.Blob)
          this.addBlob(piece, piece.spacing > SPARSE * typicalSpacing ? SPARSE_BLOB_SIDE : BLOB_SIDE);
        else {
          this.outline.trace(points, pieces, cell, piece);
          this.addFlat(piece);
        }
      }
    }
    for (let first = 0; first < this.count; first += GROUP_ELEMENTS) this.addGroup(first);
  }

  /** Gives a run's points to the next surfel, and says whether any is the chunk's own. */
  private claim(first: i32, end: i32, ownCount: i32): bool {
    const points = this.cells.points;
    const surfelOf = this.surfelOf;
    const surfel = u16(this.count);
    let least = ownCount;
    for (let point = first; point < end; point++) {
      const source = pointAt(points, point).place;
      surfelOf[source] = surfel;
      least = min(least, source);
    }
    return least < ownCount;
  }

  /** Starts a surfel that has no plane. */
  private begin(x: f64, y: f64, z: f64): Surfel {
    const surfel = surfelAt(this.surfels, this.count++);
    surfel.nx = surfel.ny = surfel.nz = surfel.offset = 0;
    surfel.x = f32(x);
    surfel.y = f32(y);
    surfel.z = f32(z);
    return surfel;
  }

  private addFlat(piece: SurfelPiece): void {
    const outline = this.outline;
    const plane = piece.plane;
    const frame = piece.frame;
    let farthest: f64 = 0;
    for (let side = 0; side < SURFEL_SIDES; side++) farthest = greater(farthest, outline.distances[side]);
    const surfel = this.begin(piece.x, piece.y, piece.z);
    surfel.setSizes(CORNER * farthest, outline.tolerance, outline.leastCosine, Math.abs(outline.hollowCosine));
    const sign: f64 = outline.hollowCosine < 0 ? -1 : 1;
    surfel.nx = f32(sign * plane.nx);
    surfel.ny = f32(sign * plane.ny);
    surfel.nz = f32(sign * plane.nz);
    surfel.offset = f32(sign * (plane.nx * piece.x + plane.ny * piece.y + plane.nz * piece.z));
    const each = 1 / f64(surfel.radius);
    for (let side = 0; side < SURFEL_SIDES; side++) {
      const u = outline.us[side];
      const v = outline.vs[side];
      const x = u * frame[0] + v * frame[3];
      const y = u * frame[1] + v * frame[4];
      setSide(surfel, side, x, y, u * frame[2] + v * frame[5], outline.distances[side] * each);
    }
  }

  private addBlob(piece: SurfelPiece, halfSide: f64): void {
    const plane = piece.plane;
    const frame = piece.frame;
    const size = Math.sqrt(squared(plane.wide) + squared(plane.narrow) + squared(plane.residual));
    const surfel = this.begin(piece.x, piece.y, piece.z);
    surfel.setSizes(halfSide * size, BLOB_DEPTH * halfSide * size, 0, 0);
    const thickness = greater(plane.residual, 0.85 * plane.narrow);
    for (let side = 0; side < SURFEL_SIDES; side++) {
      const sign: f64 = side % 6 < 3 ? 1 : -1;
      const axis = 3 * (side % 3);
      const half = axis === 0 ? plane.wide : plane.narrow;
      if (axis < 6)
        setSide(surfel, side, sign * frame[axis], sign * frame[axis + 1], sign * frame[axis + 2], half / size);
      else setSide(surfel, side, sign * plane.nx, sign * plane.ny, sign * plane.nz, thickness / size);
    }
  }

  private addStrays(piece: SurfelPiece, ownCount: i32): void {
    for (let index = piece.first; index < piece.end; index++) {
      if (!this.claim(index, index + 1, ownCount)) continue;
      const point = pointAt(this.cells.points, index);
      const surfel = this.begin(point.x, point.y, point.z);
      surfel.setSizes(0, WIRE_DEPTH * piece.spacing, 0, 0);
      for (let side = 0; side < SURFEL_SIDES; side++) {
        const sign: f64 = side % 6 < 3 ? 1 : -1;
        setSide(surfel, side, sign * f64(side % 3 === 0), sign * f64(side % 3 === 1), sign * f64(side % 3 === 2), 1);
      }
    }
  }

  private addGroup(first: i32): void {
    let least = splat(Infinity);
    let most = splat(-Infinity);
    let widest: f32 = 0;
    for (let index = first; index < min(this.count, first + GROUP_ELEMENTS); index++) {
      const surfel = surfelAt(this.surfels, index);
      const normal = f32x4(surfel.nx, surfel.ny, surfel.nz, 0);
      const reach = mul(splat(surfel.radius), f32x4.sqrt(highs(splat(0), sub(splat(1), mul(normal, normal)))));
      const centre = f32x4(surfel.x, surfel.y, surfel.z, 0);
      least = lows(least, sub(centre, reach));
      most = highs(most, add(centre, reach));
      widest = max(widest, 2 * surfel.radius);
    }
    const group = this.groups + 4 * GROUP_WORDS * (first / GROUP_ELEMENTS);
    v128.store(group, least);
    v128.store(group, f32x4.replace_lane(most, 3, widest), 12);
  }
}

/** Each value is from -1 to 1. */
function setSide(surfel: Surfel, side: i32, x: f64, y: f64, z: f64, fraction: f64): void {
  const values = mul(f32x4(f32(x), f32(y), f32(z), f32(fraction)), splat(f32(SIDE_UNIT)));
  const whole = i32x4.max_s(
    i32x4.trunc_sat_f32x4_s(f32x4.nearest(values)),
    i32x4(-SIDE_UNIT, -SIDE_UNIT, -SIDE_UNIT, 1),
  );
  const halves = i16x8.narrow_i32x4_s(whole, whole);
  v128.store32_lane(surfel.sides + 4 * side, i8x16.narrow_i16x8_s(halves, halves), 0);
}
