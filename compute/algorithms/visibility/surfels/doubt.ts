import type { Cell } from './cells.ts';
import type { SurfelPiece } from './pieces.ts';

/** Pieces this much sparser than is typical are doubted. */
export const SPARSE = 1.5;
/** One this much sparser needs a thin plane, and one that is remote needs several points of its own too. */
const [SPARSER, REMOTE] = [2, 6];
const LEAST_REMOTE_POINTS = 6;
/** One this much sparser needs a backed plane, however thin its own is. */
const MOST_REMOTE = 12;
/** A plane that rests on this many points is backed, and may be thicker. */
const BACKING = 96;
const [THIN, THIN_IF_BACKED] = [0.2, 0.42];
/** A plane that is only the points' trend must be this thin, backed or not. */
const THIN_IF_ROUGH = 0.36;
/** Under half of evenly scattered points have a neighbour within this many spacings. */
const CLUMPED = 0.42;

/** Whether a sparse piece is more likely a chance arrangement of strays than a surface. It would hide a great deal. */
export function isDoubtful(piece: SurfelPiece, cell: Cell, points: Float32Array, typicalSpacing: number): boolean {
  const { first, end, spacing, plane } = piece;
  if (spacing < SPARSE * typicalSpacing || piece.kind === 'strays') return false;
  if (isVouchedFor(piece, cell)) return false;
  if (piece.kind === 'blob') return !plane.isLine && isClumped(piece, points);
  const isBacked = plane.count >= BACKING;
  if (piece.kind === 'rough' && plane.residual > THIN_IF_ROUGH * plane.narrow) return true;
  const thinness = isBacked ? THIN_IF_BACKED : THIN;
  if (spacing > SPARSER * typicalSpacing && plane.residual > thinness * plane.narrow) return true;
  if (spacing > REMOTE * typicalSpacing && end - first < LEAST_REMOTE_POINTS) return true;
  if (spacing > MOST_REMOTE * typicalSpacing && !isBacked) return true;
  return !(isBacked && piece.kind === 'flat') && isClumped(piece, points);
}

/** Whether a large, thin plane of about the same spacing adjoins the piece, or several sheets of just that spacing. */
function isVouchedFor(piece: SurfelPiece, cell: Cell): boolean {
  let alike = 0;
  for (let index = -1; index < cell.neighbourCount; index++) {
    const { isFlat, plane, own, spacing } = index < 0 ? cell : cell.neighbours[index];
    if (isFlat && plane.count >= 2 * BACKING && plane.isSheet(THIN) && spacing > 0.6 * piece.spacing) return true;
    alike += +(own.isSheet(0.65) && own.count >= 20 && Math.abs(spacing / piece.spacing - 1) < 0.25);
  }
  return piece.plane.count >= BACKING && piece.plane.isSheet(0.5) && alike >= 4;
}

/** Whether the points huddle together, as tie points do, and so say nothing of the space between them. */
function isClumped({ first, end, spacing }: SurfelPiece, points: Float32Array): boolean {
  let close = 0;
  for (let at = 3 * first; at < 3 * end; at += 3) {
    for (let other = 3 * first; other < 3 * end; other += 3) {
      const squared =
        (points[at] - points[other]) ** 2 +
        (points[at + 1] - points[other + 1]) ** 2 +
        (points[at + 2] - points[other + 2]) ** 2;
      if (other === at || squared > (CLUMPED * spacing) ** 2) continue;
      close++;
      break;
    }
  }
  return close > 0.5 * (end - first) + Math.sqrt(end - first);
}
