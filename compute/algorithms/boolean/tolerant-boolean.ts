import type { Job } from '../../core/job.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import { dot, subtract, vectorAt } from '../../geometry/vector.ts';
import { firstAtSamePosition, VertexWelder } from '../../geometry/weld.ts';
import type { Operation } from '../morphology/combine-bricks.ts';
import { manifoldBoolean } from './manifold.ts';
import { STAND_IN } from './proxy.ts';
import {
  areaAndVolumeOf,
  boundsOfSolid,
  hasBorder,
  type Polyhedron,
  pieceWhere,
  roundedSurface,
  stitched,
  turnedOver,
} from './solid.ts';

/** Of the first solid's size, and at most of the smaller's: faces this close were meant to be flush. */
const FLUSH = 2 ** -17;
const MAX_FLUSH = 2 ** -10;
/** In strips as wide as that and as long as the smaller solid: a loss of more area than this was a film. */
const FILM_STRIPS = 30;
/** Of that closeness: a narrower sliver would not survive rounding to float32. */
const SLIVER = 1 / 8;
const GROWTH_ROUNDS = 4;
const PARALLEL_COSINE = 1 - 1e-6;
const MAX_PAIRS = 5e7;

/**
 * A Boolean of proxies, without their stand-ins, that allows for rounding. Flush faces that rounding has moved apart
 * leave a film across a pocket, or a slit through a union; so the operation is tried again with the other solid a hair
 * larger (smaller, to intersect), which is kept if it has much less surface. A cut along vertices leaves slivers that
 * float32 would tangle; then it is done again, collapsing them.
 */
export async function tolerantBoolean(
  job: Job,
  one: Polyhedron,
  other: Polyhedron,
  operation: Operation,
): Promise<Polyhedron> {
  const [size, otherSize] = [one, other].map((solid) => diagonalOf(boundsOfSolid(solid)));
  const least = Math.min(size, otherSize);
  const hair = Math.min(FLUSH * size, MAX_FLUSH * least);
  const run = async (operand: Polyhedron, tolerance: number): Promise<Polyhedron> => {
    const whole = await manifoldBoolean(job, one, operand, operation, tolerance);
    const near = pieceWhere(whole, (triangle) => whole.faces[triangle] !== STAND_IN);
    return operand === other ? near : withPointsBack(near, operand, other);
  };
  let [operand, result] = [other, await run(other, 0)];
  if (mayBeFlush(one, other, hair)) {
    const grown = grownBy(other, operation === 'intersect' ? -hair : hair);
    const tried = await run(grown, 0);
    if (areaAndVolumeOf(result).area - areaAndVolumeOf(tried).area > FILM_STRIPS * hair * least)
      [operand, result] = [grown, tried];
  }
  if (!hasPointsTooClose(result)) return result;
  const tidy = await run(operand, SLIVER * hair);
  // The library collapses the input's own slivers too, which may move the border that the far triangles need.
  return hasBorder(stitched([tidy, turnedOver(result)])) ? result : tidy;
}

/** Whether float32 would make one point of two. */
function hasPointsTooClose(solid: Polyhedron): boolean {
  return firstAtSamePosition(roundedSurface(stitched([solid])).positions).some((first, point) => first !== point);
}

/** False if no triangle of one lies in the plane of one of the other's. Too many pairs are not worth trying. */
function mayBeFlush(one: Polyhedron, other: Polyhedron, hair: number): boolean {
  if (one.faces.length * other.faces.length > MAX_PAIRS) return true;
  const [ones, others] = [one, other].map(({ points, indices }) => {
    const [normals, normal] = [new Float64Array(indices.length), new Float64Array(3)];
    for (let at = 0; at < indices.length; at += 3) {
      const size = areaVector({ positions: points, indices }, at / 3, normal);
      for (let axis = 0; axis < 3; axis++) normals[at + axis] = normal[axis] / size;
    }
    return normals;
  });
  for (let a = 0; a < ones.length; a += 3) {
    for (let b = 0; b < others.length; b += 3) {
      const cosine = ones[a] * others[b] + ones[a + 1] * others[b + 1] + ones[a + 2] * others[b + 2];
      if (!(Math.abs(cosine) > PARALLEL_COSINE)) continue;
      const step = subtract(vectorAt(one.points, one.indices[a]), vectorAt(other.points, other.indices[b]));
      const gaps = [vectorAt(ones, a / 3), vectorAt(others, b / 3)].map((normal) => Math.abs(dot(step, normal)));
      if (Math.min(...gaps) < 4 * hair) return true;
    }
  }
  return false;
}

/** Moves each point until every face at it has moved out by about `distance`. */
function grownBy(solid: Polyhedron, distance: number): Polyhedron {
  const { points, indices } = solid;
  const [surface, normal] = [{ positions: points, indices }, new Float64Array(3)];
  const moves = new Float64Array(points.length);
  for (let round = 0; round < GROWTH_ROUNDS; round++) {
    for (let corner = 0; corner < indices.length; corner++) {
      const size = areaVector(surface, Math.floor(corner / 3), normal);
      const at = 3 * indices[corner];
      const lack = 1 - (moves[at] * normal[0] + moves[at + 1] * normal[1] + moves[at + 2] * normal[2]) / size;
      for (let axis = 0; axis < 3 && lack > 0; axis++) moves[at + axis] += (lack * normal[axis]) / size;
    }
  }
  return { ...solid, points: points.map((value, at) => value + distance * moves[at]) };
}

/** Puts the points of `moved` that a result has back where `original` has them. */
function withPointsBack(result: Polyhedron, moved: Polyhedron, original: Polyhedron): Polyhedron {
  const welder = new VertexWelder(moved.points.length / 3);
  const indexAt = (points: Float64Array, at: number): number =>
    welder.indexOf(points[at], points[at + 1], points[at + 2]);
  const sources: number[] = [];
  for (let at = 0; at < moved.points.length; at += 3) sources[indexAt(moved.points, at)] = at;
  const points = result.points.slice();
  for (let at = 0; at < points.length; at += 3) {
    const source = sources[indexAt(points, at)];
    if (source !== undefined) points.set(original.points.subarray(source, source + 3), at);
  }
  return { ...result, points };
}
