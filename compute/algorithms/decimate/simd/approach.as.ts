// Moves vertices towards their goals, as far as they can go without a new crossing.

import { sub } from '../../../parallel/lanes.as';
import { dot } from '../../../parallel/vectors.as.ts';
import { NONE } from './arrays.as';
import { commit, isInterior, keepsShape, makeMove, normalAt } from './edits.as';
import { allows, editAt, nearestObstacle, pairsAfter } from './guard.as';
import { isOnSeam, positionOf } from './mesh.as';
import { addScaled, normalize, setVector, vectorAt } from './vector.as';

const MIN_TURN_COSINE: f32 = 0.7;
/** A slide is tried in so many steps. */
const SLIDES = 3;

/** Tries `fraction` of the way for each vertex that has not `arrived`, and returns how many still have not. */
export function approachGoals(first: i32, end: i32, goals: usize, arrived: usize, fraction: f32, maySlide: bool): i32 {
  let waiting = 0;
  for (let vertex = first; vertex < end; vertex++) {
    if (load<bool>(arrived + vertex)) continue;
    const place = addScaled(positionOf(vertex), sub(vectorAt(goals, vertex), positionOf(vertex)), fraction);
    const hasMoved = tryMove(vertex, place) || (maySlide && slidesPast(vertex, place));
    if (hasMoved && fraction === 1) store<bool>(arrived + vertex, true);
    else waiting++;
  }
  return waiting;
}

export function liftGoals(first: i32, end: i32, goals: usize, lift: f32): void {
  for (let vertex = first; vertex < end; vertex++)
    setVector(goals, vertex, addScaled(positionOf(vertex), normalAt(vertex), lift));
}

function tryMove(vertex: i32, place: v128): bool {
  const edit = editAt(0);
  pairsAfter().count = 0;
  if (!makeMove(edit, vertex, place) || !keepsShape(edit, MIN_TURN_COSINE) || !allows(edit)) return false;
  commit(edit);
  return true;
}

/** The two skins of a thin wall fit closest where their vertices face each other, so one that is stopped slides towards such a place. */
function slidesPast(vertex: i32, place: v128): bool {
  const nearest = nearestObstacle(editAt(0), place, -1);
  if (nearest === NONE || isOnSeam(vertex) || !isInterior(vertex)) return false;
  const side = dot(normalAt(vertex), normalAt(nearest));
  if (abs(side) <= MIN_TURN_COSINE) return false;
  // Square to the mean of both normals, a slide follows the wall's curve.
  const normal = normalize(addScaled(normalAt(vertex), normalAt(nearest), copysign<f32>(1, side)));
  const offset = sub(positionOf(nearest), place);
  const slide = addScaled(offset, normal, -dot(offset, normal));
  for (let step = 1; step <= SLIDES; step++)
    if (tryMove(vertex, addScaled(place, slide, f32(step) / f32(SLIDES)))) return true;
  return false;
}
