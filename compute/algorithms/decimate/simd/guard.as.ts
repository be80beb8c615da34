// Tells whether an edit would make a surface cross itself. It takes over the hierarchy, whose boxes grow with the edits.

import { highs, lows, sub } from '../../../parallel/lanes.as';
import { intAt, NONE, SCRATCH_EDITS, SCRATCH_PAIRS, scratch, setInt } from './arrays.as';
import { addCandidate, addOwn, isNearOwn, Pairs, startSearch, testCandidates } from './overlaps.as';
import { countOf, highOf, linkOf, lowOf, setBox, Tree } from './tree.as';
import { setVector, squared, vectorAt } from './vector.as';

/** The hierarchy of the surface that is edited. Zero if collapses are not guarded. */
export let guarded: usize = 0;
/** A new triangle shares the leaf of an old one, and is found through this chain from it. */
export let nextInLeaf: usize = 0;
/** For each triangle, the last count in which it was one of the edit's. */
export let visits: usize = 0;
export let visit = 0;
/** The triangles looked at so far, which measures the work done. */
export let guardWork: f64 = 0;

/** The room of each of the small edits. A single edit may take the room of them all. */
const EDIT_BYTES = 2048;
const MAX_PAIRS = 1024;

/** A local change of a surface: a move, a flip, a split or a collapse. Three vertices and a triangle follow for each that changes. */
export class Edit {
  /** The one vertex that is given a `place`. */
  vertex: i32;
  count: i32;
  place: v128;

  start(vertex: i32, place: v128): void {
    this.vertex = vertex;
    this.place = place;
    this.count = 0;
  }

  entry(index: i32): usize {
    return changetype<usize>(this) + 32 + (index << 4);
  }

  triangle(index: i32): i32 {
    return intAt(this.entry(index), 3);
  }

  corner(index: i32, corner: i32): i32 {
    return intAt(this.entry(index), corner);
  }

  push(triangle: i32, a: i32, b: i32, c: i32): void {
    v128.store(this.entry(this.count++), i32x4(a, b, c, triangle));
  }

  hasTriangle(triangle: i32): bool {
    for (let index = 0; index < this.count; index++) if (this.triangle(index) === triangle) return true;
    return false;
  }

  hasVertex(vertex: i32): bool {
    for (let at = 0; at < 3 * this.count; at++) if (this.corner(at / 3, at % 3) === vertex) return true;
    return false;
  }

  copyFrom(other: Edit): void {
    memory.copy(changetype<usize>(this), changetype<usize>(other), 32 + 16 * other.count);
  }
}

export function editAt(slot: i32): Edit {
  return changetype<Edit>(scratch + SCRATCH_EDITS + EDIT_BYTES * slot);
}

export function guardedTree(): Tree {
  return changetype<Tree>(guarded);
}

export function pairsAt(slot: i32): Pairs {
  const pairs = changetype<Pairs>(scratch + SCRATCH_PAIRS + (64 + 8 * MAX_PAIRS) * slot);
  pairs.room = MAX_PAIRS;
  return pairs;
}

/** The pairs that the last `crossingsAfter` found, and those of the last `crossingsBefore`. */
export function pairsAfter(): Pairs {
  return pairsAt(0);
}

export function pairsBefore(): Pairs {
  return pairsAt(1);
}

/** Exchanges the edit's values with the surface's, so that a second call undoes the first. */
export function swapEdit(edit: Edit): void {
  const tree = guardedTree();
  const old = vectorAt(tree.positions, edit.vertex);
  setVector(tree.positions, edit.vertex, edit.place);
  edit.place = old;
  for (let index = 0; index < edit.count; index++) {
    const corners = tree.indices + 12 * edit.triangle(index);
    const oldCorners = v128.load(corners);
    setVector(corners, 0, v128.load(edit.entry(index)));
    setVector(edit.entry(index), 0, oldCorners);
  }
}

/** Whether no more pairs would cross than do now. */
export function allows(edit: Edit): bool {
  const after = crossingsAfter(edit);
  return after === 0 || after <= crossingsBefore(edit);
}

export function crossingsAfter(edit: Edit): i32 {
  swapEdit(edit);
  const count = crossingsOf(edit, pairsAfter());
  swapEdit(edit);
  return count;
}

export function crossingsBefore(edit: Edit): i32 {
  return crossingsOf(edit, pairsBefore());
}

/** The crossing pairs that have one of the edit's triangles in them, as the surface now is. */
function crossingsOf(edit: Edit, found: Pairs): i32 {
  const tree = guardedTree();
  found.count = 0;
  visit++;
  startSearch();
  for (let index = 0; index < edit.count; index++) {
    const triangle = edit.triangle(index);
    setInt(visits, triangle, visit);
    if (intAt(tree.indices, 3 * triangle) !== NONE) addOwn(tree, triangle);
  }
  addNear(tree, 0, found);
  testCandidates(tree, found);
  return found.count;
}

function addNear(tree: Tree, index: i32, found: Pairs): void {
  const node = tree.node(index);
  const link = linkOf(node);
  if (countOf(node) === 0) {
    if (isNearOwn(tree.node(link))) addNear(tree, link, found);
    if (isNearOwn(tree.node(link + 1))) addNear(tree, link + 1, found);
    return;
  }
  guardWork += countOf(node);
  for (let place = link; place < link + countOf(node); place++) {
    for (let other = intAt(tree.order, place); other !== NONE; other = intAt(nextInLeaf, other))
      if (intAt(visits, other) !== visit && intAt(tree.indices, 3 * other) !== NONE) addCandidate(tree, other, found);
  }
}

/** Makes the edit, which then holds what it replaced. Its first triangle must not be a new one. */
export function commitGuarded(edit: Edit): void {
  const tree = guardedTree();
  const host = edit.triangle(0);
  swapEdit(edit);
  for (let index = 0; index < edit.count; index++) {
    const triangle = edit.triangle(index);
    if (intAt(tree.indices, 3 * triangle) === NONE) continue;
    if (intAt(tree.leaves, triangle) === NONE) {
      setInt(tree.leaves, triangle, intAt(tree.leaves, host));
      setInt(nextInLeaf, triangle, intAt(nextInLeaf, host));
      setInt(nextInLeaf, host, triangle);
    }
    const low = tree.low(triangle);
    const high = tree.high(triangle);
    for (let at = intAt(tree.leaves, triangle); ; at = intAt(tree.parents, at)) {
      const node = tree.node(at);
      setBox(node, lows(lowOf(node), low), highs(highOf(node), high));
      if (at === 0) break;
    }
  }
}

/** Of the corners of what a refused edit would cross: the nearest to `point` that is farther than `beyond`, squared. */
export function nearestObstacle(edit: Edit, point: v128, beyond: f32): i32 {
  const tree = guardedTree();
  const pairs = pairsAfter();
  let nearest = NONE;
  let least: f32 = Infinity;
  for (let pair = 0; pair < pairs.kept; pair++) {
    const other = pairs.at(pair, 1);
    for (let corner = edit.hasTriangle(other) ? 3 : 0; corner < 3; corner++) {
      const distance = squared(sub(tree.corner(other, corner), point));
      if (distance <= beyond || distance >= least) continue;
      least = distance;
      nearest = intAt(tree.indices, 3 * other + corner);
    }
  }
  return nearest;
}
