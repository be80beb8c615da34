// The mesh that is being worked on. The corners at each vertex form a linked list, which suits non-manifold meshes as
// well as any other. A triangle that is gone has `NONE` at every corner.

import { intAt, NONE, scramble, setInt } from './arrays.as';
import { normalOn, vectorAt } from './vector.as';

export let positions: usize = 0;
export let indices: usize = 0;
export let heads: usize = 0;
export let nexts: usize = 0;
export let wedges: usize = 0;

// Explained at `EditRules` and `TUNING` in collapser.ts.
export let locksBorders: bool = false;
export let maxEdge: f32 = 0;
export let minHeight: f32 = 0;
export let tipFold: f32 = 0;

export function positionOf(vertex: i32): v128 {
  return vectorAt(positions, vertex);
}

export function vertexAt(corner: i32): i32 {
  return intAt(indices, corner);
}

export function wedgeAt(corner: i32): i32 {
  return wedges === 0 ? 0 : intAt(wedges, corner);
}

export function triangleOf(corner: i32): i32 {
  return i32(u32(corner) / 3);
}

/** Times the inverse of three, a multiple of three is under a third of 2³², and one that leaves one is over two thirds. */
export function nextCorner(corner: i32): i32 {
  return corner + 1 - 3 * i32(u32(corner + 1) * 0xaaaaaaab <= 0x55555555);
}

export function previousCorner(corner: i32): i32 {
  return corner - 1 + 3 * i32(u32(corner) * 0xaaaaaaab <= 0x55555555);
}

export function nextVertex(corner: i32): i32 {
  return vertexAt(nextCorner(corner));
}

export function previousVertex(corner: i32): i32 {
  return vertexAt(previousCorner(corner));
}

export function firstAt(vertex: i32): i32 {
  return intAt(heads, vertex);
}

/** The next corner in the same vertex's list. */
export function after(corner: i32): i32 {
  return intAt(nexts, corner);
}

export function pushCorner(vertex: i32, corner: i32): void {
  setInt(nexts, corner, firstAt(vertex));
  setInt(heads, vertex, corner);
}

export function isGone(triangle: i32): bool {
  return vertexAt(3 * triangle) === NONE;
}

export function cornerOf(triangle: i32, corner: i32): v128 {
  return positionOf(vertexAt(3 * triangle + corner));
}

/** As long as twice the triangle's area. */
// @inline
export function normalOf(triangle: i32): v128 {
  return normalOn(cornerOf(triangle, 0), cornerOf(triangle, 1), cornerOf(triangle, 2));
}

/** A bit for each of four numbers that is within a range; see `SkimEntries` in module.ts. */
export function ownedAmong(numbers: usize, first: i32, end: i32): i32 {
  const four = v128.load(numbers);
  return i32x4.bitmask(v128.andnot(i32x4.gt_s(i32x4.splat(end), four), i32x4.gt_s(i32x4.splat(first), four)));
}

/** Lists each corner under its number in `owners`. */
export function linkCorners(first: i32, end: i32, from: i32, to: i32, owners: usize): void {
  for (let at = 3 * from; at < 3 * to; at += 3) {
    const owned = ownedAmong(owners + 4 * at, first, end);
    if ((owned & 7) === 0) continue;
    if (owned & 1) pushCorner(intAt(owners, at), at);
    if (owned & 2) pushCorner(intAt(owners, at + 1), at + 1);
    if (owned & 4) pushCorner(intAt(owners, at + 2), at + 2);
  }
}

/** Round a vertex on no open edge, each neighbour is added once as the next vertex and taken away once as the previous one. */
export function isOpen(vertex: i32): bool {
  let balance: u32 = 0;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
    balance += scramble(nextVertex(corner)) - scramble(previousVertex(corner));
  return balance !== 0;
}

export function isOnSeam(vertex: i32): bool {
  for (let corner = firstAt(vertex); wedges !== 0 && corner !== NONE; corner = after(corner))
    if (wedgeAt(corner) !== wedgeAt(firstAt(vertex))) return true;
  return false;
}

/** Moves the triangles that are left to the front, and returns their corners' count. */
export function dropGoneTriangles(cornerCount: i32): i32 {
  let count = 0;
  for (let corner = 0; corner < cornerCount; corner += 3) {
    const isLeft = vertexAt(corner) !== NONE;
    copyTriple(indices, corner, count);
    if (wedges !== 0) copyTriple(wedges, corner, count);
    count += 3 * i32(isLeft);
  }
  return count;
}

function copyTriple(array: usize, from: i32, to: i32): void {
  store<u64>(array + 4 * to, load<u64>(array + 4 * from));
  setInt(array, to + 2, intAt(array, from + 2));
}
