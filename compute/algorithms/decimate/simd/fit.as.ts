// Steps of reweighted least squares that move a mesh's vertices towards points.

import { add, mul, sub } from '../../../parallel/lanes.as';
import { dot, length, vector, withW } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, NONE, setFloat, setInt } from './arrays.as';
import { closestPoint, closestS, closestT, distanceToTriangle } from './distance.as';
import { gatherPlanes, isOutside, planesOf, solveInPlanes } from './holds.as';
import {
  after,
  cornerOf,
  firstAt,
  isOnSeam,
  isOpen,
  locksBorders,
  maxEdge,
  nextCorner,
  normalOf,
  positionOf,
  positions,
  triangleOf,
  vertexAt,
} from './mesh.as';
import { firstPoints, nextPoints, pointAt } from './samples.as';
import { leastSquared, nearestTriangle, Tree } from './tree.as';
import { addScaled, isSame, mixedOf, normalize, scale, setVector, solveDamped, vectorAt, zero } from './vector.as';

/** The points after these count only when they are outliers. */
export let evenCount = 0;
/** Of the points' distances before the first step. */
export let meanDistance: f32 = 0;
/** For each triangle: its `Pull`, and its normal before the first step. */
export let pulls: usize = 0;
export let firstNormals: usize = 0;
/** For each vertex: its position before this step, and its flags. */
export let before: usize = 0;
export let flags: usize = 0;

const ON_LINE: u8 = 1;
const LOCKED: u8 = 2;
/** An outlier has pulled it. */
const REACHING: u8 = 4;

/** Each step goes this much further than its safe estimate, which is always too short. */
const OVERSHOOT: f32 = 1.6;
/** Distances under this fraction of the mean are squared, and those over it count as they are. */
const SOFTENING: f32 = 0.3;
/** Beyond this many times the mean, a point pulls much harder, which brings down the largest distance. */
const OUTLIER: f32 = 8;
const OUTLIER_PULL: f32 = 4;
/** A vertex resists as if this many points held it in place, so that it does not chase a few. */
const INERTIA: f32 = 2;
/** And by this fraction of its points in every direction, since they say little about sliding sideways. */
const SIDE_INERTIA: f32 = 0.02;
/** The same on a border, a seam or a flat face, where no point would object to a slide. */
const LINE_INERTIA: f32 = 0.5;
/** How far a triangle may turn from where the collapses left it. Reaching an outlier is worth more. */
const MIN_TURN_COSINE: f32 = 0.9;
const MIN_REACHING_COSINE: f32 = 0.6;
/** Nor may it turn further from the triangles round it, once it is this far off them. */
const MIN_FACING: f32 = 0.5;
const SLIGHT_TURN_COSINE: f32 = 0.99;

class Pull {
  /** For each corner, the sum of its points' weights, with the farthest point's distance in w. */
  weights: v128;
  /** And of their weighted heights. */
  heights: v128;
  /** With one in w if the last step turned the triangle too far. */
  normal: v128;
}

function pullOf(triangle: i32): Pull {
  return changetype<Pull>(pulls + 48 * triangle);
}

export function startFitTriangles(first: i32, end: i32): void {
  for (let triangle = first; triangle < end; triangle++) {
    pullOf(triangle).normal = normalize(normalOf(triangle));
    setVector(firstNormals, triangle, pullOf(triangle).normal);
  }
}

export function startFitVertices(first: i32, end: i32): void {
  for (let vertex = first; vertex < end; vertex++)
    store<u8>(flags + vertex, isOpen(vertex) ? (locksBorders ? LOCKED : ON_LINE) : isOnSeam(vertex) ? ON_LINE : 0);
}

/** Over `count` of the even points. */
export function meanDistanceTo(tree: Tree, count: i32): f64 {
  let sum: f64 = 0;
  for (let index = 0, hint = 0; index < count; index++) {
    hint = nearestTriangle(tree, pointAt(i32((i64(index) * evenCount) / count)), hint, 0);
    sum += sqrt(leastSquared);
  }
  return sum / count;
}

/** Returns the largest distance. */
export function gatherPulls(first: i32, end: i32): f32 {
  let largest: f32 = 0;
  for (let triangle = first; triangle < end; triangle++) {
    const pull = pullOf(triangle);
    const a = cornerOf(triangle, 0);
    const b = cornerOf(triangle, 1);
    const c = cornerOf(triangle, 2);
    let weights = zero();
    let heights = zero();
    let farthest: f32 = 0;
    for (let point = intAt(firstPoints, triangle); point !== NONE; point = intAt(nextPoints, point)) {
      const distance = sqrt(distanceToTriangle(pointAt(point), a, b, c));
      farthest = max(farthest, distance);
      if (point >= evenCount) continue;
      const shares = scale(
        vector(f32(1) - closestS - closestT, closestS, closestT),
        meanDistance / max(SOFTENING * meanDistance, distance),
      );
      weights = add(weights, shares);
      heights = addScaled(heights, shares, dot(sub(pointAt(point), a), pull.normal));
    }
    pull.weights = withW(weights, farthest);
    pull.heights = heights;
    largest = max(largest, farthest);
  }
  return largest;
}

/** The system of the vertex that is being moved, with the sum of its weights. */
let diagonal = zero();
let mixed = zero();
let side = zero();
let weightSum: f32 = 0;

// @inline
function addPull(weight: f32, weightedHeight: f32, direction: v128): void {
  diagonal = addScaled(diagonal, mul(direction, direction), weight);
  mixed = addScaled(mixed, mixedOf(direction), weight);
  side = addScaled(side, direction, weightedHeight * OVERSHOOT);
  weightSum += weight;
}

export function moveVertices(first: i32, end: i32): void {
  for (let vertex = first; vertex < end; vertex++) {
    if (load<u8>(flags + vertex) & LOCKED) continue;
    const planes = planesOf(vertex);
    diagonal = mixed = side = zero();
    weightSum = 0;
    for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) {
      const triangle = triangleOf(corner);
      const pull = changetype<usize>(pullOf(triangle));
      addPull(floatAt(pull, corner - 3 * triangle), floatAt(pull + 16, corner - 3 * triangle), pullOf(triangle).normal);
      // What is far from a flat face is a pocket that has gone, and is not to be reached by denting the face.
      if (floatAt(pull, 3) > OUTLIER * meanDistance && planes === 0)
        pullTowardsOutliers(vertex, triangle, corner - 3 * triangle);
    }
    const isOnLine = (load<u8>(flags + vertex) & ON_LINE) !== 0 || planes !== 0;
    const damping = INERTIA + (isOnLine ? LINE_INERTIA : SIDE_INERTIA) * weightSum;
    let step = solveDamped(diagonal, mixed, damping, side);
    if (planes !== 0) {
      gatherPlanes(planes, 0, positionOf(vertex), step);
      if (isOutside) step = solveInPlanes(diagonal, mixed, damping, side);
    }
    setVector(positions, vertex, add(positionOf(vertex), step));
  }
}

/** Straight towards each point, which may be beyond the triangle's edge. */
function pullTowardsOutliers(vertex: i32, triangle: i32, corner: i32): void {
  const far = OUTLIER * meanDistance;
  const a = vectorAt(before, vertexAt(3 * triangle));
  const b = vectorAt(before, vertexAt(3 * triangle + 1));
  const c = vectorAt(before, vertexAt(3 * triangle + 2));
  for (let point = intAt(firstPoints, triangle); point !== NONE; point = intAt(nextPoints, point)) {
    const distance = sqrt(distanceToTriangle(pointAt(point), a, b, c));
    if (distance <= far) continue;
    const share = corner === 0 ? f32(1) - closestS - closestT : corner === 1 ? closestS : closestT;
    const weight = (share * OUTLIER_PULL * (distance / far - 1) * distance) / far;
    if (weight > 1) store<u8>(flags + vertex, load<u8>(flags + vertex) | REACHING);
    addPull(weight, (weight * distance) / OVERSHOOT, normalize(sub(pointAt(point), closestPoint(a, b, c))));
  }
}

export function markTurned(first: i32, end: i32): void {
  for (let triangle = first; triangle < end; triangle++)
    if (hasTurned(triangle)) setFloat(changetype<usize>(pullOf(triangle)), 11, 1);
}

/** Puts back the corners of each marked triangle, and of any that this turns. `waiting` has room for every vertex. */
export function undoTurned(first: i32, end: i32, waiting: usize): void {
  for (let marked = first; marked < end; marked++) {
    if (floatAt(changetype<usize>(pullOf(marked)), 11) === 0) continue;
    for (let count = putBack(marked, waiting, 0); count > 0; ) {
      const vertex = intAt(waiting, --count);
      for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
        count = putBack(triangleOf(corner), waiting, count);
    }
  }
}

function putBack(triangle: i32, waiting: usize, start: i32): i32 {
  let count = start;
  for (let corner = hasTurned(triangle) ? 0 : 3; corner < 3; corner++) {
    const vertex = vertexAt(3 * triangle + corner);
    if (isSame(positionOf(vertex), vectorAt(before, vertex))) continue;
    setVector(positions, vertex, vectorAt(before, vertex));
    setInt(waiting, count++, vertex);
  }
  return count;
}

/** Whether it has turned or grown too far. This brings its normal up to date. */
// @inline
function hasTurned(triangle: i32): bool {
  const normal = normalize(normalOf(triangle));
  pullOf(triangle).normal = normal;
  const cosine = dot(normal, vectorAt(firstNormals, triangle));
  if (cosine > SLIGHT_TURN_COSINE && maxEdge === Infinity) return false;
  return isTooFar(triangle, normal, cosine);
}

function isTooFar(triangle: i32, normal: v128, cosine: f32): bool {
  let least = MIN_TURN_COSINE;
  for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
    if (load<u8>(flags + vertexAt(corner)) & REACHING) least = MIN_REACHING_COSINE;
    if (length(sub(positionOf(vertexAt(corner)), positionOf(vertexAt(nextCorner(corner))))) > maxEdge) return true;
  }
  if (!(cosine > least)) return true;
  if (cosine > SLIGHT_TURN_COSINE) return false;
  let sum = zero();
  for (let own = 3 * triangle; own < 3 * triangle + 3; own++)
    for (let corner = firstAt(vertexAt(own)); corner !== NONE; corner = after(corner))
      sum = add(sum, vectorAt(firstNormals, triangleOf(corner)));
  const around = normalize(sum);
  return dot(normal, around) < min(MIN_FACING, dot(vectorAt(firstNormals, triangle), around));
}
