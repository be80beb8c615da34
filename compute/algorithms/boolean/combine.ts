import type { Job } from '../../core/job.ts';
import { overlap } from '../../geometry/bounds.ts';
import type { Operation } from '../morphology/combine-bricks.ts';
import { farPiece, proxyOf } from './proxy.ts';
import { boundsOfSolid, hasBorder, type Polyhedron, stitched } from './solid.ts';
import { tolerantBoolean } from './tolerant-boolean.ts';

/**
 * The union, difference or intersection of two solids, in which every triangle that the other's surface does not
 * cross is as it was. The Manifold library (Smith and Dodgson's robust Booleans) gets only the triangles near that
 * surface, so the rest cost a few linear passes.
 */
export async function combine(job: Job, one: Polyhedron, other: Polyhedron, operation: Operation): Promise<Polyhedron> {
  if (one.faces.length === 0 || other.faces.length === 0 || !overlap(boundsOfSolid(one), boundsOfSolid(other)))
    return stitched({ union: [one, other], subtract: [one], intersect: [] }[operation]);
  // The second proxy keeps clear of the first as it has become.
  const isFirstLarger = one.faces.length >= other.faces.length;
  const larger = await proxyOf(job, isFirstLarger ? one : other, isFirstLarger ? other : one);
  const smaller = await proxyOf(job, isFirstLarger ? other : one, larger.solid);
  const [first, second] = isFirstLarger ? [larger, smaller] : [smaller, larger];
  const near = await tolerantBoolean(job, first.solid, second.solid, operation);
  const outside = (winding: number): number => 1 - winding;
  const inside = (winding: number): number => (operation === 'subtract' ? -winding : winding);
  const result = stitched([
    near,
    farPiece(one, first.far, other, operation === 'intersect' ? inside : outside),
    farPiece(other, second.far, one, operation === 'union' ? outside : inside),
  ]);
  // Should the library have changed the edges where the near triangles end, it gets all of them.
  const isCracked = first.far.length + second.far.length > 0 && hasBorder(result);
  return isCracked ? stitched([await tolerantBoolean(job, one, other, operation)]) : result;
}
