// The local edits that keep a mesh's topology, seams and flat faces. Each maker fills an edit, and returns whether it could.

import { add, mul, splat, sub } from '../../../parallel/lanes.as';
import { dot, length } from '../../../parallel/vectors.as.ts';
import { MAX_PLANES, PLANE_BITS } from '../holds';
import { intAt, NONE, SCRATCH_NEIGHBOURS, scratch, setInt } from './arrays.as';
import { commitGuarded, Edit } from './guard.as';
import {
  addToDent,
  commonPlanes,
  gatherPlanes,
  held,
  intoPlanes,
  isDented,
  isOutside,
  joinsFace,
  planesOf,
  startDent,
} from './holds.as';
import {
  after,
  cornerOf,
  firstAt,
  heads,
  isGone,
  isOnSeam,
  locksBorders,
  maxEdge,
  minHeight,
  nexts,
  nextVertex,
  normalOf,
  positionOf,
  previousVertex,
  pushCorner,
  triangleOf,
  vertexAt,
  wedgeAt,
  wedges,
} from './mesh.as';
import { normalize, normalOn, squared, zero } from './vector.as';

/** The triangles that are left; the numbers of triangles and vertices that have been used; and how many triangles there is room for. */
export let triangleCount = 0;
export let usedTriangles = 0;
export let usedVertices = 0;
export let triangleRoom = 0;

/** Edits round a vertex with more triangles than this would cost too much to try. */
const MAX_FAN = 64;

/** Room for a vertex's neighbours. The first two slots are this file's own. */
export function neighboursAt(slot: i32): usize {
  return scratch + SCRATCH_NEIGHBOURS + 8 * MAX_FAN * slot;
}

function hasTooLargeFan(vertex: i32): bool {
  let count = 0;
  for (let corner = firstAt(vertex); corner !== NONE && count <= MAX_FAN; corner = after(corner)) count++;
  return count > MAX_FAN;
}

function isListed(list: usize, count: i32, value: i32): bool {
  for (let index = 0; index < count; index++) if (intAt(list, index) === value) return true;
  return false;
}

/** Returns their count. A vertex with too large a fan is given none. */
export function listNeighbours(vertex: i32, list: usize): i32 {
  let count = 0;
  for (let corner = hasTooLargeFan(vertex) ? NONE : firstAt(vertex); corner !== NONE; corner = after(corner)) {
    if (!isListed(list, count, nextVertex(corner))) setInt(list, count++, nextVertex(corner));
    if (!isListed(list, count, previousVertex(corner))) setInt(list, count++, previousVertex(corner));
  }
  return count;
}

/** Of the edge that `countTrianglesOn` was last given: the corners at its first end in the last two triangles. */
let oneCorner = 0;
let otherCorner = 0;

function isBeside(corner: i32, vertex: i32): bool {
  return nextVertex(corner) === vertex || previousVertex(corner) === vertex;
}

function countTrianglesOn(a: i32, b: i32): i32 {
  let count = 0;
  for (let corner = firstAt(a); corner !== NONE; corner = after(corner)) {
    if (!isBeside(corner, b)) continue;
    otherCorner = oneCorner;
    oneCorner = corner;
    count++;
  }
  return count;
}

/** Off every border and every edge that more than two triangles share. */
export function isInterior(vertex: i32): bool {
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
    if (countTrianglesOn(vertex, nextVertex(corner)) !== 2 || countTrianglesOn(vertex, previousVertex(corner)) !== 2)
      return false;
  return true;
}

export function normalAt(vertex: i32): v128 {
  let sum = zero();
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
    sum = add(sum, normalOf(triangleOf(corner)));
  return normalize(sum);
}

function heldTo(planes: i32, place: v128): v128 {
  if (planes === 0) return place;
  gatherPlanes(planes, 0, place, zero());
  return isOutside ? add(place, intoPlanes(zero())) : place;
}

/** Gives `triangle` the vertices of `source`, with `fresh` in place of `old`. */
function pushReplaced(edit: Edit, triangle: i32, source: i32, old: i32, fresh: i32): void {
  const a = vertexAt(3 * source);
  const b = vertexAt(3 * source + 1);
  const c = vertexAt(3 * source + 2);
  edit.push(triangle, a === old ? fresh : a, b === old ? fresh : b, c === old ? fresh : c);
}

export function makeMove(edit: Edit, vertex: i32, place: v128): bool {
  if (hasTooLargeFan(vertex) || (locksBorders && !isInterior(vertex))) return false;
  edit.start(vertex, heldTo(planesOf(vertex), place));
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner))
    pushReplaced(edit, triangleOf(corner), triangleOf(corner), NONE, NONE);
  return edit.count > 0;
}

/** The ends of the edge that the last flip made. */
export let flippedFrom = 0;
export let flippedTo = 0;

/** Puts the other diagonal in place of the edge from `a` to `b`. */
export function makeFlip(edit: Edit, a: i32, b: i32): bool {
  if (countTrianglesOn(a, b) !== 2) return false;
  const one = triangleOf(oneCorner);
  const other = triangleOf(otherCorner);
  const c = nextVertex(oneCorner) ^ previousVertex(oneCorner) ^ b;
  const d = nextVertex(otherCorner) ^ previousVertex(otherCorner) ^ b;
  if (c === d || countTrianglesOn(c, d) > 0 || isOnSeam(a) || isOnSeam(b) || isOnSeam(c) || isOnSeam(d)) return false;
  const planes = commonPlanes(planesOf(a), planesOf(b));
  if (commonPlanes(planes, planesOf(c)) !== commonPlanes(planes, planesOf(d))) return false;
  edit.start(a, positionOf(a));
  pushReplaced(edit, one, one, b, d);
  pushReplaced(edit, other, other, a, c);
  flippedFrom = c;
  flippedTo = d;
  return true;
}

/** Puts a new vertex into the edge from `a` to `b`. That vertex has the planes of the split that was made last. */
export function makeSplit(edit: Edit, a: i32, b: i32, place: v128): bool {
  const count = countTrianglesOn(a, b);
  if (usedTriangles + count > triangleRoom || wedges !== 0 || count === 0 || count > 2 || (count === 1 && locksBorders))
    return false;
  const planes = commonPlanes(planesOf(a), planesOf(b));
  if (held !== 0) setInt(held, usedVertices, planes);
  edit.start(usedVertices, heldTo(planes, place));
  for (let index = 0; index < 2 * count; index++) {
    const old = triangleOf(index % count === 0 ? oneCorner : otherCorner);
    if (index < count) pushReplaced(edit, old, old, a, usedVertices);
    else pushReplaced(edit, usedTriangles + index - count, old, b, usedVertices);
  }
  return true;
}

/** Merges `gone` into `kept`, which with `toMiddle` moves to the middle of their edge. */
export function makeCollapse(edit: Edit, kept: i32, gone: i32, toMiddle: bool): bool {
  const goneCount = listNeighbours(gone, neighboursAt(0));
  const keptCount = listNeighbours(kept, neighboursAt(1));
  let shared = 0;
  for (let index = 0; index < goneCount; index++)
    shared += i32(isListed(neighboursAt(1), keptCount, intAt(neighboursAt(0), index)));
  if (
    goneCount + keptCount > MAX_FAN ||
    goneCount + keptCount <= 6 ||
    shared !== 2 ||
    commonPlanes(planesOf(gone), planesOf(kept)) !== planesOf(gone) ||
    isOnSeam(kept) ||
    isOnSeam(gone) ||
    !isInterior(gone) ||
    (toMiddle && !isInterior(kept))
  )
    return false;
  edit.start(kept, toMiddle ? heldTo(planesOf(kept), middleOf(kept, gone)) : positionOf(kept));
  for (let corner = firstAt(gone); corner !== NONE; corner = after(corner)) {
    if (isBeside(corner, kept)) edit.push(triangleOf(corner), NONE, NONE, NONE);
    else pushReplaced(edit, triangleOf(corner), triangleOf(corner), gone, kept);
  }
  for (let corner = toMiddle ? firstAt(kept) : NONE; corner !== NONE; corner = after(corner))
    if (!isBeside(corner, gone)) pushReplaced(edit, triangleOf(corner), triangleOf(corner), NONE, NONE);
  return true;
}

export function edgeOf(from: i32, to: i32): v128 {
  return sub(positionOf(to), positionOf(from));
}

export function middleOf(a: i32, b: i32): v128 {
  return mul(add(positionOf(a), positionOf(b)), splat(0.5));
}

function cornerAfter(edit: Edit, index: i32, corner: i32): v128 {
  const vertex = edit.corner(index, corner);
  return vertex === edit.vertex ? edit.place : positionOf(vertex);
}

/** Of one of the edit's triangles that is not gone, as the edit would leave it. */
export function normalAfter(edit: Edit, index: i32): v128 {
  return normalOn(cornerAfter(edit, index, 0), cornerAfter(edit, index, 1), cornerAfter(edit, index, 2));
}

function longestSquared(a: v128, b: v128, c: v128): f32 {
  return max(squared(sub(a, b)), max(squared(sub(b, c)), squared(sub(c, a))));
}

/** Whether the edit turns no triangle by more than `minCosine`, makes none a sliver or too long, and dents no face. */
export function keepsShape(edit: Edit, minCosine: f32): bool {
  for (let index = 0; index < edit.count; index++) {
    if (edit.corner(index, 0) === NONE) continue;
    // A new triangle is half of an old one, in the same order.
    const old = edit.triangle(isGone(edit.triangle(index)) ? index - edit.count / 2 : index);
    const oldNormal = normalOf(old);
    const oldLongest = longestSquared(cornerOf(old, 0), cornerOf(old, 1), cornerOf(old, 2));
    const normal = normalAfter(edit, index);
    const longest = longestSquared(
      cornerAfter(edit, index, 0),
      cornerAfter(edit, index, 1),
      cornerAfter(edit, index, 2),
    );
    const size = length(normal);
    if (
      !(size > min(minHeight, length(oldNormal) / oldLongest) * longest) ||
      longest > max(maxEdge * maxEdge, oldLongest)
    )
      return false;
    if (
      minCosine > -1 &&
      dot(oldNormal, normal) < minCosine * size * length(oldNormal) &&
      !joinsFace(
        planesOf(edit.corner(index, 0)),
        planesOf(edit.corner(index, 1)),
        planesOf(edit.corner(index, 2)),
        normal,
      )
    )
      return false;
  }
  return !dentsFace(edit);
}

function dentsFace(edit: Edit): bool {
  for (let rest = planesOf(edit.vertex); rest > 0; rest >>= PLANE_BITS) {
    startDent(rest & MAX_PLANES);
    for (let index = 0; index < edit.count; index++) {
      const at = 3 * edit.triangle(index);
      if (vertexAt(at) !== NONE)
        addToDent(
          false,
          planesOf(vertexAt(at)),
          planesOf(vertexAt(at + 1)),
          planesOf(vertexAt(at + 2)),
          normalOf(edit.triangle(index)),
        );
      if (edit.corner(index, 0) !== NONE)
        addToDent(
          true,
          planesOf(edit.corner(index, 0)),
          planesOf(edit.corner(index, 1)),
          planesOf(edit.corner(index, 2)),
          normalAfter(edit, index),
        );
    }
    if (isDented()) return true;
  }
  return false;
}

/** Makes the edit. Committing it again undoes it. */
export function commit(edit: Edit): void {
  // Only a vertex that is on no seam is given a corner that it did not have, so any of its corners has its wedge.
  for (let at = 0; wedges !== 0 && at < 3 * edit.count; at++) {
    const corner = 3 * edit.triangle(at / 3) + (at % 3);
    const fresh = edit.corner(at / 3, at % 3);
    if (fresh !== NONE && fresh !== vertexAt(corner)) setInt(wedges, corner, wedgeAt(firstAt(fresh)));
  }
  for (let index = 0; index < edit.count; index++) {
    const triangle = edit.triangle(index);
    triangleCount += i32(isGone(triangle)) - i32(edit.corner(index, 0) === NONE);
    usedTriangles = max(usedTriangles, triangle + 1);
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const fresh = edit.corner(index, corner - 3 * triangle);
      if (fresh === vertexAt(corner)) continue;
      if (vertexAt(corner) !== NONE) unlink(vertexAt(corner), corner);
      if (fresh !== NONE) pushCorner(fresh, corner);
    }
  }
  usedVertices = max(usedVertices, edit.vertex + 1);
  commitGuarded(edit);
}

function unlink(vertex: i32, corner: i32): void {
  let link = heads + 4 * vertex;
  while (intAt(link, 0) !== corner) link = nexts + 4 * intAt(link, 0);
  setInt(link, 0, after(corner));
}
