// What is read from the summed field.
import { add, splat, sub } from '../../../parallel/lanes.as';
import { cross, dot, length, vector, withW, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { answer, cellAt, cells, plane, setWord, slotOf, width, wordAt } from '../solid/grid.as';
import { scaled } from '../vectors.as';

const NEWTON_STEPS = 12;
/** Bits for a negative and a positive force along each axis. */
const ALL_SIGNS = 63;

let forces: usize;
export let strength: f32;

export function setField(forcesAt: usize, exponent: f32): void {
  forces = forcesAt;
  strength = exponent;
}

function forceOf(slot: i32): v128 {
  return withW(v128.load(forces + 12 * slot), 0);
}

function cornerOffset(corner: i32): i32 {
  return (corner & 1) + width * ((corner >> 1) & 1) + plane * (corner >> 2);
}

/** Interpolated between the solid voxels round a point inside. */
export function forceAt(point: v128): v128 {
  const low = f32x4.floor(point);
  const cell = cellAt(low);
  const upper = sub(point, low);
  const lower = sub(splat(1), upper);
  let force = splat(0);
  for (let corner = 0; corner < 8; corner++) {
    const slot = slotOf(cell + cornerOffset(corner));
    const weight = xOf(corner & 1 ? upper : lower) * yOf(corner & 2 ? upper : lower) * zOf(corner & 4 ? upper : lower);
    if (slot >= 0) force = add(force, scaled(forceOf(slot), weight));
  }
  return force;
}

export function findForce(x: f32, y: f32, z: f32): void {
  v128.store(answer, forceAt(vector(x, y, z)));
}

function headingOf(cell: i32, ownSlot: i32): v128 {
  const force = forceOf(slotOf(cell) < 0 ? ownSlot : slotOf(cell));
  const size = length(force);
  return size > 0 ? scaled(force, 1 / size) : force;
}

/** Of the force's direction: near -2 on the axis of a tube, -1 in the middle of a plate and 0 elsewhere. */
export function divergenceOf(slot: i32): f32 {
  const cell = wordAt(cells, slot);
  const x = xOf(sub(headingOf(cell + 1, slot), headingOf(cell - 1, slot)));
  const y = yOf(sub(headingOf(cell + width, slot), headingOf(cell - width, slot)));
  return (x + y + zOf(sub(headingOf(cell + plane, slot), headingOf(cell - plane, slot)))) / 2;
}

/**
 * Of the `count` pairs of a sample and its cell in a plane, lists those in the solid, each with four bytes for its force
 * and divergence. Returns how many there are.
 */
export function samplePlane(z: i32, pairs: usize, count: i32, divergenceScale: f32, list: usize): i32 {
  let found = 0;
  for (let pair = 0; pair < count; pair++) {
    const cell = z * plane + wordAt(pairs, 2 * pair + 1);
    const slot = slotOf(cell);
    if (slot < 0) continue;
    const values = withW(scaled(forceOf(slot), 127), divergenceScale * divergenceOf(slot));
    const words = i32x4.trunc_sat_f32x4_s(f32x4.nearest(values));
    const halves = i16x8.narrow_i32x4_s(words, words);
    setWord(list, 2 * found, wordAt(pairs, 2 * pair));
    setWord(list, 2 * found++ + 1, i32x4.extract_lane(i8x16.narrow_i16x8_s(halves, halves), 0));
  }
  return found;
}

function signsOf(slot: i32): i32 {
  const force = v128.load(forces + 12 * slot);
  return (i32x4.bitmask(f32x4.lt(force, splat(1e-5))) & 7) | ((i32x4.bitmask(f32x4.gt(force, splat(-1e-5))) & 7) << 3);
}

/** Lists the slots at the lowest corners of solid cubes in which the force has both signs on every axis. */
export function listSignChanges(first: i32, end: i32, list: usize): i32 {
  let count = 0;
  for (let slot = first; slot < end; slot++) {
    const cell = wordAt(cells, slot);
    let found = 0;
    for (let corner = 0; corner < 4 && found >= 0; corner++) {
      const row = cell + width * (corner & 1) + plane * (corner >> 1);
      found = (slotOf(row) | slotOf(row + 1)) < 0 ? -1 : found | signsOf(slotOf(row)) | signsOf(slotOf(row + 1));
    }
    if (found === ALL_SIGNS) setWord(list, count++, slot);
  }
  return count;
}

function slopeAlong(point: v128, axis: v128): v128 {
  const step: f32 = 1.0 / 128;
  return scaled(sub(forceAt(add(point, scaled(axis, step))), forceAt(sub(point, scaled(axis, step)))), 0.5 / step);
}

function shareOf(column: v128, a: v128, b: v128, c: v128): v128 {
  return vector(dot(column, a), dot(column, b), dot(column, c));
}

/** Answers with where the force is zero in the cube between eight voxels, if anywhere. By damped Gauss-Newton steps. */
export function findZero(x: f32, y: f32, z: f32): bool {
  const corner = vector(x, y, z);
  let point = add(corner, vector(0.5, 0.5, 0.5));
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const force = forceAt(point);
    const i = slopeAlong(point, vector(1, 0, 0));
    const j = slopeAlong(point, vector(0, 1, 0));
    const k = slopeAlong(point, vector(0, 0, 1));
    const stiffness = dot(i, i) + dot(j, j) + dot(k, k);
    if (stiffness === 0) return false;
    v128.store(answer, point);
    if (dot(force, force) < 1e-6 * stiffness) return true;
    const a = add(scaled(shareOf(i, i, j, k), 1 / stiffness), vector(1e-6, 0, 0));
    const b = add(scaled(shareOf(j, i, j, k), 1 / stiffness), vector(0, 1e-6, 0));
    const c = add(scaled(shareOf(k, i, j, k), 1 / stiffness), vector(0, 0, 1e-6));
    const slope = scaled(shareOf(force, i, j, k), 1 / stiffness);
    const shift = scaled(shareOf(slope, cross(b, c), cross(c, a), cross(a, b)), 1 / dot(a, cross(b, c)));
    const kept = f32x4.max(corner, f32x4.min(add(corner, vector(1, 1, 1)), sub(point, shift)));
    if (!(length(sub(kept, point)) > 1e-4)) return false;
    point = kept;
  }
  return false;
}
