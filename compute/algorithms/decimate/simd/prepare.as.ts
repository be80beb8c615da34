// The passes over the whole input that come before any collapse.

import { add } from '../../../parallel/lanes.as';
import { intAt, mapped, NONE, scramble, setFloat, setInt } from './arrays.as';
import {
  after,
  firstAt,
  heads,
  indices,
  nexts,
  nextVertex,
  normalOf,
  positionOf,
  previousVertex,
  tipFold,
  vertexAt,
} from './mesh.as';
import { MAX_VALENCE } from './start.as';
import { length, scale, setVector, withW, wOf } from './vector.as';

export function scalePoints(first: i32, end: i32, to: usize, from: usize, factor: f32): void {
  for (let point = first; point < end; point++) setVector(to, point, scale(v128.load(from + 12 * point), factor));
}

function addToInt(array: usize, index: i32, value: i32): void {
  setInt(array, index, intAt(array, index) + value);
}

/** As `openVertices`: a balance is not zero for a vertex on an open edge. */
export function addBalances(first: i32, end: i32, balances: usize): void {
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const a = vertexAt(at);
    const b = vertexAt(at + 1);
    const c = vertexAt(at + 2);
    addToInt(balances, a, scramble(b) - scramble(c));
    addToInt(balances, b, scramble(c) - scramble(a));
    addToInt(balances, c, scramble(a) - scramble(b));
  }
}

/** Replaces the balances by a list of the open vertices, and returns its length. */
export function listOpen(balances: usize, vertexCount: i32): i32 {
  let count = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++)
    if (intAt(balances, vertex) !== 0) setInt(balances, count++, vertex);
  return count;
}

export let keptTriangles = 0;

/**
 * Drops, in place, the triangles that repeat a position or an earlier triangle. Each of the others then starts at its
 * least vertex, so the result does not depend on which corner the file gave first. They are listed under that vertex.
 */
export function dropIdleTriangles(first: i32, end: i32, welded: usize, materials: usize): void {
  let count = keptTriangles;
  for (let triangle = first; triangle < end; triangle++) {
    const at = 3 * triangle;
    const a = mapped(welded, vertexAt(at));
    const b = mapped(welded, vertexAt(at + 1));
    const c = mapped(welded, vertexAt(at + 2));
    if (a === b || b === c || c === a) continue;
    const least = min(a, min(b, c));
    const start = i32(least === b) + 2 * i32(least === c);
    const own = vertexAt(at + start);
    const next = vertexAt(at + ((0b001001 >> (2 * start)) & 3));
    const last = vertexAt(at + ((0b010010 >> (2 * start)) & 3));
    let other = firstAt(least);
    for (let tries = 0; other !== NONE; other = ++tries < MAX_VALENCE ? intAt(nexts, other) : NONE)
      if (
        mapped(welded, vertexAt(3 * other + 1)) === mapped(welded, next) &&
        mapped(welded, vertexAt(3 * other + 2)) === mapped(welded, last)
      )
        break;
    if (other !== NONE) continue;
    setInt(nexts, count, firstAt(least));
    setInt(heads, least, count);
    setInt(indices, 3 * count, own);
    setInt(indices, 3 * count + 1, next);
    setInt(indices, 3 * count + 2, last);
    if (materials !== 0) store<u16>(materials + 2 * count, load<u16>(materials + 2 * triangle));
    count++;
  }
  keptTriangles = count;
}

/** Counts those of the listed vertices at which the only two triangles on an edge face opposite ways. */
export function countClashes(first: i32, end: i32, list: usize): i32 {
  let clashes = 0;
  for (let index = first; index < end; index++) {
    const vertex = intAt(list, index);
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

/** Finds the triangles' areas, and returns their sum. Each vertex's `sums` gain its triangles' normals, and their sizes in w. */
export function measureSurface(first: i32, end: i32, areas: usize, sums: usize): f64 {
  let total: f64 = 0;
  for (let triangle = first; triangle < end; triangle++) {
    const normal = normalOf(triangle);
    const sized = withW(normal, length(normal));
    setFloat(areas, triangle, wOf(sized) / 2);
    total += wOf(sized) / 2;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const sum = sums + 16 * vertexAt(corner);
      v128.store(sum, add(v128.load(sum), sized));
    }
  }
  return total;
}

/** Replaces the sums by the positions of the vertices on spikes and folds, and returns their count. */
export function listTips(sums: usize, vertexCount: i32): i32 {
  let count = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const sum = v128.load(sums + 16 * vertex);
    if (length(sum) < (f32(1) - tipFold / 2) * wOf(sum)) setVector(sums, count++, positionOf(vertex));
  }
  return count;
}
