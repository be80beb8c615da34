import { Cell } from './cell.as.ts';
import { Kind, SurfelPiece } from './pieces.as.ts';
import { pointAt, squared } from './points.as.ts';

/** Pieces this much sparser than is typical are doubted. */
export const SPARSE = 1.5;
/** One this much sparser needs a thin plane, and one that is remote needs several points of its own too. */
const SPARSER = 2;
const REMOTE = 6;
const LEAST_REMOTE_POINTS = 6;
/** One this much sparser needs a backed plane, however thin its own is. */
const MOST_REMOTE = 12;
/** A plane that rests on this many points is backed, and may be thicker. */
const BACKING = 96;
const THIN = 0.2;
const THIN_IF_BACKED = 0.42;
/** A plane that is only the points' trend must be this thin, backed or not. */
const THIN_IF_ROUGH = 0.36;
/** Under half of evenly scattered points have a neighbour within this many spacings. */
const CLUMPED = 0.42;

/** Whether a sparse piece is more likely a chance arrangement of strays than a surface. It would hide a great deal. */
export function isDoubtful(piece: SurfelPiece, cell: Cell, points: usize, typicalSpacing: f64): bool {
  const spacing = piece.spacing;
  const plane = piece.plane;
  if (spacing < SPARSE * typicalSpacing || piece.kind === Kind.Strays) return false;
  if (isVouchedFor(piece, cell)) return false;
  if (piece.kind === Kind.Blob) return !plane.isLine && isClumped(piece, points);
  const isBacked = plane.count >= BACKING;
  if (piece.kind === Kind.Rough && plane.residual > THIN_IF_ROUGH * plane.narrow) return true;
  const thinness = isBacked ? THIN_IF_BACKED : THIN;
  if (spacing > SPARSER * typicalSpacing && plane.residual > thinness * plane.narrow) return true;
  if (spacing > REMOTE * typicalSpacing && piece.end - piece.first < LEAST_REMOTE_POINTS) return true;
  if (spacing > MOST_REMOTE * typicalSpacing && !isBacked) return true;
  return !(isBacked && piece.kind === Kind.Flat) && isClumped(piece, points);
}

/** Whether a large, thin plane of about the same spacing adjoins the piece, or several sheets of just that spacing. */
function isVouchedFor(piece: SurfelPiece, cell: Cell): bool {
  let alike = 0;
  for (let index = -1; index < cell.neighbours.count; index++) {
    const other = cell.neighbour(index);
    const isLarge = other.isFlat && other.plane.count >= 2 * BACKING;
    if (isLarge && other.plane.isSheet(THIN) && other.spacing > 0.6 * piece.spacing) return true;
    alike += i32(
      other.own.isSheet(0.65) && other.own.count >= 20 && Math.abs(other.spacing / piece.spacing - 1) < 0.25,
    );
  }
  return piece.plane.count >= BACKING && piece.plane.isSheet(0.5) && alike >= 4;
}

/** Whether the points huddle together, as tie points do, and so say nothing of the space between them. */
function isClumped(piece: SurfelPiece, points: usize): bool {
  const near = squared(CLUMPED * piece.spacing);
  let close = 0;
  for (let one = piece.first; one < piece.end; one++) {
    const a = pointAt(points, one);
    for (let other = piece.first; other < piece.end; other++) {
      const b = pointAt(points, other);
      if (other === one || squared(a.x - b.x) + squared(a.y - b.y) + squared(a.z - b.z) > near) continue;
      close++;
      break;
    }
  }
  const count = f64(piece.end - piece.first);
  return close > 0.5 * count + Math.sqrt(count);
}
