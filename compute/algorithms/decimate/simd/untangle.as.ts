// Parts crossing pairs of triangles, each by the least move, flip or collapse at its corners that lowers the number of
// crossings there. A knot that no one edit loosens is shaken: seeded random moves that leave no more crossings.

import { add, sub } from '../../../parallel/lanes.as';
import { dot, length, withW, wOf } from '../../../parallel/vectors.as.ts';
import { intAt, NONE, random, randomIndex, SCRATCH_OFFERS, scratch } from './arrays.as';
import { trianglesCross } from './crossing.as';
import {
  commit,
  edgeOf,
  flippedFrom,
  flippedTo,
  keepsShape,
  listNeighbours,
  makeCollapse,
  makeFlip,
  makeMove,
  neighboursAt,
  normalAfter,
  triangleCount,
} from './edits.as';
import {
  allows,
  crossingsAfter,
  crossingsBefore,
  Edit,
  editAt,
  guardedTree,
  pairsAfter,
  pairsAt,
  pairsBefore,
} from './guard.as';
import { after, firstAt, isGone, isOnSeam, nextCorner, normalOf, positionOf, triangleOf, vertexAt } from './mesh.as';
import { Pairs } from './overlaps.as';
import { addScaled, normalize, scale, vectorAt, zero } from './vector.as';

/** Where the vertices were before they were fitted. Going back is often all that it takes. */
export let earlier: usize = 0;
/** For each vertex that has been shaken: where it was before that, and one in w. */
export let shakenFrom: usize = 0;
/** How far an edit may move the surface. */
export let reach: f32 = 0;
/** Collapses may bring the count down to this. */
export let leastTriangles = 0;
/** The random moves that may be tried on one knot, and on all that are left. */
export let knotShakes = 0;
export let shakesLeft = 0;

/** A slide along the surface counts as a move off it by this fraction of its length. */
const SLIDE_SHIFT: f32 = 0.05;
/** Shaking may go this many times as far as the reach. */
const SHAKE_REACH: f32 = 2;
/** Triangles whose normals sum to less than this fraction of their area have no side that is up. */
const FOLDED: f32 = 0.7;
const MIN_TURN_COSINE: f32 = 0.25;

const MOVE = 0;
const FLIP = 1;
const COLLAPSE = 2;

/** An edit that may be tried, and its place in the order of trial. */
class Offer {
  step: v128;
  rank: f32;
  kind: i32;
  vertex: i32;
  other: i32;
}

let offerCount = 0;

function offerAt(index: i32): Offer {
  return changetype<Offer>(scratch + SCRATCH_OFFERS + (index << 5));
}

/** An edit may part one pair and leave another in its place, so a knot is all that has come of the first. Returns whether it is parted. */
export function untangleKnot(first: i32, second: i32): bool {
  const knot = pairsAt(2);
  const edit = editAt(0);
  knot.count = 0;
  knot.push(first, second);
  dropParted(knot);
  for (let shakes = 0, mayEdit = true; knot.count > 0; ) {
    mayEdit = mayEdit && findLeastEdit(edit, knot.at(0, 0), knot.at(0, 1));
    if (!mayEdit && (++shakes > knotShakes || shakesLeft-- <= 0)) return false;
    if (!mayEdit && !findShake(edit, knot)) continue;
    if (crossingsAfter(edit) > 0) crossingsBefore(edit);
    commit(edit);
    const pairs = pairsAfter();
    for (let pair = 0; pair < pairs.kept; pair++) {
      const a = pairs.at(pair, 0);
      const b = pairs.at(pair, 1);
      if (!hasPair(pairsBefore(), a, b) && !hasPair(knot, a, b)) knot.push(a, b);
    }
    if (pairs.count > pairs.room || knot.count > knot.room) return false;
    dropParted(knot);
  }
  return true;
}

function hasPair(pairs: Pairs, a: i32, b: i32): bool {
  for (let at = 0; at < 2 * pairs.kept; at++) if (pairs.at(0, at) === a && pairs.at(0, at ^ 1) === b) return true;
  return false;
}

function dropParted(knot: Pairs): void {
  let left = 0;
  for (let pair = 0; pair < knot.count; pair++) {
    const a = min(knot.at(pair, 0), knot.at(pair, 1));
    const b = max(knot.at(pair, 0), knot.at(pair, 1));
    if (!isGone(a) && !isGone(b) && trianglesCross(guardedTree(), a, b)) knot.set(left++, a, b);
  }
  knot.count = left;
}

function findLeastEdit(edit: Edit, first: i32, second: i32): bool {
  offerCount = 0;
  for (let index = 0; index < 6; index++) {
    const corner = index < 3 ? 3 * first + index : 3 * second + index - 3;
    const vertex = vertexAt(corner);
    if (
      index < 3 ||
      (vertex !== vertexAt(3 * first) && vertex !== vertexAt(3 * first + 1) && vertex !== vertexAt(3 * first + 2))
    )
      offerAtVertex(vertex);
    offerFlip(edit, vertex, vertexAt(nextCorner(corner)));
  }
  for (let tried = 0; tried < offerCount; tried++) {
    let least = offerAt(0);
    for (let index = 1; index < offerCount; index++) if (offerAt(index).rank < least.rank) least = offerAt(index);
    least.rank = Infinity;
    const isMade =
      least.kind === MOVE
        ? makeMove(edit, least.vertex, add(positionOf(least.vertex), least.step))
        : least.kind === FLIP
          ? makeFlip(edit, least.vertex, least.other)
          : makeCollapse(edit, least.other, least.vertex, false);
    if (isMade && foldsNothing(edit) && crossingsAfter(edit) < crossingsBefore(edit)) return true;
  }
  return false;
}

function offer(kind: i32, vertex: i32, other: i32, step: v128, shift: f32): void {
  if (!(shift <= reach)) return;
  const made = offerAt(offerCount++);
  made.step = step;
  made.rank = kind === COLLAPSE ? shift + reach / 4 : shift;
  made.kind = kind;
  made.vertex = vertex;
  made.other = other;
}

function offerMove(vertex: i32, step: v128): void {
  if (length(step) > 0) offer(MOVE, vertex, NONE, step, shiftOf(vertex, step));
}

function offerAtVertex(vertex: i32): void {
  const count = listNeighbours(vertex, neighboursAt(2));
  if (count === 0) return;
  const back = sub(vectorAt(earlier, vertex), positionOf(vertex));
  offerMove(vertex, back);
  offerMove(vertex, scale(back, 0.5));
  let normal = zero();
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
    normal = add(normal, normalize(normalOf(triangleOf(corner))));
  const lift = scale(normalize(normal), reach);
  for (let side: f32 = 1; side >= -1; side -= 2) {
    offerMove(vertex, scale(lift, side * 0.1));
    offerMove(vertex, scale(lift, side * 0.35));
    offerMove(vertex, scale(lift, side * 0.99));
  }
  for (let index = 0; index < count; index++) {
    const other = intAt(neighboursAt(2), index);
    const edge = edgeOf(vertex, other);
    if (triangleCount - 2 >= leastTriangles) offer(COLLAPSE, vertex, other, edge, shiftOf(vertex, edge));
    if (isOnSeam(vertex)) continue;
    offerMove(vertex, scale(edge, 0.15));
    offerMove(vertex, scale(edge, 0.5));
  }
}

function offerFlip(edit: Edit, a: i32, b: i32): void {
  if (!makeFlip(edit, a, b)) return;
  const diagonal = edgeOf(flippedFrom, flippedTo);
  const one = abs(dot(normalize(normalOf(edit.triangle(0))), diagonal));
  offer(FLIP, a, b, diagonal, min(one, abs(dot(normalize(normalOf(edit.triangle(1))), diagonal))));
}

/** How far the surface round a vertex moves with a step of it. */
function shiftOf(vertex: i32, step: v128): f32 {
  let most = SLIDE_SHIFT * length(step);
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
    most = max(most, abs(dot(normalize(normalOf(triangleOf(corner))), step)));
  return most;
}

function findShake(edit: Edit, knot: Pairs): bool {
  const vertex = vertexAt(3 * knot.at(0, randomIndex(2 * knot.count)) + randomIndex(3));
  const from = positionOf(vertex);
  const count = listNeighbours(vertex, neighboursAt(2));
  if (count === 0 || !makeMove(edit, vertex, from)) return false;
  if (wOf(v128.load(shakenFrom + 16 * vertex)) === 0) v128.store(shakenFrom + 16 * vertex, withW(from, 1));
  const far = random();
  const slide = isOnSeam(vertex)
    ? zero()
    : scale(edgeOf(vertex, intAt(neighboursAt(2), randomIndex(count))), far * far * (random() - 0.3));
  const height = random() * 2 - 1;
  const up = normalize(normalOf(edit.triangle(randomIndex(edit.count))));
  const place = addScaled(add(from, slide), up, SHAKE_REACH * reach * height * height * height);
  if (!(shiftOf(vertex, sub(place, v128.load(shakenFrom + 16 * vertex))) <= SHAKE_REACH * reach)) return false;
  return makeMove(edit, vertex, place) && foldsNothing(edit) && allows(edit);
}

/** A tangle often has a triangle upside down, so one may turn over, but only to face as those round it do. */
function foldsNothing(edit: Edit): bool {
  if (keepsShape(edit, MIN_TURN_COSINE)) return true;
  if (!keepsShape(edit, -1)) return false;
  let sum = zero();
  let area: f32 = 0;
  for (let index = 0; index < edit.count; index++) {
    sum = add(sum, normalOf(edit.triangle(index)));
    area += length(normalOf(edit.triangle(index)));
  }
  if (length(sum) < FOLDED * area) return true;
  for (let index = 0; index < edit.count; index++)
    if (edit.corner(index, 0) !== NONE && dot(normalAfter(edit, index), sum) < 0) return false;
  return true;
}
