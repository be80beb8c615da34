// Keeps vertices in the planes of their flat faces; holds.ts has the layout, and cost.wgsl and collapse.wgsl do the same.

import { add, sub } from '../../../parallel/lanes.as';
import { dot, length, vector, withW, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { MAX_PLANES, PLANE_BITS, PLANE_WORDS } from '../holds';
import { floatAt, intAt } from './arrays.as';
import { addScaled, matrixTimes, scale, solveDamped, squared, zero } from './vector.as';

export let held: usize = 0;
export let planes: usize = 0;

/** A plane within about half a degree of those before it, or of their line, would meet them far away. This is the sine, squared. */
const LEAST_INDEPENDENCE: f32 = 1e-4;
const JOINS_FACE: f32 = 0.99;
/** A triangle covers a face if it faces its way by this cosine. */
const DENT_COSINE: f32 = 0.75;

export function planesOf(vertex: i32): i32 {
  return held === 0 ? 0 : intAt(held, vertex);
}

function normalOfPlane(plane: i32): v128 {
  return withW(v128.load(planes + 4 * PLANE_WORDS * plane), 0);
}

export function hasPlane(set: i32, plane: i32): bool {
  return (
    (set & MAX_PLANES) === plane || ((set >> PLANE_BITS) & MAX_PLANES) === plane || set >> (2 * PLANE_BITS) === plane
  );
}

export function commonPlanes(a: i32, b: i32): i32 {
  let common = 0;
  for (let shift = 2 * PLANE_BITS; shift >= 0; shift -= PLANE_BITS) {
    const plane = (a >> shift) & MAX_PLANES;
    if (plane > 0 && hasPlane(b, plane)) common = (common << PLANE_BITS) | plane;
  }
  return common;
}

/**
 * Whether a triangle faces as the first of the planes that all its corners are held to. It has then joined that face,
 * which the last wall of a pocket may turn by a right angle to do.
 */
export function joinsFace(a: i32, b: i32, c: i32, normal: v128): bool {
  const plane = commonPlanes(commonPlanes(a, b), c) & MAX_PLANES;
  return plane > 0 && dot(normalOfPlane(plane), normal) > JOINS_FACE * length(normal);
}

// A pocket is nearer to a wide, shallow dent than to no pocket at all, so distances alone would let it spread over the
// face. An edit dents a face if it covers much of it with triangles that face its way but lie off it.

let dentPlane = 0;
let lostArea: f32 = 0;
let isCovered = false;

export function startDent(plane: i32): void {
  dentPlane = plane;
  lostArea = 0;
  isCovered = false;
}

/** A triangle from before or after the edit, by its corners' planes and its normal of twice its area. */
export function addToDent(isAfter: bool, a: i32, b: i32, c: i32, normal: v128): void {
  const along = dot(normalOfPlane(dentPlane), normal);
  if (hasPlane(a, dentPlane) && hasPlane(b, dentPlane) && hasPlane(c, dentPlane))
    lostArea += (isAfter ? -along : along) / 2;
  else if (isAfter && along > DENT_COSINE * length(normal)) isCovered = true;
}

export function isDented(): bool {
  return isCovered && lostArea > floatAt(planes, PLANE_WORDS * dentPlane + 5);
}

/** Of the planes last gathered: the shortest step that reaches them all, and the projection on to the directions left free. */
let base = zero();
let freeX = zero();
let freeY = zero();
let freeZ = zero();
/** Whether the step that `gatherPlanes` was given leaves a plane. */
export let isOutside = false;

function freePart(v: v128): v128 {
  return addScaled(addScaled(scale(freeX, xOf(v)), freeY, yOf(v)), freeZ, zOf(v));
}

/** Takes the planes of `a` and `b` for a vertex at `origin`, and returns those that can hold together. The smaller face yields. */
export function gatherPlanes(a: i32, b: i32, origin: v128, step: v128): i32 {
  base = zero();
  freeX = vector(1, 0, 0);
  freeY = vector(0, 1, 0);
  freeZ = vector(0, 0, 1);
  isOutside = false;
  let kept = 0;
  for (let restA = a, restB = b, shift = 0; (restA | restB) !== 0; ) {
    const plane = min(restA === 0 ? MAX_PLANES : restA & MAX_PLANES, restB === 0 ? MAX_PLANES : restB & MAX_PLANES);
    if ((restA & MAX_PLANES) === plane) restA >>= PLANE_BITS;
    if ((restB & MAX_PLANES) === plane) restB >>= PLANE_BITS;
    const normal = normalOfPlane(plane);
    const across = freePart(normal);
    if (squared(across) < LEAST_INDEPENDENCE) continue;
    const gap = gapTo(plane, normal, origin);
    if (abs(gap - dot(normal, step)) >= floatAt(planes, PLANE_WORDS * plane + 4)) isOutside = true;
    const fraction = scale(across, f32(1) / squared(across));
    base = addScaled(base, fraction, gap - dot(normal, base));
    freeX = addScaled(freeX, fraction, -xOf(across));
    freeY = addScaled(freeY, fraction, -yOf(across));
    freeZ = addScaled(freeZ, fraction, -zOf(across));
    kept |= plane << shift;
    shift += PLANE_BITS;
  }
  return kept;
}

/** Its terms are far larger than it is, so they are summed in float64. */
function gapTo(plane: i32, normal: v128, point: v128): f32 {
  const along = f64(xOf(normal)) * xOf(point) + f64(yOf(normal)) * yOf(point) + f64(zOf(normal)) * zOf(point);
  return f32(f64(floatAt(planes, PLANE_WORDS * plane + 3)) - along);
}

/** The nearest step in the gathered planes. */
export function intoPlanes(step: v128): v128 {
  return add(base, freePart(step));
}

/** As `solveDamped`, among the steps in the gathered planes. */
export function solveInPlanes(diagonal: v128, mixed: v128, damping: f32, b: v128): v128 {
  const x = freePart(matrixTimes(diagonal, mixed, freeX));
  const y = freePart(matrixTimes(diagonal, mixed, freeY));
  const z = freePart(matrixTimes(diagonal, mixed, freeZ));
  const rest = freePart(sub(b, matrixTimes(diagonal, mixed, base)));
  return intoPlanes(solveDamped(vector(xOf(x), yOf(y), zOf(z)), vector(zOf(y), xOf(z), yOf(x)), damping, rest));
}
