import type { Cell } from './cells.ts';
import { greater } from './extent.ts';
import type { SurfelPiece } from './pieces.ts';
import { SURFEL_SIDES } from './surfel.ts';

// Distances in spacings.
/** How far a side lies past the outermost point: where the surface ends, and where it goes on. */
const [MARGIN, OVERLAP] = [0.42, 1.1];
/** The surface goes on past a side if another piece is this far beyond it. */
const PROBE = 1.6;
/** A gap between two pieces of one surface is bridged if it is this wide. A wider one is an opening. */
const [LEAST_GAP, WIDEST_GAP] = [0.9, 4];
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
const ROOT_HALF = Math.SQRT1_2;
const COSINES: ArrayLike<number> = Float64Array.of(1, ROOT_HALF, 0, -ROOT_HALF, -1, -ROOT_HALF, 0, ROOT_HALF);
const SINES: ArrayLike<number> = Float64Array.of(0, ROOT_HALF, 1, ROOT_HALF, 0, -ROOT_HALF, -1, -ROOT_HALF);

/** The octagon round a piece. It overlaps those that continue its surface, and at a crease ends on the other plane. */
export class SurfelOutline {
  /** Each side's outward direction in the piece's frame, and its distance from the piece's centre. */
  readonly us = new Float64Array(SURFEL_SIDES);
  readonly vs = new Float64Array(SURFEL_SIDES);
  readonly distances = new Float64Array(SURFEL_SIDES);
  /** How far the neighbouring surfels may stand out of the piece's plane. */
  tolerance = 0.5;
  leastCosine = 0.5;
  /** Negative if the hollow side is behind the piece's normal. */
  hollowCosine = 0.5;
  /** The gap before the next piece of the same surface, towards each of the frame's four directions. */
  private readonly gaps = new Float64Array(SURFEL_SIDES / 2);
  /** A bit for each side past which the surface goes on. */
  private onward = 0;
  /** The distance of the crease that takes each side's place. */
  private readonly creases = new Float64Array(SURFEL_SIDES);
  /** Where the pieces that continue the surface lie, as u and v. */
  private readonly places: number[] = [];
  private placeEnd = 0;
  /** Sums over those pieces: of the squared sines of their angles, of their heights, and of their squared distances. */
  private bend = 0.5;
  private rise = 0.5;
  private span = 0.5;
  private points: Float32Array = new Float32Array(0);

  trace(points: Float32Array, pieces: SurfelPiece[], cell: Cell, piece: SurfelPiece): void {
    const { gaps, creases } = this;
    const { spacing, noise } = piece;
    this.points = points;
    for (let side = 0; side < SURFEL_SIDES; side++) creases[side] = gaps[side >> 1] = Infinity;
    this.tolerance = this.bend = this.rise = this.span = this.placeEnd = this.onward = 0;
    for (let index = -1; index < cell.neighbourCount; index++) {
      const { firstPiece, endPiece } = index < 0 ? cell : cell.neighbours[index];
      for (let other = firstPiece; other < endPiece; other++) {
        if (pieces[other].kind === 'blob') this.passBlob(piece, pieces[other]);
        else if (pieces[other] !== piece && pieces[other].isSheet) this.meet(piece, pieces[other]);
      }
    }
    this.tolerance += piece.kind === 'flat' ? 0.035 * spacing + 0.22 * noise : 0.09 * spacing + 0.7 * noise;
    const curvature = this.span > 0 ? Math.sqrt(this.bend / this.span) : 0;
    this.leastCosine = curvature * Math.max(0, piece.half - HORIZON * spacing);
    // A large tolerance would let a slanted view reach far round a curve.
    if (!piece.isSure)
      this.leastCosine = Math.max(this.leastCosine, Math.min(0.12, (0.018 * this.tolerance) / spacing));
    // A ray from the hollow side that is more slanted than this passes under the surface by less than the tolerance.
    const hollowness = this.span > 0 ? (2 * this.rise) / this.span : 0;
    this.hollowCosine = Math.sign(hollowness) * Math.sqrt(2 * this.tolerance * Math.abs(hollowness));
    this.placeSides(piece);
  }

  private placeSides(piece: SurfelPiece): void {
    const { us, vs, creases, distances } = this;
    const { supports } = piece;
    for (let side = 0; side < SURFEL_SIDES; side++) {
      const usual = supports[side] + this.marginOf(piece, side);
      if (creases[side] < Infinity && !(usual > creases[side] && this.goesOnPast(piece, side))) {
        distances[side] = creases[side];
        continue;
      }
      us[side] = COSINES[side];
      vs[side] = SINES[side];
      distances[side] = usual + this.shortfallOf(piece, (side + 1) & 7) + this.shortfallOf(piece, (side + 7) & 7);
    }
  }

  private marginOf({ spacing, noise, kind }: SurfelPiece, side: number): number {
    // A corner is cut no closer than the sides beside it, or a free edge would have a notch between each two surfels.
    const sides = side & 1 ? (1 << side) | (1 << (side - 1)) | (1 << ((side + 1) & 7)) : 1 << side;
    const margin = this.onward & sides ? OVERLAP * spacing + 0.5 * noise : MARGIN * spacing - 0.35 * noise;
    let across = this.bridgeOf(side >> 1, spacing);
    const beside = side & 1 ? this.bridgeOf(((side + 1) >> 1) & 3, spacing) : 0;
    if (side & 1 && across + beside > 0) across = ROOT_HALF * (Math.max(across, margin) + Math.max(beside, margin));
    return Math.max(margin, across) + (kind === 'rough' ? 0.5 * noise : 0);
  }

  /** How far to reach over a gap, such as that between two scan lines. */
  private bridgeOf(direction: number, spacing: number): number {
    const gap = this.gaps[direction];
    return gap > LEAST_GAP * spacing && gap < WIDEST_GAP * spacing ? PAST_MIDWAY * gap : 0;
  }

  /** How far the sides beside a crease must move out, to let it be reached along its whole length. */
  private shortfallOf({ supports }: SurfelPiece, side: number): number {
    return this.creases[side] < Infinity ? Math.max(0, this.creases[side] - supports[side]) : 0;
  }

  /** Whether the surface continues beyond a side's crease, as a roof does over its wall. */
  private goesOnPast({ spacing, noise }: SurfelPiece, side: number): boolean {
    const { places, us, vs } = this;
    const beyond = this.creases[side] + 0.1 * spacing + 0.5 * noise;
    for (let at = 0; at < this.placeEnd; at += 2)
      if (us[side] * places[at] + vs[side] * places[at + 1] > beyond) return true;
    return false;
  }

  /** A guessed plane among blobs lies in the same layer as they do. */
  private passBlob(piece: SurfelPiece, blob: SurfelPiece): void {
    const height = Math.abs(piece.plane.heightOf(blob.x, blob.y, blob.z));
    if (piece.isSure || height > LAYER * Math.max(piece.spacing, blob.spacing)) return;
    this.tolerance = Math.max(this.tolerance, height + 0.5 * blob.half);
  }

  private meet(piece: SurfelPiece, other: SurfelPiece): void {
    const signed = piece.plane.cosineTo(other.plane);
    const squaredSine = 1 - signed * signed;
    // Noise blurs a shallow crease over more than a spacing.
    const leastSine = Math.min(0.6, Math.max(LEAST_CREASE, (0.7 * piece.noise) / piece.spacing));
    const areFlat = piece.kind === 'flat' && other.kind === 'flat';
    if (areFlat && squaredSine > leastSine * leastSine && this.endAtCrease(piece, other, Math.sqrt(squaredSine)))
      return;
    if (Math.abs(signed) < SAME_SURFACE) return;

    const { frame, supports } = piece;
    const x = other.x - piece.x;
    const y = other.y - piece.y;
    const z = other.z - piece.z;
    const u = frame[0] * x + frame[1] * y + frame[2] * z;
    const v = frame[3] * x + frame[4] * y + frame[5] * z;
    const distance = Math.sqrt(u * u + v * v);
    const side = Math.abs(u) > Math.abs(v) ? (u > 0 ? 0 : 4) : v > 0 ? 2 : 6;
    const axis = side & 2 ? 3 : 0;
    const sign = side & 4 ? 1 : -1;
    const backU =
      sign * (frame[axis] * other.frame[0] + frame[axis + 1] * other.frame[1] + frame[axis + 2] * other.frame[2]);
    const backV =
      sign * (frame[axis] * other.frame[3] + frame[axis + 1] * other.frame[4] + frame[axis + 2] * other.frame[5]);
    const ahead = Math.abs(side & 2 ? v : u);
    const back = other.supports[sideFacing(backU, backV)];
    const gap = ahead - supports[side] - back;

    // The step between the two planes, where the other's surfel ends over this one.
    const rim = Math.max(0, 1 - (back + OVERLAP * other.spacing) / ahead) || 0;
    const rise = rim * piece.plane.heightOf(other.x, other.y, other.z);
    const step = Math.abs(
      other.plane.heightOf(piece.x + rim * x, piece.y + rim * y, piece.z + rim * z) - Math.sign(signed) * rise,
    );
    const spacing = Math.max(piece.spacing, other.spacing);
    const noise = Math.max(piece.noise, other.noise);
    const isContinued = step < 0.8 * spacing + 1.5 * noise;
    if (!isContinued && (step > LAYER * spacing + 2 * noise || (piece.isSure && other.isSure))) return;
    if (gap < 2 * spacing)
      this.tolerance = Math.max(
        this.tolerance,
        step + 0.4 * Math.sqrt(Math.max(0, squaredSine)) * Math.min(piece.half, other.half),
      );
    if (!isContinued) return;
    this.places[this.placeEnd++] = u;
    this.places[this.placeEnd++] = v;
    this.bend += squaredSine;
    this.rise += piece.plane.heightOf(other.x, other.y, other.z);
    this.span += (distance + 0.5 * piece.half) ** 2;
    const within = other.half + 0.7 * other.spacing;
    for (let probe = 0; probe < SURFEL_SIDES; probe++) {
      const out = supports[probe] + PROBE * piece.spacing;
      this.onward |=
        (+(Math.abs(out * COSINES[probe] - u) < within) & +(Math.abs(out * SINES[probe] - v) < within)) << probe;
    }
    // One that reaches back past this side lies beside the piece, and not before it.
    if (gap > -0.6 * piece.half && gap < this.gaps[side >> 1]) this.gaps[side >> 1] = gap;
  }

  /** Puts a side on the line where the two planes meet, if both pieces come near it and this one does not cross it. */
  private endAtCrease(piece: SurfelPiece, other: SurfelPiece, sine: number): boolean {
    const { creases, points } = this;
    const { frame, supports } = piece;
    const { plane } = other;
    const height = plane.heightOf(piece.x, piece.y, piece.z);
    const sign = height > 0 ? -1 : 1;
    const u = (sign * (frame[0] * plane.nx + frame[1] * plane.ny + frame[2] * plane.nz)) / sine;
    const v = (sign * (frame[3] * plane.nx + frame[4] * plane.ny + frame[5] * plane.nz)) / sine;
    const side = sideFacing(u, v);
    const distance = (Math.abs(height) + pokeOf(piece)) / sine;
    if (distance > supports[side] + CREASE_REACH * piece.spacing + 2 * piece.noise) return false;
    const otherDistance = Math.abs(piece.plane.heightOf(other.x, other.y, other.z)) / sine;
    if (otherDistance > 1.3 * other.half + CREASE_REACH * other.spacing + 2 * other.noise) return false;
    if (Math.abs(distance - creases[side]) < 0.02 * piece.spacing) return true;

    const allowed = 1.5 * piece.noise + 0.03 * piece.spacing;
    let crossing = 0;
    for (let at = 3 * piece.first; at < 3 * piece.end; at += 3)
      crossing += greater(0, sign * plane.heightOf(points[at], points[at + 1], points[at + 2]) - allowed);
    // Noise alone carries some points of both surfaces past the crease.
    if (
      crossing >
      allowed + ((0.7 * piece.half * piece.noise ** 2) / piece.spacing ** 2) * Math.min(1, piece.noise / piece.spacing)
    )
      return false;
    if (distance < creases[side]) {
      creases[side] = distance;
      this.us[side] = u;
      this.vs[side] = v;
    }
    return true;
  }
}

/** How far a surfel passes through another's plane at a crease, so that no light gets between the two. */
function pokeOf({ spacing, noise }: SurfelPiece): number {
  return 0.02 * spacing + 0.18 * noise;
}

function sideFacing(u: number, v: number): number {
  const slope = Math.SQRT2 - 1;
  if (Math.abs(v) < slope * Math.abs(u)) return u > 0 ? 0 : 4;
  if (Math.abs(u) < slope * Math.abs(v)) return v > 0 ? 2 : 6;
  return v > 0 ? (u > 0 ? 1 : 3) : u > 0 ? 7 : 5;
}
