// The two-sided distance between a mesh and its original, by triangle, kept up to date through edits. Each point of
// the original is listed under the triangle nearest to it, and each triangle is probed at a few places.

import { sub } from '../../../parallel/lanes.as';
import { dot, xOf } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, NONE, SCRATCH_OFFERS, scratch, setFloat, setInt } from './arrays.as';
import { closestPoint, distanceToTriangle } from './distance.as';
import { Edit, swapEdit } from './guard.as';
import { cornerOf, indices, isGone, normalOf, positions, vertexAt } from './mesh.as';
import { firstPoints, listPoint, nextPoints, pointAt } from './samples.as';
import { distancesToFour, leastOfFour, leastSquared, nearestTriangle, Tree } from './tree.as';
import { addScaled, normalize, normalOn, vectorAt, zero } from './vector.as';

/** The original's hierarchy. */
export let original: usize = 0;
/** For each triangle: its error, and its cosine with the original under it. */
export let errors: usize = 0;
export let facings: usize = 0;
/** A triangle of the original near each vertex, where searches start. */
export let hints: usize = 0;
export let probeCount = 0;
/** Distances computed so far, with a search of the original counted as many. It measures the work done. */
export let deviationWork: f64 = 0;

/** Where on a triangle its distance to the original is taken, as twelfths of its second and third corners. */
// biome-ignore format: a row for the centre, the corners, the midpoints, and then the places between those
const PROBES = memory.data<u8>([
  4, 4,
  0, 0, 12, 0, 0, 12,
  6, 0, 6, 6, 0, 6,
  3, 0, 9, 0, 9, 3, 3, 9, 0, 9, 0, 3, 2, 2, 8, 2, 2, 8,
]);
const SEARCH_WORK = 40;
/** The triangle of the original that a triangle's facing is judged by is within this fraction of the error that matters. */
const FACING_REACH: f32 = 0.5;
/** A triangle may face this far from the original under it, as a cosine, unless one that it replaces faced further. */
const MIN_FACING: f32 = 0.5;

/** Of the triangle that was last probed: its farthest probe, and its cosine with the original. */
let farthestProbe = zero();
let facing: f32 = 1;
/** The two ends of the distance that `findGap` last found. */
export let gapOnMesh = zero();
export let gapOnOriginal = zero();

export function originalTree(): Tree {
  return changetype<Tree>(original);
}

function squaredToOriginal(point: v128, triangle: i32): f32 {
  const tree = originalTree();
  return distanceToTriangle(point, tree.corner(triangle, 0), tree.corner(triangle, 1), tree.corner(triangle, 2));
}

/** The search starts near a vertex of the mesh. */
export function onOriginal(point: v128, vertex: i32): v128 {
  const tree = originalTree();
  const triangle = nearestTriangle(tree, point, intAt(hints, vertex), 0);
  squaredToOriginal(point, triangle);
  return closestPoint(tree.corner(triangle, 0), tree.corner(triangle, 1), tree.corner(triangle, 2));
}

function squaredTo(triangle: i32, point: i32): f32 {
  deviationWork++;
  return distanceToTriangle(pointAt(point), cornerOf(triangle, 0), cornerOf(triangle, 1), cornerOf(triangle, 2));
}

/** Of the points that `farthestPoint` last went through. */
let farthestSquared: f32 = 0;

function farthestPoint(triangle: i32): i32 {
  let farthest = NONE;
  farthestSquared = 0;
  for (let point = intAt(firstPoints, triangle); point !== NONE; point = intAt(nextPoints, point)) {
    const distance = squaredTo(triangle, point);
    if (distance <= farthestSquared) continue;
    farthestSquared = distance;
    farthest = point;
  }
  return farthest;
}

/** Finds the errors of these triangles. Distances under `floor` do not matter. */
export function measureTriangles(first: i32, end: i32, floor: f32): void {
  for (let triangle = first; triangle < end; triangle++) {
    farthestPoint(triangle);
    const fromPoints = sqrt(farthestSquared);
    setFloat(errors, triangle, max(fromPoints, probed(triangle, max(floor, fromPoints), Infinity)));
    setFloat(facings, triangle, facing);
  }
}

/** The edit's triangles that are not gone, and how many. The list is padded with its last. */
let liveCount = 0;

function liveTriangles(): usize {
  return scratch + SCRATCH_OFFERS;
}

function listLive(edit: Edit): void {
  liveCount = 0;
  for (let index = 0; index < edit.count; index++)
    if (!isGone(edit.triangle(index))) setInt(liveTriangles(), liveCount++, edit.triangle(index));
  v128.store(liveTriangles() + 4 * liveCount, i32x4.splat(intAt(liveTriangles(), liveCount - 1)));
}

/** The squared distance to the triangle that `nearestLive` last returned. */
let liveSquared: f32 = 0;

/** It ends at the first that is within `enough`, squared. */
function nearestLive(point: i32, enough: f32): i32 {
  let nearest = intAt(liveTriangles(), 0);
  liveSquared = Infinity;
  for (let first = 0; first < liveCount && liveSquared > enough; first += 4) {
    const four = liveTriangles() + 4 * first;
    const distances = distancesToFour(
      positions,
      indices,
      pointAt(point),
      intAt(four, 0),
      intAt(four, 1),
      intAt(four, 2),
      intAt(four, 3),
    );
    const least = leastOfFour(distances);
    deviationWork += 3;
    if (!(xOf(least) < liveSquared)) continue;
    liveSquared = xOf(least);
    nearest = intAt(four, ctz(i32x4.bitmask(f32x4.eq(distances, least))));
  }
  return nearest;
}

/** The largest error in the edit's triangles if it were made, but at least `floor`. Infinity if that is over `limit`. */
export function errorAfter(edit: Edit, floor: f32, limit: f32): f32 {
  let leastFacing = MIN_FACING;
  let worst = 0;
  for (let index = 0; index < edit.count; index++) {
    const triangle = edit.triangle(index);
    if (!isGone(triangle)) leastFacing = min(leastFacing, floatAt(facings, triangle));
    if (floatAt(errors, triangle) > floatAt(errors, edit.triangle(worst))) worst = index;
  }
  swapEdit(edit);
  listLive(edit);
  // The worst triangle comes first, as it is the likeliest to end the search.
  let most = floor * floor;
  for (let index = 0; index < edit.count && most <= limit * limit; index++)
    most = fromPointsOf(edit.triangle((worst + index) % edit.count), most, limit * limit);
  let error = sqrt(most);
  for (let index = 0; index < liveCount && error <= limit; index++) {
    error = max(error, probed(intAt(liveTriangles(), index), error, limit));
    if (facing < leastFacing) error = Infinity;
  }
  swapEdit(edit);
  return error <= limit ? error : Infinity;
}

/** The largest distance from a triangle's points to the nearest live one, but at least `floor`. All are squared. */
function fromPointsOf(triangle: i32, floor: f32, limit: f32): f32 {
  let most = floor;
  let guess = isGone(triangle) ? intAt(liveTriangles(), 0) : triangle;
  for (let point = intAt(firstPoints, triangle); point !== NONE && most <= limit; point = intAt(nextPoints, point)) {
    if (squaredTo(guess, point) <= most) continue;
    guess = nearestLive(point, most);
    most = max(most, liveSquared);
  }
  return most;
}

/** Follows an edit that has been made. */
export function followEdit(edit: Edit, floor: f32): void {
  listLive(edit);
  const firsts = liveTriangles() + 4 * (liveCount + 4);
  for (let index = 0; index < edit.count; index++) {
    setInt(firsts, index, intAt(firstPoints, edit.triangle(index)));
    setInt(firstPoints, edit.triangle(index), NONE);
    setFloat(errors, edit.triangle(index), 0);
  }
  for (let index = 0; index < edit.count; index++) {
    for (let point = intAt(firsts, index), next = 0; point !== NONE; point = next) {
      next = intAt(nextPoints, point);
      listPoint(point, nearestLive(point, 0));
    }
  }
  setInt(
    hints,
    edit.vertex,
    nearestTriangle(originalTree(), vectorAt(positions, edit.vertex), intAt(hints, edit.vertex), 0),
  );
  for (let index = 0; index < liveCount; index++)
    measureTriangles(intAt(liveTriangles(), index), intAt(liveTriangles(), index) + 1, floor);
}

/** Finds where a triangle's error is. */
export function findGap(triangle: i32): void {
  const farthest = farthestPoint(triangle);
  if (probed(triangle, sqrt(farthestSquared), Infinity) === 0 && farthest !== NONE) {
    squaredTo(triangle, farthest);
    gapOnMesh = closestPoint(cornerOf(triangle, 0), cornerOf(triangle, 1), cornerOf(triangle, 2));
    gapOnOriginal = pointAt(farthest);
  } else {
    gapOnMesh = farthestProbe;
    gapOnOriginal = onOriginal(farthestProbe, vertexAt(3 * triangle));
  }
}

/** The largest distance from the triangle's probes to the original, or zero if none is over `floor`. It ends at `limit`. */
function probed(triangle: i32, floor: f32, limit: f32): f32 {
  const tree = originalTree();
  const a = cornerOf(triangle, 0);
  const u = sub(cornerOf(triangle, 1), a);
  const v = sub(cornerOf(triangle, 2), a);
  let most: f32 = 0;
  let last = intAt(hints, vertexAt(3 * triangle));
  for (let index = 0; index < probeCount && most <= limit; index++) {
    const probe = addScaled(
      addScaled(a, u, f32(load<u8>(PROBES + 2 * index)) / 12),
      v,
      f32(load<u8>(PROBES + 2 * index, 1)) / 12,
    );
    const hint = index >= 1 && index <= 3 ? intAt(hints, vertexAt(3 * triangle + index - 1)) : last;
    const enough = max(floor, most);
    if (index > 0 && squaredToOriginal(probe, hint) <= enough * enough) continue;
    last = nearestTriangle(tree, probe, hint, index === 0 ? enough * FACING_REACH : enough);
    deviationWork += SEARCH_WORK;
    if (index === 0) {
      farthestProbe = probe;
      facing = dot(
        normalize(normalOf(triangle)),
        normalize(normalOn(tree.corner(last, 0), tree.corner(last, 1), tree.corner(last, 2))),
      );
    }
    if (leastSquared <= enough * enough) continue;
    most = sqrt(leastSquared);
    farthestProbe = probe;
  }
  return most;
}
