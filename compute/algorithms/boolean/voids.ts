import { sequence } from '../../geometry/records.ts';
import { nestShells } from '../repair/hosts.ts';
import { shellsOf } from '../repair/shells.ts';
import { pieceWhere, roundedSurface, type Solid, turnedOver } from './solid.ts';

/** A solid with its voids filled, and the voids as a solid of their own. */
export function splitVoids(solid: Solid): { filled: Solid; voids: Solid } {
  const surface = roundedSurface(solid);
  const shells = shellsOf(surface, sequence(solid.points.length / 3));
  const { isEnclosed } = nestShells(surface, shells);
  const isInner = (triangle: number): boolean => isEnclosed[shells.shellOfVertex[solid.indices[3 * triangle]]] === 1;
  return { filled: pieceWhere(solid, (triangle) => !isInner(triangle)), voids: turnedOver(pieceWhere(solid, isInner)) };
}
