// The passes over the whole input that come before any collapse.

import { add } from '../../../parallel/lanes.as';
import { length, withW, wOf } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, mapped, NONE, scramble, setFloat, setInt } from './arrays.as';
import {
  after,
  firstAt,
  indices,
  isGone,
  isOpen,
  nextVertex,
  normalOf,
  ownedAmong,
  positions,
  previousVertex,
  pushCorner,
  tipFold,
  vertexAt,
} from './mesh.as';
import { MAX_VALENCE } from './start.as';

export function scalePoints(first: i32, end: i32, factor: f32): void {
  for (let at = 3 * first; at < 3 * end; at++) setFloat(positions, at, floatAt(positions, at) * factor);
}

/** As `openVertices`: a balance is not zero for a vertex on an open edge. */
export function addBalances(first: i32, end: i32, from: i32, to: i32, balances: usize): void {
  for (let at = 3 * from; at < 3 * to; at += 3) {
    const owned = ownedAmong(indices + 4 * at, first, end) & 7;
    if (owned === 0) continue;
    const a = vertexAt(at);
    const b = vertexAt(at + 1);
    const c = vertexAt(at + 2);
    if (owned & 1) setInt(balances, a, intAt(balances, a) + scramble(b) - scramble(c));
    if (owned & 2) setInt(balances, b, intAt(balances, b) + scramble(c) - scramble(a));
    if (owned & 4) setInt(balances, c, intAt(balances, c) + scramble(a) - scramble(b));
  }
}

/** Replaces the balances, from `first` on, by the open vertices of a range, and returns their count. */
export function listOpen(first: i32, end: i32, found: usize): i32 {
  let count = 0;
  for (let vertex = first; vertex < end; vertex++)
    if (intAt(found, vertex) !== 0) setInt(found, first + count++, vertex);
  return count;
}

/**
 * Gives the bound mesh the welded corners of `source`. In both, each triangle then starts at its least vertex, so the
 * result does not depend on which corner the file gave first. One that repeats a position is marked, and counted.
 */
export function weldTriangles(first: i32, end: i32, source: usize, welded: usize): i32 {
  let marked = 0;
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const a = mapped(welded, intAt(source, at));
    const b = mapped(welded, intAt(source, at + 1));
    const c = mapped(welded, intAt(source, at + 2));
    const isB = i32(b < a) & i32(b < c);
    const isC = i32(c < a) & i32(c < b);
    if (source !== indices)
      setRotated(source, at, intAt(source, at), intAt(source, at + 1), intAt(source, at + 2), isB, isC);
    setRotated(indices, at, a, b, c, isB, isC);
    if (a !== b && b !== c && c !== a) continue;
    setInt(indices, at, NONE);
    marked++;
  }
  return marked;
}

// @inline
function setRotated(array: usize, at: i32, a: i32, b: i32, c: i32, fromB: i32, fromC: i32): void {
  setInt(array, at + 2 * fromB + fromC, a);
  setInt(array, at + 1 - fromB + fromC, b);
  setInt(array, at + 2 - fromB - 2 * fromC, c);
}

/** Marks and counts the triangles that repeat an earlier one, of those that start at these vertices. They are listed there. */
export function markTwins(first: i32, end: i32, from: i32, to: i32): i32 {
  let marked = 0;
  for (let triangle = from; triangle < to; triangle++) {
    const least = vertexAt(3 * triangle);
    if (u32(least - first) >= u32(end - first)) continue;
    const others = load<u64>(indices + 12 * triangle, 4);
    let twin = firstAt(least);
    for (let tries = 1; twin !== NONE && load<u64>(indices + 12 * twin, 4) !== others; tries++)
      twin = tries < MAX_VALENCE ? after(twin) : NONE;
    if (twin === NONE) pushCorner(least, triangle);
    else setInt(indices, 3 * triangle, NONE);
    marked += i32(twin !== NONE);
  }
  return marked;
}

/** Takes the marked triangles' items, of so many bytes each, out of an array. `indices` itself must come last. */
export function dropMarked(items: usize, bytes: i32, triangleCount: i32): void {
  for (let first = 0, to = items; first < triangleCount; ) {
    let end = first;
    while (end < triangleCount && !isGone(end)) end++;
    memory.copy(to, items + bytes * first, bytes * (end - first));
    to += bytes * (end - first);
    first = end + 1;
  }
}

/** Counts those of the listed vertices at which the only two triangles on an edge face opposite ways. */
export function countClashes(first: i32, end: i32, list: usize): i32 {
  let clashes = 0;
  for (let index = first; index < end; index++) {
    const vertex = intAt(list, index);
    if (!isOpen(vertex)) continue;
    let valence = 0;
    for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) valence++;
    for (let corner = valence > MAX_VALENCE ? NONE : firstAt(vertex); corner !== NONE; corner = after(corner))
      clashes += i32(clashesAlong(vertex, nextVertex(corner)) || clashesAlong(vertex, previousVertex(corner)));
  }
  return clashes;
}

function clashesAlong(vertex: i32, neighbour: i32): bool {
  let outwards = 0;
  let inwards = 0;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) {
    outwards += i32(nextVertex(corner) === neighbour);
    inwards += i32(previousVertex(corner) === neighbour);
  }
  return outwards + inwards === 2 && outwards !== 1;
}

/** Each vertex's `sums` gain its triangles' normals, and their sizes in w. */
export function sumNormals(first: i32, end: i32, from: i32, to: i32, sums: usize): void {
  for (let triangle = from; triangle < to; triangle++) {
    let owned = ownedAmong(indices + 12 * triangle, first, end) & 7;
    if (owned === 0) continue;
    const normal = normalOf(triangle);
    for (const sized = withW(normal, length(normal)); owned !== 0; owned &= owned - 1) {
      const sum = sums + 16 * vertexAt(3 * triangle + ctz(owned));
      v128.store(sum, add(v128.load(sum), sized));
    }
  }
}

/** Lists the vertices of a range that are on spikes and folds, as `listOpen` does. */
export function listTips(first: i32, end: i32, sums: usize, found: usize): i32 {
  let count = 0;
  for (let vertex = first; vertex < end; vertex++) {
    const sum = v128.load(sums + 16 * vertex);
    if (length(sum) < (f32(1) - tipFold / 2) * wOf(sum)) setInt(found, first + count++, vertex);
  }
  return count;
}
