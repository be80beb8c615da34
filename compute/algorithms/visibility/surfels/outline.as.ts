import { add, greater, lesser, mul, splat, sub } from '../../../parallel/lanes.as.ts';
import { Cell } from './cell.as.ts';
import { List } from './lists.as.ts';
import { Kind, SurfelPiece } from './pieces.as.ts';
import { fourOf, pointAt, squared } from './points.as.ts';
import { SURFEL_SIDES } from './sizes.ts';

// Distances in spacings.
/** How far a side lies past the outermost point: where the surface ends, and where it goes on. */
const MARGIN = 0.42;
const OVERLAP = 1.1;
/** The surface goes on past a side if another piece is this far beyond it. */
const PROBE = 1.6;
/** A gap between two pieces of one surface is bridged if it is this wide. A wider one is an opening. */
const LEAST_GAP = 0.9;
const WIDEST_GAP = 4;
/** How far past its points a piece may run to meet another surface. */
const CREASE_REACH = 2.5;
/** Guessed planes that are nearer together than this belong to one rough layer. */
const LAYER = 2.5;
/** The horizon of a curved surface may be misplaced by this much. */
const HORIZON = 2;

/** A side reaches this fraction of the way across a gap. */
const PAST_MIDWAY = 0.65;
/** Pieces whose normals have a greater cosine than this may continue each other. */
const SAME_SURFACE = 0.6;
/** The sine of the least angle that makes a crease. */
const LEAST_CREASE = 0.2;
const ROOT_HALF: f32 = Mathf.SQRT1_2;
const COSINES: StaticArray<f32> = [1, ROOT_HALF, 0, -ROOT_HALF, -1, -ROOT_HALF, 0, ROOT_HALF];
const SINES: StaticArray<f32> = [0, ROOT_HALF, 1, ROOT_HALF, 0, -ROOT_HALF, -1, -ROOT_HALF];

/** The octagon round a piece. It overlaps those that continue its surface, and at a crease ends on the other plane. */
export class SurfelOutline {
  /** Each side's outward direction in the piece's frame, and its distance from the piece's centre. */
  readonly us: StaticArray<f64> = new StaticArray<f64>(SURFEL_SIDES);
  readonly vs: StaticArray<f64> = new StaticArray<f64>(SURFEL_SIDES);
  readonly distances: StaticArray<f64> = new StaticArray<f64>(SURFEL_SIDES);
  /** How far the neighbouring surfels may stand out of the piece's plane. */
  tolerance: f64 = 0;
  leastCosine: f64 = 0;
  /** Negative if the hollow side is behind the piece's normal. */
  hollowCosine: f64 = 0;
  /** The gap before the next piece of the same surface, towards each of the frame's four directions. */
  private readonly gaps: StaticArray<f64> = new StaticArray<f64>(SURFEL_SIDES / 2);
  /** A bit for each side past which the surface goes on. */
  private onward: i32 = 0;
  /** The distance of the crease that takes each side's place. */
  private readonly creases: StaticArray<f64> = new StaticArray<f64>(SURFEL_SIDES);
  /** The sine of the least angle that is a crease here. */
  private leastSine: f64 = 0;
  /** Where the pieces that continue the surface lie, as u and v. */
  private readonly places: List<f64> = new List<f64>();
  /** Sums over those pieces: of the squared sines of their angles, of their heights, and of their squared distances. */
  private bend: f64 = 0;
  private rise: f64 = 0;
  private span: f64 = 0;
  private points: usize = 0;

  trace(points: usize, pieces: List<SurfelPiece>, cell: Cell, piece: SurfelPiece): void {
    const spacing = piece.spacing;
    const noise = piece.noise;
    this.points = points;
    for (let side = 0; side < SURFEL_SIDES; side++) {
      this.creases[side] = Infinity;
      this.gaps[side >> 1] = Infinity;
    }
    this.tolerance = this.bend = this.rise = this.span = 0;
    this.places.count = this.onward = 0;
    // Noise blurs a shallow crease over more than a spacing.
    this.leastSine = lesser(0.6, greater(LEAST_CREASE, (0.7 * noise) / spacing));
    for (let index = -1; index < cell.neighbours.count; index++) {
      const around = cell.neighbour(index);
      for (let at = around.firstPiece; at < around.endPiece; at++) {
        const other = pieces.at(at);
        if (other.kind === Kind.Blob) this.passBlob(piece, other);
        else if (other !== piece && other.isSheet) this.meet(piece, other);
      }
    }
    this.tolerance += piece.kind === Kind.Flat ? 0.035 * spacing + 0.22 * noise : 0.09 * spacing + 0.7 * noise;
    const curvature = this.span > 0 ? Math.sqrt(greater(0, this.bend / this.span)) : 0;
    this.leastCosine = curvature * greater(0, piece.half - HORIZON * spacing);
    // A large tolerance would let a slanted view reach far round a curve.
    if (!piece.isSure) this.leastCosine = greater(this.leastCosine, lesser(0.12, (0.018 * this.tolerance) / spacing));
    // A ray from the hollow side that is more slanted than this passes under the surface by less than the tolerance.
    const hollowness = this.span > 0 ? (2 * this.rise) / this.span : 0;
    this.hollowCosine = copysign(Math.sqrt(2 * this.tolerance * Math.abs(hollowness)), hollowness);
    this.placeSides(piece);
  }

  private placeSides(piece: SurfelPiece): void {
    for (let side = 0; side < SURFEL_SIDES; side++) {
      const crease = this.creases[side];
      const usual = piece.supports[side] + this.marginOf(piece, side);
      if (crease < Infinity && !(usual > crease && this.goesOnPast(piece, side))) {
        this.distances[side] = crease;
        continue;
      }
      this.us[side] = COSINES[side];
      this.vs[side] = SINES[side];
      this.distances[side] = usual + this.shortfallOf(piece, (side + 1) & 7) + this.shortfallOf(piece, (side + 7) & 7);
    }
  }

  private marginOf(piece: SurfelPiece, side: i32): f64 {
    const spacing = piece.spacing;
    const noise = piece.noise;
    const isCorner = (side & 1) !== 0;
    // A corner is cut no closer than the sides beside it, or a free edge would have a notch between each two surfels.
    const sides = isCorner ? (1 << side) | (1 << (side - 1)) | (1 << ((side + 1) & 7)) : 1 << side;
    const margin = this.onward & sides ? OVERLAP * spacing + 0.5 * noise : MARGIN * spacing - 0.35 * noise;
    let across = this.bridgeOf(side >> 1, spacing);
    const beside = isCorner ? this.bridgeOf(((side + 1) >> 1) & 3, spacing) : 0;
    if (isCorner && across + beside > 0) across = ROOT_HALF * (greater(across, margin) + greater(beside, margin));
    return greater(margin, across) + (piece.kind === Kind.Rough ? 0.5 * noise : 0);
  }

  /** How far to reach over a gap, such as that between two scan lines. */
  private bridgeOf(direction: i32, spacing: f64): f64 {
    const gap = this.gaps[direction];
    return gap > LEAST_GAP * spacing && gap < WIDEST_GAP * spacing ? PAST_MIDWAY * gap : 0;
  }

  /** How far the sides beside a crease must move out, to let it be reached along its whole length. */
  private shortfallOf(piece: SurfelPiece, side: i32): f64 {
    return this.creases[side] < Infinity ? greater(0, this.creases[side] - piece.supports[side]) : 0;
  }

  /** Whether the surface continues beyond a side's crease, as a roof does over its wall. */
  private goesOnPast(piece: SurfelPiece, side: i32): bool {
    const places = this.places;
    const beyond = this.creases[side] + 0.1 * piece.spacing + 0.5 * piece.noise;
    for (let at = 0; at < places.count; at += 2)
      if (this.us[side] * places.at(at) + this.vs[side] * places.at(at + 1) > beyond) return true;
    return false;
  }

  /** A guessed plane among blobs lies in the same layer as they do. */
  private passBlob(piece: SurfelPiece, blob: SurfelPiece): void {
    const height = Math.abs(blob.heightOver(piece.plane));
    if (piece.isSure || height > LAYER * greater(piece.spacing, blob.spacing)) return;
    this.tolerance = greater(this.tolerance, height + 0.5 * blob.half);
  }

  private meet(piece: SurfelPiece, other: SurfelPiece): void {
    const signed = piece.plane.cosineTo(other.plane);
    const squaredSine = 1 - signed * signed;
    const areFlat = piece.kind === Kind.Flat && other.kind === Kind.Flat;
    if (areFlat && squaredSine > squared(this.leastSine) && this.endAtCrease(piece, other, Math.sqrt(squaredSine)))
      return;
    if (Math.abs(signed) < SAME_SURFACE) return;

    const frame = piece.frame;
    const x = other.x - piece.x;
    const y = other.y - piece.y;
    const z = other.z - piece.z;
    const u = piece.along(0, x, y, z);
    const v = piece.along(3, x, y, z);
    const isAlongV = i32(Math.abs(u) <= Math.abs(v));
    const isBehind = select(i32(v <= 0), i32(u <= 0), isAlongV);
    const side = 2 * isAlongV + 4 * isBehind;
    const axis = 3 * isAlongV;
    const sign = f64(2 * isBehind - 1);
    const backU = sign * other.along(0, frame[axis], frame[axis + 1], frame[axis + 2]);
    const backV = sign * other.along(3, frame[axis], frame[axis + 1], frame[axis + 2]);
    const ahead = greater(Math.abs(u), Math.abs(v));
    const back: f64 = other.supports[sideFacing(backU, backV)];
    const gap = ahead - piece.supports[side] - back;

    // The step between the two planes, where the other's surfel ends over this one.
    const rim = greater(0, 1 - (back + OVERLAP * other.spacing) / ahead);
    const height = other.heightOver(piece.plane);
    const fall = other.plane.heightOf(piece.x + rim * x, piece.y + rim * y, piece.z + rim * z);
    const step = Math.abs(fall - copysign(rim, signed) * height);
    const spacing = greater(piece.spacing, other.spacing);
    const noise = greater(piece.noise, other.noise);
    const isContinued = step < 0.8 * spacing + 1.5 * noise;
    if (!isContinued && (step > LAYER * spacing + 2 * noise || (piece.isSure && other.isSure))) return;
    const standing = step + 0.4 * Math.sqrt(greater(0, squaredSine)) * lesser(piece.half, other.half);
    this.tolerance = greater(this.tolerance, f64(gap < 2 * spacing) * standing);
    if (!isContinued) return;
    this.places.add(u);
    this.places.add(v);
    this.bend += squaredSine;
    this.rise += height;
    this.span += squared(Math.sqrt(u * u + v * v) + 0.5 * piece.half);
    const within = splat(f32(other.half + 0.7 * other.spacing));
    for (let probe = 0; probe < SURFEL_SIDES; probe += 4) {
      const out = add(fourOf(piece.supports, probe), splat(f32(PROBE * piece.spacing)));
      const offU = f32x4.abs(sub(mul(out, fourOf(COSINES, probe)), splat(f32(u))));
      const offV = f32x4.abs(sub(mul(out, fourOf(SINES, probe)), splat(f32(v))));
      this.onward |= i32x4.bitmask(v128.and(f32x4.lt(offU, within), f32x4.lt(offV, within))) << probe;
    }
    // One that reaches back past this side lies beside the piece, and not before it.
    if (gap > -0.6 * piece.half) this.gaps[side >> 1] = lesser(this.gaps[side >> 1], gap);
  }

  /** Puts a side on the line where the two planes meet, if both pieces come near it and this one does not cross it. */
  private endAtCrease(piece: SurfelPiece, other: SurfelPiece, sine: f64): bool {
    const plane = other.plane;
    const height = piece.heightOver(plane);
    const sign: f64 = height > 0 ? -1 : 1;
    const each = 1 / sine;
    const u = sign * piece.along(0, plane.nx, plane.ny, plane.nz) * each;
    const v = sign * piece.along(3, plane.nx, plane.ny, plane.nz) * each;
    const side = sideFacing(u, v);
    const distance = (Math.abs(height) + pokeOf(piece)) * each;
    if (distance > piece.supports[side] + CREASE_REACH * piece.spacing + 2 * piece.noise) return false;
    const otherDistance = Math.abs(other.heightOver(piece.plane)) * each;
    if (otherDistance > 1.3 * other.half + CREASE_REACH * other.spacing + 2 * other.noise) return false;
    if (Math.abs(distance - this.creases[side]) < 0.02 * piece.spacing) return true;

    const allowed = 1.5 * piece.noise + 0.03 * piece.spacing;
    // Noise alone carries some points of both surfaces past the crease.
    const noisiness = piece.noise / piece.spacing;
    let spare = allowed + 0.7 * piece.half * squared(noisiness) * lesser(1, noisiness);
    for (let point = piece.first; point < piece.end && spare >= 0; point++)
      spare -= greater(0, sign * plane.heightOfPoint(pointAt(this.points, point)) - allowed);
    if (spare < 0) return false;
    if (distance < this.creases[side]) {
      this.creases[side] = distance;
      this.us[side] = u;
      this.vs[side] = v;
    }
    return true;
  }
}

/** How far a surfel passes through another's plane at a crease, so that no light gets between the two. */
function pokeOf(piece: SurfelPiece): f64 {
  return 0.02 * piece.spacing + 0.18 * piece.noise;
}

/** Without branches, which would be unpredictable. */
function sideFacing(u: f64, v: f64): i32 {
  const slope = Math.SQRT2 - 1;
  const fromU = 2 - i32(Math.abs(u) >= slope * Math.abs(v)) - i32(Math.abs(v) < slope * Math.abs(u));
  const upper = select(fromU, 4 - fromU, u > 0);
  return select(upper, -upper & 7, v > 0);
}
