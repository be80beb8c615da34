// Finds what a few triangles cross: each other, and the candidates that a search of the hierarchy adds.

import { add, highs, lows, splat, sub } from '../../../parallel/lanes.as';
import { length, sumOf, withW } from '../../../parallel/vectors.as.ts';
import { intAt, NONE, SCRATCH_CANDIDATES, scratch, setInt } from './arrays.as';
import { isClear, startTriangle, trianglesCross } from './crossing.as';
import { distanceToTriangle } from './distance.as';
import { countOf, highOf, linkOf, lowOf, overlaps, separates, siblingOf, Tree } from './tree.as';
import { scale, zero } from './vector.as';

/** Pairs of triangles, which follow this header. The count goes on when there is no more room. */
export class Pairs {
  count: i32;
  room: i32;

  get kept(): i32 {
    return min(this.count, this.room);
  }

  at(pair: i32, side: i32): i32 {
    return intAt(changetype<usize>(this), 2 + 2 * pair + side);
  }

  set(pair: i32, first: i32, second: i32): void {
    setInt(changetype<usize>(this), 2 + 2 * pair, first);
    setInt(changetype<usize>(this), 3 + 2 * pair, second);
  }

  push(first: i32, second: i32): void {
    const pair = atomic.add<i32>(changetype<usize>(this), 1);
    if (pair < this.room) this.set(pair, first, second);
  }
}

const MAX_CANDIDATES = 2047;
/** The first of the candidates are the triangles whose crossings are sought, and this is the box round those. */
let ownCount = 0;
let ownLow = zero();
let ownHigh = zero();
let candidateCount = 0;
let areOwnTested = false;

/** A triangle's box, with its number where a node has its link. */
function candidateAt(index: i32): usize {
  return scratch + SCRATCH_CANDIDATES + (index << 5);
}

// @inline
function writeCandidate(tree: Tree, triangle: i32): usize {
  const box = candidateAt(candidateCount);
  const a = tree.corner(triangle, 0);
  const b = tree.corner(triangle, 1);
  const c = tree.corner(triangle, 2);
  const low = lows(a, lows(b, c));
  const high = highs(a, highs(b, c));
  v128.store(box, i32x4.replace_lane(low, 3, triangle));
  v128.store(box, withW(high, sumOf(sub(high, low))), 16);
  return box;
}

function girthOf(candidate: usize): f32 {
  return load<f32>(candidate, 28);
}

export function startSearch(): void {
  ownCount = candidateCount = 0;
  ownLow = splat(Infinity);
  ownHigh = splat(-Infinity);
  areOwnTested = false;
}

export function addOwn(tree: Tree, triangle: i32): void {
  const box = writeCandidate(tree, triangle);
  ownLow = lows(ownLow, lowOf(box));
  ownHigh = highs(ownHigh, highOf(box));
  ownCount = ++candidateCount;
}

export function isNearOwn(box: usize): bool {
  return overlaps(box, ownLow, ownHigh);
}

// @inline
export function addCandidate(tree: Tree, triangle: i32, found: Pairs): void {
  const box = writeCandidate(tree, triangle);
  candidateCount += i32(isNearOwn(box));
  if (candidateCount === MAX_CANDIDATES) testCandidates(tree, found);
}

/** Adds each crossing pair to `found`, with the triangle that is sought for first. */
export function testCandidates(tree: Tree, found: Pairs): void {
  for (let index = 0; index < ownCount; index++) {
    const own = candidateAt(index);
    const triangle = linkOf(own);
    startTriangle(tree, triangle, girthOf(own));
    for (let first = areOwnTested ? ownCount : index + 1; first < candidateCount; first += 32) {
      // Which boxes overlap cannot be predicted, so they are gathered as bits before any is tested.
      let near = 0;
      for (let bit = 0, count = min(32, candidateCount - first); bit < count; bit++)
        near |= i32(overlaps(candidateAt(first + bit), lowOf(own), highOf(own))) << bit;
      for (; near !== 0; near &= near - 1) {
        const box = candidateAt(first + ctz(near));
        const other = linkOf(box);
        if (isClear(tree, other, girthOf(own) + girthOf(box))) continue;
        if (trianglesCross(tree, min(triangle, other), max(triangle, other))) found.push(triangle, other);
      }
    }
  }
  candidateCount = ownCount;
  areOwnTested = true;
}

function addUnder(tree: Tree, index: i32, ownLeaf: i32, found: Pairs): void {
  if (tree.orientedPlaces !== 0 && (separates(tree, index, ownLeaf) || separates(tree, ownLeaf, index))) return;
  const node = tree.node(index);
  const link = linkOf(node);
  if (countOf(node) === 0) {
    if (isNearOwn(tree.node(link))) addUnder(tree, link, ownLeaf, found);
    if (isNearOwn(tree.node(link + 1))) addUnder(tree, link + 1, ownLeaf, found);
  } else
    for (let place = link; place < link + countOf(node); place++) addCandidate(tree, intAt(tree.order, place), found);
}

/** Tests each leaf among these nodes against itself and the leaves after it, so each pair is found once. */
export function findCrossings(first: i32, end: i32, tree: Tree, found: Pairs): void {
  for (let leaf = first; leaf < end; leaf++) {
    const node = tree.node(leaf);
    if (countOf(node) === 0) continue;
    startSearch();
    for (let place = linkOf(node); place < linkOf(node) + countOf(node); place++)
      addOwn(tree, intAt(tree.order, place));
    for (let index = leaf; index > 0; index = intAt(tree.parents, index))
      if (index & i32(isNearOwn(tree.node(siblingOf(index))))) addUnder(tree, index + 1, leaf, found);
    testCandidates(tree, found);
  }
}

function reachesLeaf(tree: Tree, index: i32, low: v128, high: v128): bool {
  const node = tree.node(index);
  if (!overlaps(node, low, high)) return false;
  return (
    countOf(node) > 0 || reachesLeaf(tree, linkOf(node), low, high) || reachesLeaf(tree, linkOf(node) + 1, low, high)
  );
}

/** A surface is sifted in runs of triangles, which in most files lie together. */
const RUN = 16;

/** Lists, from `first` on in `found`, the triangles of `surface` whose boxes are within `reach` of a leaf's. Returns their count. */
export function listNear(first: i32, end: i32, surface: Tree, tree: Tree, reach: f32, found: usize): i32 {
  let count = 0;
  for (let start = first; start < end; start += RUN) {
    const stop = min(end, start + RUN);
    let low = splat(Infinity);
    let high = splat(-Infinity);
    for (let triangle = start; triangle < stop; triangle++) {
      low = lows(low, surface.low(triangle));
      high = highs(high, surface.high(triangle));
    }
    if (!reachesLeaf(tree, 0, sub(low, splat(reach)), add(high, splat(reach)))) continue;
    for (let triangle = start; triangle < stop; triangle++)
      if (reachesLeaf(tree, 0, sub(surface.low(triangle), splat(reach)), add(surface.high(triangle), splat(reach))))
        setInt(found, first + count++, triangle);
  }
  return count;
}

/** Sets to `NONE`, in `marks`, each triangle of `tree` that is within `reach` of where a pair of `surface` crosses. */
export function markNearPairs(
  first: i32,
  end: i32,
  surface: Tree,
  pairs: usize,
  tree: Tree,
  reach: f32,
  marks: usize,
): void {
  for (let pair = first; pair < end; pair++) {
    const a = intAt(pairs, 2 * pair);
    const b = intAt(pairs, 2 * pair + 1);
    const low = highs(surface.low(a), surface.low(b));
    const half = scale(sub(lows(surface.high(a), surface.high(b)), low), 0.5);
    markWithin(tree, 0, add(low, half), reach + length(half), marks);
  }
}

function markWithin(tree: Tree, index: i32, centre: v128, radius: f32, marks: usize): void {
  const node = tree.node(index);
  if (!overlaps(node, sub(centre, splat(radius)), add(centre, splat(radius)))) return;
  if (countOf(node) === 0) {
    markWithin(tree, linkOf(node), centre, radius, marks);
    markWithin(tree, linkOf(node) + 1, centre, radius, marks);
  }
  for (let place = linkOf(node); place < linkOf(node) + countOf(node); place++) {
    const triangle = intAt(tree.order, place);
    if (intAt(marks, triangle) === NONE) continue;
    const distance = distanceToTriangle(
      centre,
      tree.corner(triangle, 0),
      tree.corner(triangle, 1),
      tree.corner(triangle, 2),
    );
    if (distance <= radius * radius) setInt(marks, triangle, NONE);
  }
}
