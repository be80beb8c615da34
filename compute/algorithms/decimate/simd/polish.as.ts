// Lowers a mesh's largest distance from its original by greedy local search: at the worst triangle it moves a corner,
// flips or collapses an edge, or splits one and pays for that with a collapse elsewhere. No edit makes it cross itself.

import { add, highs, splat, sub } from '../../../parallel/lanes.as';
import { wOf, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, NONE, random, randomIndex, setInt, sortEntries } from './arrays.as';
import {
  deviationWork,
  errorAfter,
  errors,
  findGap,
  followEdit,
  gapOnMesh,
  gapOnOriginal,
  hints,
  onOriginal,
} from './deviation.as';
import {
  commit,
  edgeOf,
  keepsShape,
  listNeighbours,
  makeCollapse,
  makeFlip,
  makeMove,
  makeSplit,
  middleOf,
  neighboursAt,
  triangleCount,
  usedTriangles,
  usedVertices,
} from './edits.as';
import { allows, Edit, editAt, guardWork } from './guard.as';
import { after, firstAt, isGone, isOnSeam, positionOf, triangleOf, vertexAt } from './mesh.as';
import { addScaled, scale, squared, zero } from './vector.as';

/** Splits may bring the count up to this. */
export let mostTriangles = 0;
/** Whether triangles may be taken from where the shape does not need them. Attributes may need them. */
export let mayCollapse: bool = false;
/** Errors under this are left. */
export let goodError: f32 = 0;
/** For each triangle, all bits set if nothing helped it when it was last the worst. */
export let stuck: usize = 0;
/** Vertices that may be worth collapsing, the likeliest first, in entries of two words; and as much room again. */
export let spares: usize = 0;
export let nextSpare = 0;
export let spareCount = 0;

// As fractions of the worst triangle's error: an edit must get under the least gain; a split or a collapse is tried
// unless another edit gets under the fair one; and once one is under the good one, no other is tried.
const LEAST_GAIN: f32 = 0.985;
const FAIR_GAIN: f32 = 0.95;
const GOOD_GAIN: f32 = 0.9;
/** Triangles are worked on down to this fraction of the error of one that nothing helps, since they may be in its way. */
const NEAR_STUCK: f32 = 0.9;
/** Errors under this fraction of the largest are not told apart. */
const FLOOR: f32 = 0.7;
const MIN_TURN_COSINE: f32 = 0.3;
/** Fractions of the gap by which a corner is moved, and of the way to a neighbour. */
const LONG_PULL: f32 = 0.6;
const SHORT_PULL: f32 = 0.2;
const LONG_SLIDE: f32 = 0.25;
const SHORT_SLIDE: f32 = 0.07;
const RANDOM_MOVES = 64;
const MAX_FAILED_COLLAPSES = 24;

// The slots of the edits that are held at once.
const TRIED = 0;
const BEST = 1;
const SPLIT = 2;
const SPARE = 3;

/** The error of the triangle that is being worked on, and the error after the best edit for it so far. */
let largest: f32 = 0;
let bestError: f32 = 0;
let hasBest = false;
let scanWork: f64 = 0;

/** It only grows. */
export function polishWork(): f64 {
  return deviationWork + guardWork + scanWork;
}

function greatestOfFour(values: v128): f32 {
  return max(max(xOf(values), yOf(values)), max(zOf(values), wOf(values)));
}

/** Works on the worst triangle, and returns whether there was one. */
export function polishWorst(): bool {
  let ofStuck = zero();
  let ofFree = zero();
  for (let at = 0; at < 4 * usedTriangles; at += 16) {
    ofStuck = highs(ofStuck, v128.and(v128.load(errors + at), v128.load(stuck + at)));
    ofFree = highs(ofFree, v128.andnot(v128.load(errors + at), v128.load(stuck + at)));
  }
  scanWork += usedTriangles / 16;
  largest = greatestOfFour(ofFree);
  if (!(largest > max(goodError, NEAR_STUCK * greatestOfFour(ofStuck)))) return false;
  let worst = 0;
  for (let lanes = 0; lanes === 0; worst += lanes === 0 ? 4 : ctz(lanes))
    lanes = i32x4.bitmask(
      v128.andnot(f32x4.eq(v128.load(errors + 4 * worst), splat(largest)), v128.load(stuck + 4 * worst)),
    );
  if (!improve(worst)) setInt(stuck, worst, NONE);
  return true;
}

/** Halves edges until the mesh has about `count` triangles again, if collapses have left it short. */
export function refill(count: i32): void {
  const split = editAt(SPLIT);
  for (let triangle = 0; triangle < count && triangleCount + 2 <= count; triangle++) {
    if (isGone(triangle)) continue;
    const a = vertexAt(3 * triangle);
    const b = vertexAt(3 * triangle + 1);
    if (makeHintedSplit(split, a, b, middleOf(a, b)) && isSound(split)) commitPolished(split);
  }
}

function makeHintedSplit(edit: Edit, a: i32, b: i32, place: v128): bool {
  setInt(hints, usedVertices, intAt(hints, a));
  return makeSplit(edit, a, b, place);
}

function farness(vertex: i32): f32 {
  return squared(sub(positionOf(vertex), gapOnMesh));
}

/** The triangle's corners, the nearest to the gap first. */
function rankedCorner(triangle: i32, rank: i32): i32 {
  for (let corner = 3 * triangle; corner < 3 * triangle + 2; corner++) {
    let nearer = 0;
    for (let other = 3 * triangle; other < 3 * triangle + 3; other++)
      nearer += i32(
        other < corner
          ? farness(vertexAt(other)) <= farness(vertexAt(corner))
          : farness(vertexAt(other)) < farness(vertexAt(corner)),
      );
    if (nearer === rank) return vertexAt(corner);
  }
  return vertexAt(3 * triangle + 2);
}

function improve(triangle: i32): bool {
  const tried = editAt(TRIED);
  const neighbours = neighboursAt(2);
  findGap(triangle);
  const towards = sub(gapOnOriginal, gapOnMesh);
  hasBest = false;
  bestError = LEAST_GAIN * largest;

  for (let rank = 0; rank < 3; rank++) {
    considerMove(rankedCorner(triangle, rank), scale(towards, LONG_PULL));
    considerMove(rankedCorner(triangle, rank), scale(towards, SHORT_PULL));
  }
  for (let side = 0; side < 3; side++)
    if (wantsBetter() && makeFlip(tried, vertexAt(3 * triangle + side), vertexAt(3 * triangle + ((side + 1) % 3))))
      consider();
  for (let attempt = 0; attempt < 6 && wantsBetter(); attempt++) {
    const vertex = rankedCorner(triangle, attempt % 3);
    const slide = attempt < 3 ? LONG_SLIDE : SHORT_SLIDE;
    if (isOnSeam(vertex)) continue;
    considerMove(vertex, scale(sub(gapOnOriginal, positionOf(vertex)), slide));
    for (let index = 0, count = listNeighbours(vertex, neighbours); index < count && !hasBest; index++)
      considerMove(vertex, scale(edgeOf(vertex, intAt(neighbours, index)), slide));
  }
  if (bestError > FAIR_GAIN * largest) {
    if (splitsAt(triangle)) return true;
    for (let rank = mayCollapse && !hasBest ? 0 : 3; rank < 3; rank++) {
      const gone = rankedCorner(triangle, rank);
      for (let index = 0, count = listNeighbours(gone, neighbours); index < count && wantsBetter(); index++)
        if (makeCollapse(tried, intAt(neighbours, index), gone, false)) consider();
    }
  }
  for (let tries = 0; tries < RANDOM_MOVES && !hasBest; tries++) {
    const vertex = vertexAt(3 * triangle + randomIndex(3));
    const count = isOnSeam(vertex) ? 0 : listNeighbours(vertex, neighbours);
    if (count === 0) continue;
    let step = scale(towards, random() - 0.2);
    for (let slide = 0; slide < 2; slide++) {
      const far = random();
      step = addScaled(step, edgeOf(vertex, intAt(neighbours, randomIndex(count))), far * far * 0.4);
    }
    considerMove(vertex, step);
  }
  if (hasBest) commitPolished(editAt(BEST));
  return hasBest;
}

function wantsBetter(): bool {
  return bestError >= GOOD_GAIN * largest;
}

function considerMove(vertex: i32, step: v128): void {
  if (wantsBetter() && makeMove(editAt(TRIED), vertex, add(positionOf(vertex), step))) consider();
}

function consider(): void {
  const error = errorOfSound(editAt(TRIED), bestError);
  if (error >= bestError) return;
  editAt(BEST).copyFrom(editAt(TRIED));
  bestError = error;
  hasBest = true;
}

/** Infinity unless the edit is sound and leaves less than `limit`. */
function errorOfSound(edit: Edit, limit: f32): f32 {
  if (!keepsShape(edit, MIN_TURN_COSINE)) return Infinity;
  const error = errorAfter(edit, FLOOR * largest, limit);
  return error < limit && allows(edit) ? error : Infinity;
}

function isSound(edit: Edit): bool {
  return keepsShape(edit, MIN_TURN_COSINE) && allows(edit);
}

/** Makes a split if one is better than the best edit so far, and can be paid for. */
function splitsAt(triangle: i32): bool {
  const split = editAt(SPLIT);
  let least = bestError;
  let bestA = NONE;
  let bestB = NONE;
  let bestPlace = zero();
  for (let attempt = 0; attempt < 9 && least >= GOOD_GAIN * largest; attempt++) {
    const a = vertexAt(3 * triangle + attempt / 3);
    const b = vertexAt(3 * triangle + ((attempt / 3 + 1) % 3));
    let place = gapOnOriginal;
    if (attempt % 3 === 1) place = onOriginal(middleOf(a, b), a);
    if (attempt % 3 === 2) place = addScaled(middleOf(a, b), sub(gapOnOriginal, gapOnMesh), 0.5);
    const error = makeHintedSplit(split, a, b, place) ? errorOfSound(split, least) : least;
    if (error >= least) continue;
    least = error;
    bestA = a;
    bestB = b;
    bestPlace = place;
  }
  if (bestA === NONE) return false;
  makeHintedSplit(split, bestA, bestB, bestPlace);
  if (triangleCount + split.count / 2 > mostTriangles) {
    if (!mayCollapse || !findSpareCollapse()) return false;
    commitPolished(editAt(SPARE));
    if (!allows(split)) {
      commitPolished(editAt(SPARE));
      return false;
    }
  }
  commitPolished(split);
  return true;
}

/** Whether the edit has a vertex of the split, or of the best other edit. */
function isInTheWay(edit: Edit): bool {
  for (let at = 0; at < 3 * edit.count; at++) {
    const vertex = edit.corner(at / 3, at % 3);
    if (vertex !== NONE && (editAt(SPLIT).hasVertex(vertex) || (hasBest && editAt(BEST).hasVertex(vertex))))
      return true;
  }
  return false;
}

/** A collapse that leaves well under the largest error. */
function findSpareCollapse(): bool {
  const tried = editAt(TRIED);
  const neighbours = neighboursAt(2);
  if (nextSpare === spareCount) listSpares();
  for (let failures = 0; failures < MAX_FAILED_COLLAPSES && nextSpare < spareCount; failures++) {
    const gone = intAt(spares, 2 * nextSpare++);
    let limit = GOOD_GAIN * largest;
    for (
      let index = 0, count = listNeighbours(gone, neighbours);
      index < 2 * count && limit > FLOOR * largest;
      index++
    ) {
      if (!makeCollapse(tried, intAt(neighbours, index >> 1), gone, (index & 1) === 1) || isInTheWay(tried)) continue;
      const error = errorOfSound(tried, limit);
      if (error >= limit) continue;
      editAt(SPARE).copyFrom(tried);
      limit = error;
    }
    if (limit < GOOD_GAIN * largest) return true;
  }
  return false;
}

/** Ordered by the largest error round them. */
function listSpares(): void {
  const entries = spares + 8 * usedVertices;
  for (let vertex = 0; vertex < usedVertices; vertex++) {
    let most: f32 = firstAt(vertex) === NONE ? Infinity : 0;
    for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
      most = max(most, floatAt(errors, triangleOf(corner)));
    setInt(entries, 2 * vertex, vertex);
    setInt(entries, 2 * vertex + 1, reinterpret<i32>(most));
  }
  sortEntries(entries, spares, usedVertices);
  nextSpare = 0;
  spareCount = usedVertices;
}

function commitPolished(edit: Edit): void {
  commit(edit);
  followEdit(edit, FLOOR * largest * 0.5);
  for (let at = 0; at < 3 * edit.count; at++) {
    const triangle = edit.triangle(at / 3);
    const vertex = vertexAt(3 * triangle + (at % 3));
    setInt(stuck, triangle, 0);
    for (let corner = vertex === NONE ? NONE : firstAt(vertex); corner !== NONE; corner = after(corner))
      setInt(stuck, triangleOf(corner), 0);
  }
}
