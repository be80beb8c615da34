// Evenly spaced points of a curve, which can be moved but never out of the solid or much nearer to its wall.
import { add, splat, sub } from '../../../parallel/lanes.as';
import { length, vector } from '../../../parallel/vectors.as.ts';
import { depthAt } from '../solid/grid.as';
import { scaled, unit } from '../vectors.as';

/** Which ends of a curve stay where they are. A ring's last point repeats its first. */
export const FREE = 0;
export const LAST = 1;
export const BOTH = 2;
export const RING = 3;

/** Each of these arrays has `room` vectors. The spare one takes the points of the next chain, or the shifts of this. */
export let points: usize;
export let spare: usize;
let floors: usize;
let room: i32;
export let last: i32;
let hold: i32;
/** Whether nodes lie a third of the radius apart, where that is over a voxel. */
let isCoarse: bool;

export function startChain(at: usize, vectors: i32, count: i32, ends: i32): void {
  points = at;
  spare = at + 16 * vectors;
  floors = at + 32 * vectors;
  room = vectors;
  last = count - 1;
  hold = ends;
}

/** Not so near a face of the solid that rounding could put it outside. */
export function isWellInside(point: v128): bool {
  const depth = depthAt(point);
  return (
    depth >= 2 || (depth > 0 && i32x4.all_true(f32x4.lt(f32x4.abs(sub(point, f32x4.nearest(point))), splat(0.49))))
  );
}

export function spacingAt(depth: f32): f32 {
  return isCoarse ? max<f32>(1, depth / 3) : 1;
}

export function roundedUp(value: f32): i32 {
  return (value + 0.5) as i32;
}

/** An index past an end goes round a ring, and stops at the end of any other curve. */
export function wrap(index: i32): i32 {
  return hold === RING ? ((index % last) + last) % last : max(0, min(last, index));
}

export function nodeAt(index: i32): v128 {
  return v128.load(points + 16 * index);
}

function between(a: v128, b: v128, fraction: f32): v128 {
  return add(a, scaled(sub(b, a), fraction));
}

function edgeBefore(index: i32): f64 {
  return length(sub(nodeAt(index), nodeAt(index - 1))) / spacingAt(depthAt(nodeAt(index)));
}

/** Spaces the points evenly. There are three edges at least, so that no loop closes up. */
export function respace(coarsely: bool): void {
  isCoarse = coarsely;
  let total: f64 = 0;
  for (let index = 1; index <= last; index++) total += edgeBefore(index);
  const edges = max(3, min(room - 1, (total + 0.5) as i32));
  v128.store(spare, nodeAt(0));
  v128.store(spare + 16 * edges, nodeAt(last));
  for (let node = 1, index = 1, passed: f64 = 0; node < edges; node++) {
    const place = (total * node) / edges;
    while (index < last && passed + edgeBefore(index) < place) passed += edgeBefore(index++);
    const fraction = edgeBefore(index) > 0 ? (((place - passed) / edgeBefore(index)) as f32) : 0;
    const point = between(nodeAt(index - 1), nodeAt(index), fraction);
    v128.store(spare + 16 * node, isWellInside(point) ? point : nodeAt(index - 1 + roundedUp(fraction)));
  }
  last = edges;
  memory.copy(points, spare, 16 * (last + 1));
  for (let index = 0; index <= last; index++) store<f32>(floors + 4 * index, 0.85 * depthAt(nodeAt(index)) - 1);
}

export function reverse(): void {
  for (let index = 0; index <= last; index++) v128.store(spare + 16 * index, nodeAt(last - index));
  memory.copy(points, spare, 16 * (last + 1));
}

export function dropFirst(count: i32): void {
  last -= count;
  memory.copy(points, points + 16 * count, 16 * (last + 1));
}

/** A unit vector, from the nodes about half a radius each way. */
export function tangentAt(index: i32): v128 {
  const depth = depthAt(nodeAt(index));
  const span = min(max(2, roundedUp(depth / spacingAt(depth) / 2)), (last + 3) / 4);
  const along = sub(nodeAt(wrap(index + span)), nodeAt(wrap(index - span)));
  return length(along) > 0 ? unit(along) : vector(1, 0, 0);
}

/** From a node to halfway between its neighbours; nothing at an end. */
export function sagAt(index: i32): v128 {
  if (hold !== RING && (index === 0 || index === last)) return splat(0);
  return sub(between(nodeAt(wrap(index - 1)), nodeAt(wrap(index + 1)), 0.5), nodeAt(index));
}

/** By the shifts in the spare array. */
export function move(): void {
  for (let index = hold === BOTH ? 1 : 0; index < (hold === FREE ? last + 1 : last); index++) {
    const moved = add(nodeAt(index), v128.load(spare + 16 * index));
    if (isWellInside(moved) && depthAt(moved) >= load<f32>(floors + 4 * index)) v128.store(points + 16 * index, moved);
  }
  if (hold === RING) v128.store(points + 16 * last, nodeAt(0));
}
