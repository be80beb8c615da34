// Where an edge would collapse to, and at what cost, as in cost.wgsl.

import { add, mul, sub } from '../../../parallel/lanes.as';
import { NONE, setInt } from './arrays.as';
import { gatherPlanes, held, intoPlanes, isOutside, planesOf, solveInPlanes } from './holds.as';
import { after, firstAt, heads, nexts, nextVertex, positionOf, previousVertex } from './mesh.as';
import {
  atLeastZero,
  BLOCKED_KEY,
  channelCount,
  DEAD_KEY,
  FIXED,
  fieldOf,
  INTERIOR,
  isRough,
  maxDeviation,
  quadricOf,
  shifted,
  stateOf,
  usesVolume,
} from './state.as';
import {
  addScaled,
  cross,
  dot,
  matrixTimes,
  mixedOf,
  scale,
  solveDamped,
  squared,
  sumOf,
  withW,
  wOf,
  zero,
} from './vector.as';

// Explained at `Restraint` and `TUNING` in collapser.ts.
export let midpointPull: f32 = 0;
export let lengthCost: f32 = 0;

/** The keys from here on are those of costs that are infinite, or no numbers. */
export const NO_COST: u32 = 0x7f000000;

/** Of the collapse that was last costed: the merged quadric about the kept vertex, the step from there, and its planes. */
export let mergedDiagonal = zero();
export let mergedMixed = zero();
export let mergedLinear = zero();
export let mergedStep = zero();
export let mergedPlanes = 0;

/** Whether `a` is the end that stays. */
export function isKept(a: i32, b: i32): bool {
  return (i64(stateOf(a).kind) << 32) - a > (i64(stateOf(b).kind) << 32) - b;
}

// @inline
export function mergedErrorAt(step: v128): f32 {
  return atLeastZero(wOf(shifted(mergedDiagonal, mergedMixed, mergedLinear, step)));
}

/** Dividing by no power of the area would be best for the mean distance, and by the area itself for the largest. */
function perArea(area: f32): f32 {
  return f32(1) / (sqrt(area) * sqrt(sqrt(area)));
}

// @inline
function keyOf(error: f32, area: f32, factor: f32, edge: v128, a: i32, b: i32): u32 {
  const lengthSquared = squared(edge);
  // The jitter breaks ties, which a regular mesh is full of. It is a float of one to a sixteenth more.
  const mixed = u32(a + b * 0x9e3779b1);
  const jitter = reinterpret<f32>(0x3f800000 | (((mixed ^ (mixed >> 15)) * 0x85ebca6b) >> 13));
  return reinterpret<u32>(((error + lengthCost * lengthSquared * (area + lengthSquared)) * factor + 1e-30) * jitter);
}

/** At least `NO_COST` for a collapse that is not allowed. */
export function costCollapse(kept: i32, gone: i32): u32 {
  const keptKind = stateOf(kept).kind;
  const goneKind = stateOf(gone).kind;
  if (goneKind === FIXED) return NO_COST;
  const own = quadricOf(kept);
  const other = quadricOf(gone);
  const edge = sub(positionOf(gone), positionOf(kept));
  mergedDiagonal = add(own.diagonal, other.diagonal);
  mergedMixed = add(own.mixed, other.mixed);
  mergedLinear = add(own.linear, shifted(other.diagonal, other.mixed, other.linear, sub(zero(), edge)));
  if (channelCount > 0) addFieldDifferences(kept, gone, edge);
  const area = wOf(mergedDiagonal) + 1e-20;
  const pull = midpointPull * sumOf(mergedDiagonal) + 1e-12;

  let error: f32 = 0;
  mergedStep = zero();
  if (usesVolume) error = placeByVolume(kept, gone, edge, keptKind === goneKind);
  else if (keptKind !== FIXED) {
    const towards = sub(scale(edge, pull * f32(i32(keptKind === goneKind)) * 0.5), mergedLinear);
    mergedStep = solveDamped(mergedDiagonal, mergedMixed, pull, towards);
  }
  mergedPlanes = planesOf(kept);
  if (held !== 0 && keptKind !== FIXED && (mergedPlanes | planesOf(gone)) !== 0) {
    const free = mergedStep;
    mergedPlanes = gatherPlanes(mergedPlanes, planesOf(gone), positionOf(kept), free);
    // Pulling towards the free solution, not the midpoint, leaves the corner of a border where it is.
    if (isOutside)
      mergedStep = usesVolume
        ? intoPlanes(free)
        : solveInPlanes(mergedDiagonal, mergedMixed, pull, sub(scale(free, pull), mergedLinear));
    error += area * squared(sub(mergedStep, free));
  }
  if (!usesVolume) error = mergedErrorAt(mergedStep);
  if (error > maxDeviation * maxDeviation * area) return NO_COST;
  return keyOf(error, area, perArea(area), edge, kept, gone);
}

/** Two sets of linear fits, pooled, gain the square of the difference between their means. */
function addFieldDifferences(kept: i32, gone: i32, edge: v128): void {
  const keptWeight = load<f32>(fieldOf(kept, 0));
  const goneWeight = load<f32>(fieldOf(gone, 0));
  if (keptWeight === 0 || goneWeight === 0) return;
  const weight = (keptWeight * goneWeight) / (keptWeight + goneWeight);
  for (let index = 1; index <= channelCount; index++) {
    const other = v128.load(fieldOf(gone, index));
    const difference = sub(v128.load(fieldOf(kept, index)), other);
    const gradient = withW(difference, 0);
    const value = wOf(difference) + dot(other, edge);
    mergedDiagonal = addScaled(mergedDiagonal, mul(gradient, gradient), weight);
    mergedMixed = addScaled(mergedMixed, mixedOf(gradient), weight);
    mergedLinear = addScaled(mergedLinear, withW(gradient, value), weight * value);
  }
}

/** Tries the midpoint and both ends. The error is the square of the volume, by area; the quadric holds only lines and attributes. */
function placeByVolume(kept: i32, gone: i32, edge: v128, mayMove: bool): f32 {
  const byKept = sweptVolume(kept, edge);
  const byGone = sweptVolume(gone, edge);
  const before = wOf(mergedMixed);
  let least: f32 = Infinity;
  for (let choice = 1 - i32(mayMove); choice < 2 + i32(mayMove); choice++) {
    const fraction: f32 = choice === 0 ? 0.5 : f32(choice - 1);
    const volume = before + fraction * byKept + (f32(1) - fraction) * byGone;
    const error = (volume * volume) / (wOf(mergedDiagonal) + 1e-20) + mergedErrorAt(scale(edge, fraction));
    if (error >= least) continue;
    least = error;
    mergedMixed = withW(mergedMixed, volume);
    mergedStep = scale(edge, fraction);
  }
  return least;
}

/** The volume that a vertex's triangles sweep as it moves along the edge. */
function sweptVolume(vertex: i32, edge: v128): f32 {
  const position = positionOf(vertex);
  let sum: f32 = 0;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) {
    if (nextVertex(corner) === NONE) continue;
    sum += abs(
      dot(
        edge,
        cross(sub(positionOf(nextVertex(corner)), position), sub(positionOf(previousVertex(corner)), position)),
      ),
    );
  }
  return sum / 6;
}

/** Finds the vertex's cheapest collapse above its floor, and unlinks its corners that are gone. */
export function costVertex(vertex: i32): void {
  if (isRough) findCheapest(vertex, true);
  else findCheapest(vertex, false);
}

// @inline
function findCheapest(vertex: i32, roughly: bool): void {
  const state = stateOf(vertex);
  // Round an interior vertex, each neighbour is the next vertex of one corner; a line's may be only a previous one.
  // A fixed vertex leaves its edges to its neighbours.
  const sides = state.kind === INTERIOR ? 1 : state.kind === FIXED ? 0 : 2;
  const own = quadricOf(vertex);
  const position = positionOf(vertex);
  const area = wOf(own.diagonal) * 2 + 1e-20;
  const factor: f32 = roughly ? perArea(area) : 0;
  // Less the floor, a key that is not above it wraps round to a large number.
  const lowest = state.floor + 1;
  let least = NO_COST - lowest;
  let partner = vertex;
  let link = heads + 4 * vertex;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) {
    let other = nextVertex(corner);
    if (other === NONE) {
      setInt(link, 0, after(corner));
      continue;
    }
    link = nexts + 4 * corner;
    for (let side = 0; side < sides; side++) {
      if (side > 0) other = previousVertex(corner);
      let key: u32;
      if (roughly) {
        const edge = sub(positionOf(other), position);
        const error =
          wOf(own.linear) + dot(edge, add(matrixTimes(own.diagonal, own.mixed, edge), add(own.linear, own.linear)));
        key = keyOf(atLeastZero(error), area, factor, edge, vertex, other);
      } else {
        const kept = select(vertex, other, isKept(vertex, other));
        key = costCollapse(kept, vertex + other - kept);
      }
      partner = select(other, partner, key - lowest < least);
      least = min(least, key - lowest);
    }
  }
  state.partner = partner;
  state.key = partner !== vertex ? least + lowest : firstAt(vertex) === NONE ? DEAD_KEY : BLOCKED_KEY;
}
