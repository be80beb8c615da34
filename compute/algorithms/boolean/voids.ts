import { sequence } from '../../geometry/records.ts';
import { nestShells } from '../repair/orient/nesting.ts';
import { shellsOf } from '../repair/shells/shells.ts';
import { type Polyhedron, pieceWhere, roundedSurface, turnedOver } from './solid.ts';

/** A solid with its voids filled, and the voids as a solid of their own. */
export function splitVoids(solid: Polyhedron): { filled: Polyhedron; voids: Polyhedron } {
  const surface = roundedSurface(solid);
  const shells = shellsOf(surface, sequence(solid.points.length / 3));
  const shellOf = (triangle: number): number => shells.shellOfVertex[solid.indices[3 * triangle]];
  const { isEnclosed } = nestShells(surface, shells.volumes, shellOf);
  const isInner = (triangle: number): boolean => isEnclosed[shellOf(triangle)] === 1;
  return { filled: pieceWhere(solid, (triangle) => !isInner(triangle)), voids: turnedOver(pieceWhere(solid, isInner)) };
}
