// A triangle hierarchy in the heap, laid out as spatial/bvh.ts lays its own out, with a way up from each triangle.

import { add, highs, lows, splat, sub } from '../../../parallel/lanes.as';
import { dot, length, withW, wOf, xOf, yOf, yzx, zOf } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, setInt, sortEntries } from './arrays.as';
import { distancesToTriangles } from './distance.as';
import { normalOn, scale, squared, vectorAt, xsOf, ysOf, zero, zsOf } from './vector.as';

const LEAF_TRIANGLES = 4;
/** Runs that are deeper than this are halved. */
const MAX_SPATIAL_DEPTH = 36;
/** A run of more triangles than this in one cell is sorted again within its own bounds. */
const CROWDED = 64;
const ORIENTED_BYTES = 64;

/** `TREE_FIELDS` in heap-tree.ts has the same order. */
export class Tree {
  positions: usize;
  indices: usize;
  nodes: usize;
  order: usize;
  /** Of each node, and of each triangle. */
  parents: usize;
  leaves: usize;
  /** Those of `OrientedBoxes`, if it has any. */
  orientedPlaces: usize;
  orientedBoxes: usize;
  nodeCount: i32;

  node(index: i32): usize {
    return this.nodes + (index << 5);
  }

  corner(triangle: i32, corner: i32): v128 {
    return vectorAt(this.positions, intAt(this.indices, 3 * triangle + corner));
  }

  low(triangle: i32): v128 {
    return lows(this.corner(triangle, 0), lows(this.corner(triangle, 1), this.corner(triangle, 2)));
  }

  high(triangle: i32): v128 {
    return highs(this.corner(triangle, 0), highs(this.corner(triangle, 1), this.corner(triangle, 2)));
  }
}

/** A leaf's first place in `order`, or another node's first child. */
export function linkOf(node: usize): i32 {
  return load<i32>(node, 12);
}

/** Zero unless it is a leaf. */
export function countOf(node: usize): i32 {
  return load<i32>(node, 28);
}

export function lowOf(box: usize): v128 {
  return v128.load(box);
}

export function highOf(box: usize): v128 {
  return v128.load(box, 16);
}

export function setBox(box: usize, low: v128, high: v128): void {
  v128.store(box, i32x4.replace_lane(low, 3, linkOf(box)));
  v128.store(box, i32x4.replace_lane(high, 3, countOf(box)), 16);
}

export function overlaps(box: usize, low: v128, high: v128): bool {
  return (i32x4.bitmask(v128.and(f32x4.le(lowOf(box), high), f32x4.le(low, highOf(box)))) & 7) === 7;
}

/** Ten bits of each axis, interleaved. */
// @inline
export function mortonCode(cell: v128): i32 {
  let bits = v128.and(v128.or(cell, i32x4.shl(cell, 16)), i32x4.splat(0x030000ff));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 8)), i32x4.splat(0x0300f00f));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 4)), i32x4.splat(0x030c30c3));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 2)), i32x4.splat(0x09249249));
  return i32x4.extract_lane(bits, 0) | (i32x4.extract_lane(bits, 1) << 1) | (i32x4.extract_lane(bits, 2) << 2);
}

/** Entries of a triangle and its Morton code. */
let sorted: usize = 0;
let unsorted: usize = 0;

/** `room` has 16 bytes for each triangle. The boxes are left to `fitBoxes`. */
export function buildTree(tree: Tree, count: i32, room: usize): void {
  sorted = room;
  unsorted = room + 8 * count;
  for (let triangle = 0; triangle < count; triangle++) setInt(sorted, 2 * triangle, triangle);
  sortRun(tree, 0, count);
  tree.nodeCount = 1;
  buildNode(tree, 0, 0, count, 0);
}

function codeAt(place: i32): i32 {
  return intAt(sorted, 2 * place + 1);
}

// @inline
function cornerSum(tree: Tree, triangle: i32): v128 {
  return add(tree.corner(triangle, 0), add(tree.corner(triangle, 1), tree.corner(triangle, 2)));
}

function sortRun(tree: Tree, first: i32, end: i32): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let place = first; place < end; place++) {
    const sum = cornerSum(tree, intAt(sorted, 2 * place));
    low = lows(low, sum);
    high = highs(high, sum);
  }
  const size = sub(high, low);
  const cellsPerUnit = f32(1023) / max<f32>(1e-30, max(xOf(size), max(yOf(size), zOf(size))));
  for (let place = first; place < end; place++) {
    const triangle = intAt(sorted, 2 * place);
    const cell = i32x4.trunc_sat_f32x4_s(scale(sub(cornerSum(tree, triangle), low), cellsPerUnit));
    setInt(unsorted, 2 * place, triangle);
    setInt(unsorted, 2 * place + 1, mortonCode(cell));
  }
  sortEntries(unsorted + 8 * first, sorted + 8 * first, end - first);
}

function buildNode(tree: Tree, index: i32, first: i32, end: i32, depth: i32): void {
  const isLeaf = end - first <= LEAF_TRIANGLES;
  const left = tree.nodeCount;
  store<i32>(tree.node(index), isLeaf ? first : left, 12);
  store<i32>(tree.node(index), isLeaf ? end - first : 0, 28);
  if (isLeaf) {
    for (let place = first; place < end; place++) {
      setInt(tree.order, place, intAt(sorted, 2 * place));
      setInt(tree.leaves, intAt(sorted, 2 * place), index);
    }
    return;
  }
  const isSpatial = depth < MAX_SPATIAL_DEPTH;
  if (isSpatial && end - first > CROWDED && codeAt(first) === codeAt(end - 1)) sortRun(tree, first, end);
  const middle = isSpatial && codeAt(first) !== codeAt(end - 1) ? splitOf(first, end) : (first + end) >>> 1;
  tree.nodeCount += 2;
  setInt(tree.parents, left, index);
  setInt(tree.parents, left + 1, index);
  buildNode(tree, left, first, middle, depth + 1);
  buildNode(tree, left + 1, middle, end, depth + 1);
}

/** The first place whose code has the highest bit in which the run's codes differ. */
function splitOf(first: i32, end: i32): i32 {
  const bit = 1 << (31 - clz(codeAt(first) ^ codeAt(end - 1)));
  let last = first;
  for (let span = end - first; span > 1; span -= span >> 1)
    last += select(span >> 1, 0, (codeAt(last + (span >> 1)) & bit) === 0);
  return last + 1;
}

/** Returns whether the triangles whose boxes have over `slanted` times their area together outweigh the surface. */
export function fitBoxes(tree: Tree, slanted: f32): bool {
  let area: f64 = 0;
  let sliverBoxArea: f64 = 0;
  for (let index = tree.nodeCount - 1; index >= 0; index--) {
    const node = tree.node(index);
    if (countOf(node) === 0) {
      const left = tree.node(linkOf(node));
      setBox(node, lows(lowOf(left), lowOf(left + 32)), highs(highOf(left), highOf(left + 32)));
      continue;
    }
    let low = splat(Infinity);
    let high = splat(-Infinity);
    for (let place = linkOf(node), end = place + countOf(node); place < end; place++) {
      const triangle = intAt(tree.order, place);
      const a = tree.corner(triangle, 0);
      const b = tree.corner(triangle, 1);
      const c = tree.corner(triangle, 2);
      const ownLow = lows(a, lows(b, c));
      const ownHigh = highs(a, highs(b, c));
      const own = length(normalOn(a, b, c)) / 2;
      const boxArea = dot(sub(ownHigh, ownLow), yzx(sub(ownHigh, ownLow)));
      area += own;
      if (boxArea > slanted * own) sliverBoxArea += boxArea;
      low = lows(low, ownLow);
      high = highs(high, ownHigh);
    }
    setBox(node, low, high);
  }
  return sliverBoxArea > area;
}

/** Zero for a node that has none. */
function orientedBoxOf(tree: Tree, node: i32): usize {
  const place = intAt(tree.orientedPlaces, node);
  return place === 0 ? 0 : tree.orientedBoxes + ORIENTED_BYTES * place;
}

/** A point's place along the axes of an oriented box, from its middle. */
function inBox(box: usize, point: v128): v128 {
  const x = v128.load(box);
  const y = v128.load(box, 16);
  const z = v128.load(box, 32);
  return f32x4(dot(x, point) - wOf(x), dot(y, point) - wOf(y), dot(z, point) - wOf(z), 0);
}

function distanceToOriented(tree: Tree, node: i32, point: v128): f32 {
  const box = orientedBoxOf(tree, node);
  return box === 0 ? 0 : squared(highs(zero(), sub(f32x4.abs(inBox(box, point)), v128.load(box, 48))));
}

/** Whether an axis of the first node's oriented box has the second's wholly to one side. */
export function separates(tree: Tree, node: i32, other: i32): bool {
  const box = orientedBoxOf(tree, node);
  const theirs = orientedBoxOf(tree, other);
  if (box === 0 || theirs === 0) return false;
  const middles = f32x4(floatAt(theirs, 3), floatAt(theirs, 7), floatAt(theirs, 11), 0);
  // The margin covers the rounding of the sums below.
  const halves = add(v128.load(theirs, 48), splat(length(middles) * 1e-6));
  for (let axis = 0; axis < 3; axis++) {
    const row = v128.load(box + 16 * axis);
    const cosines = f32x4(
      dot(row, v128.load(theirs)),
      dot(row, v128.load(theirs, 16)),
      dot(row, v128.load(theirs, 32)),
      0,
    );
    const reach = dot(f32x4.abs(cosines), halves) + floatAt(box, 12 + axis);
    // A box of zeros holds all of space.
    if (squared(cosines) > 0.5 && abs(dot(cosines, middles) - wOf(row)) > reach) return true;
  }
  return false;
}

/** The squared distance to the triangle that `nearestTriangle` last returned. */
export let leastSquared: f32 = 0;
let nearest = 0;
/** Boxes are searched while they are nearer than this, squared. It falls below zero once a triangle is near enough. */
let bound: f32 = 0;
let enoughSquared: f32 = 0;

// @inline
function distanceToNode(tree: Tree, index: i32, point: v128): f32 {
  const node = tree.node(index);
  const gap = withW(highs(zero(), highs(sub(lowOf(node), point), sub(point, highOf(node)))), 0);
  const distance = squared(gap);
  return tree.orientedPlaces !== 0 && distance < bound
    ? max(distance, distanceToOriented(tree, index, point))
    : distance;
}

/** The squared distances from a point to four triangles. */
export function distancesToFour(
  positions: usize,
  indices: usize,
  point: v128,
  t0: i32,
  t1: i32,
  t2: i32,
  t3: i32,
): v128 {
  const i0 = indices + 12 * t0;
  const i1 = indices + 12 * t1;
  const i2 = indices + 12 * t2;
  const i3 = indices + 12 * t3;
  const a0 = v128.load(positions + 12 * load<i32>(i0));
  const a1 = v128.load(positions + 12 * load<i32>(i1));
  const a2 = v128.load(positions + 12 * load<i32>(i2));
  const a3 = v128.load(positions + 12 * load<i32>(i3));
  const ax = xsOf(a0, a1, a2, a3);
  const ay = ysOf(a0, a1, a2, a3);
  const az = zsOf(a0, a1, a2, a3);
  const b0 = v128.load(positions + 12 * load<i32>(i0, 4));
  const b1 = v128.load(positions + 12 * load<i32>(i1, 4));
  const b2 = v128.load(positions + 12 * load<i32>(i2, 4));
  const b3 = v128.load(positions + 12 * load<i32>(i3, 4));
  const c0 = v128.load(positions + 12 * load<i32>(i0, 8));
  const c1 = v128.load(positions + 12 * load<i32>(i1, 8));
  const c2 = v128.load(positions + 12 * load<i32>(i2, 8));
  const c3 = v128.load(positions + 12 * load<i32>(i3, 8));
  return distancesToTriangles(
    sub(splat(xOf(point)), ax),
    sub(splat(yOf(point)), ay),
    sub(splat(zOf(point)), az),
    sub(xsOf(b0, b1, b2, b3), ax),
    sub(ysOf(b0, b1, b2, b3), ay),
    sub(zsOf(b0, b1, b2, b3), az),
    sub(xsOf(c0, c1, c2, c3), ax),
    sub(ysOf(c0, c1, c2, c3), ay),
    sub(zsOf(c0, c1, c2, c3), az),
  );
}

/** The least of four values, in every lane. */
export function leastOfFour(values: v128): v128 {
  const pairs = lows(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return lows(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

function searchLeaf(tree: Tree, leaf: usize, point: v128): void {
  const run = tree.order + 4 * linkOf(leaf);
  const last = countOf(leaf) - 1;
  const distances = distancesToFour(
    tree.positions,
    tree.indices,
    point,
    intAt(run, 0),
    intAt(run, i32(last > 0)),
    intAt(run, last - i32(last > 0)),
    intAt(run, last),
  );
  const least = leastOfFour(distances);
  if (!(xOf(least) < bound)) return;
  const lane = ctz(i32x4.bitmask(f32x4.eq(distances, least)));
  leastSquared = xOf(least);
  bound = leastSquared <= enoughSquared ? -1 : leastSquared;
  nearest = intAt(run, lane < 2 ? lane : last + lane - 3);
}

function searchNode(tree: Tree, start: i32, point: v128): void {
  let node = tree.node(start);
  while (countOf(node) === 0) {
    const left = linkOf(node);
    const toLeft = distanceToNode(tree, left, point);
    const toRight = distanceToNode(tree, left + 1, point);
    const isRightNearer = i32(toRight < toLeft);
    const toFarther = xOf(highs(splat(toLeft), splat(toRight)));
    if (toFarther < bound) {
      searchNode(tree, left + isRightNearer, point);
      if (toFarther >= bound) return;
      node = tree.node(left + 1 - isRightNearer);
    } else {
      if (xOf(lows(splat(toLeft), splat(toRight))) >= bound) return;
      node = tree.node(left + isRightNearer);
    }
  }
  searchLeaf(tree, node, point);
}

export function siblingOf(node: i32): i32 {
  return ((node - 1) ^ 1) + 1;
}

/** The search climbs from `hint`, so it is short if that triangle is near the answer. It ends at any within `enough`. */
export function nearestTriangle(tree: Tree, point: v128, hint: i32, enough: f32): i32 {
  let node = intAt(tree.leaves, hint);
  leastSquared = bound = Infinity;
  enoughSquared = enough * enough;
  nearest = hint;
  // Starting from a box that has the point in it saves searching each of the nearer and nearer ones on the way up.
  const low = sub(point, splat(enough));
  const high = add(point, splat(enough));
  while (node > 0 && !overlaps(tree.node(node), low, high)) node = intAt(tree.parents, node);
  searchNode(tree, node, point);
  for (; node > 0 && bound > 0; node = intAt(tree.parents, node))
    if (distanceToNode(tree, siblingOf(node), point) < bound) searchNode(tree, siblingOf(node), point);
  return nearest;
}

/** `isHinted` says that `found` has an earlier answer for each point. Otherwise each answer is the next point's hint. */
export function findNearest(
  first: i32,
  end: i32,
  tree: Tree,
  points: usize,
  found: usize,
  enough: f32,
  isHinted: bool,
): void {
  for (let point = first, hint = 0; point < end; point++) {
    hint = nearestTriangle(tree, vectorAt(points, point), isHinted ? intAt(found, point) : hint, enough);
    setInt(found, point, hint);
  }
}
