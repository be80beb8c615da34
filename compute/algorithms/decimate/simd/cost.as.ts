// Where an edge would collapse to, and at what cost, as in cost.wgsl.

import { add, dot3, highs, mad, mul, splat, sub } from '../../../parallel/lanes.as';
import { cross, dot, sumOf, withW, wOf } from '../../../parallel/vectors.as.ts';
import { intAt, NONE, SCRATCH_FANS, scratch, setInt } from './arrays.as';
import { gatherPlanes, held, intoPlanes, isOutside, planesOf, solveInPlanes } from './holds.as';
import { after, firstAt, heads, nexts, nextVertex, positionOf, positions, previousVertex } from './mesh.as';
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
  Quadric,
  quadricOf,
  shifted,
  stateOf,
  usesVolume,
} from './state.as';
import { addScaled, mixedOf, scale, solveDamped, squared, xsOf, ysOf, zero, zsOf } from './vector.as';

// Explained at `Restraint` and `TUNING` in collapser.ts.
export let midpointPull: f32 = 0;
export let lengthCost: f32 = 0;

/** The keys from here on are those of costs that are infinite, or no numbers. */
export const NO_COST: u32 = 0x7f000000;

/** A vertex with more neighbours is costed by the first of them. Rough keys follow the list, after so many words. */
const MAX_PARTNERS = 1000;
const ROUGH_KEYS = 1024;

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

/** Of four edges from one vertex. */
// @inline
function keysOf(errors: v128, area: f32, factor: f32, lengthsSquared: v128, vertex: i32, others: v128): v128 {
  // The jitter breaks ties, which a regular mesh is full of. It is a float of one to a sixteenth more.
  const mixed = i32x4.mul(i32x4.add(others, i32x4.splat(vertex * 0x9e3779b1)), i32x4.splat(0x2c9277b5));
  const bits = i32x4.mul(v128.xor(mixed, i32x4.shr_u(mixed, 15)), i32x4.splat(0x85ebca6b));
  const jitters = v128.or(i32x4.shr_u(bits, 13), splat(1));
  const lengthCosts = mul(scale(lengthsSquared, lengthCost), add(lengthsSquared, splat(area)));
  return mul(add(scale(add(errors, lengthCosts), factor), splat(1e-30)), jitters);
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
  const keys = keysOf(splat(error), area, perArea(area), splat(squared(edge)), kept, i32x4.splat(gone));
  return i32x4.extract_lane(keys, 0);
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

/** Finds the vertex's cheapest collapse above its floor. */
export function costVertex(vertex: i32): void {
  const state = stateOf(vertex);
  const list = scratch + SCRATCH_FANS;
  const count = listPartners(vertex, list);
  // Less the floor, a key that is not above it wraps round to a large number.
  const lowest = state.floor + 1;
  let least = NO_COST - lowest;
  let partner = vertex;
  if (isRough) findRoughKeys(vertex, list, count);
  for (let index = 0; index < count; index++) {
    const other = intAt(list, index);
    const kept = isRough || isKept(vertex, other) ? vertex : other;
    const key = isRough ? u32(intAt(list, ROUGH_KEYS + index)) : costCollapse(kept, vertex + other - kept);
    partner = select(other, partner, key - lowest < least);
    least = min(least, key - lowest);
  }
  state.partner = partner;
  state.key = partner !== vertex ? least + lowest : firstAt(vertex) === NONE ? DEAD_KEY : BLOCKED_KEY;
}

/** Lists the neighbours that a vertex may propose to, and unlinks its corners that are gone. A fixed vertex leaves that to them. */
// @inline
function listPartners(vertex: i32, list: usize): i32 {
  const kind = stateOf(vertex).kind;
  let count = 0;
  let link = heads + 4 * vertex;
  for (let corner = firstAt(vertex); corner !== NONE && count < MAX_PARTNERS; corner = after(corner)) {
    const other = nextVertex(corner);
    if (other === NONE) {
      setInt(link, 0, after(corner));
      continue;
    }
    link = nexts + 4 * corner;
    setInt(list, count++, other);
    // Round an interior vertex, each neighbour is the next vertex of one corner; a line's may be only a previous one.
    if (kind !== INTERIOR) setInt(list, count++, previousVertex(corner));
  }
  return kind === FIXED ? 0 : count;
}

/** The vertex's own quadric at each partner, four at a time. */
// @inline
function findRoughKeys(vertex: i32, list: usize, count: i32): void {
  const q = quadricOf(vertex);
  const position = positionOf(vertex);
  const area = wOf(q.diagonal) * 2 + 1e-20;
  const factor = perArea(area);
  v128.store(list + 4 * count, i32x4.splat(vertex));
  for (let four = list; four < list + 4 * count; four += 16) {
    const a = sub(v128.load(positions + 12 * intAt(four, 0)), position);
    const b = sub(v128.load(positions + 12 * intAt(four, 1)), position);
    const c = sub(v128.load(positions + 12 * intAt(four, 2)), position);
    const d = sub(v128.load(positions + 12 * intAt(four, 3)), position);
    const x = xsOf(a, b, c, d);
    const y = ysOf(a, b, c, d);
    const z = zsOf(a, b, c, d);
    const byX = mad(termOf(q, 6), y, mad(termOf(q, 5), z, termOf(q, 8)));
    const byY = mad(termOf(q, 4), z, termOf(q, 9));
    const half = dot3(x, y, z, byX, byY, termOf(q, 10));
    const squares = dot3(mul(x, x), mul(y, y), mul(z, z), termOf(q, 0), termOf(q, 1), termOf(q, 2));
    const errors = highs(add(add(half, half), add(squares, termOf(q, 11))), zero());
    v128.store(four + 4 * ROUGH_KEYS, keysOf(errors, area, factor, dot3(x, y, z, x, y, z), vertex, v128.load(four)));
  }
}

/** One of a quadric's twelve words, in every lane. */
function termOf(q: Quadric, word: i32): v128 {
  return v128.load32_splat(changetype<usize>(q) + 4 * word);
}
