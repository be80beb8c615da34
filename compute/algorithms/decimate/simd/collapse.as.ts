// Whether an edge may collapse, and the collapse itself, as in collapse.wgsl.

import { add, div, dot3, highs, lows, mul, splat, sub } from '../../../parallel/lanes.as';
import { dot, withW, wOf, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { MAX_PLANES, PLANE_BITS } from '../holds';
import { mapped, NONE, SCRATCH_FANS, scratch, setInt } from './arrays.as';
import {
  costCollapse,
  isKept,
  mergedDiagonal,
  mergedErrorAt,
  mergedLinear,
  mergedMixed,
  mergedPlanes,
  mergedStep,
  NO_COST,
} from './cost.as';
import { allows, commitGuarded, editAt, guarded, guardedTree, nearestObstacle } from './guard.as';
import { addToDent, held, intoPlanes, isDented, joinsFace, planesOf, startDent } from './holds.as';
import {
  after,
  firstAt,
  heads,
  indices,
  maxEdge,
  minHeight,
  nextCorner,
  nextVertex,
  positionOf,
  positions,
  previousCorner,
  previousVertex,
  pushCorner,
  triangleOf,
  vertexAt,
  wedgeAt,
  wedges,
} from './mesh.as';
import {
  BLOCKED_KEY,
  channelCount,
  DEAD_KEY,
  FIXED,
  fieldOf,
  INTERIOR,
  maxDeviation,
  quadricOf,
  STALE_KEY,
  shifted,
  stateOf,
  usesVolume,
} from './state.as';
import {
  addScaled,
  crosses,
  isSame,
  normalize,
  normalOn,
  setVector,
  squared,
  vectorAt,
  xsOf,
  ysOf,
  zero,
  zsOf,
} from './vector.as';

// Explained at `Restraint` and `TUNING` in collapser.ts.
export let minTurnCosine: f32 = 0;
export let minFacing: f32 = 0;
export let facingRelief: f32 = 0;
export let reliefSpread: f32 = 0;

/** The numbers that a batch's vertices and triangles have in the guarded mesh. */
export let wholeVertices: usize = 0;
export let wholeTriangles: usize = 0;

/** An end that would have to move with more triangles than this stays where it is. */
const MAX_FAN = 500;
const MAX_EDGE_TRIANGLES = 4;
/** A collapse that would cross may go where its error is this many times as large. */
const DETOUR_ERROR: f32 = 2;
const NEAREST_OBSTACLES = 3;
/** As a floor: below any cost, but enough to mark a vertex as once refused. */
export const LOWEST_FLOOR: u32 = 1;

export const ALLOWED = 0;
export const REFUSED = 1;
/** It would change what another patch may be reading, so it waits for the next cut. */
export const LOCKED = 2;

/** A triangle round one end: its corner there, and its other two vertices. */
class Blade {
  corner: i32;
  b: i32;
  c: i32;
}

// Of the collapse that was last examined. Each end has a fan of the triangles that stay; those on the edge go.
let place = zero();
let facing = zero();
let goneCount = 0;
let keptCount = 0;
let edgeCount = 0;
/** For each triangle on the edge, the last found first: its third vertex, and its wedges at both ends. */
let apexes = zero();
let keptWedges = zero();
let goneWedges = zero();

function bladeAt(fan: usize, index: i32): Blade {
  return changetype<Blade>(fan + (index << 4));
}

function edgeFan(): usize {
  return scratch + SCRATCH_FANS;
}

function goneFan(): usize {
  return edgeFan() + 16 * 8;
}

function keptFan(): usize {
  return goneFan() + 16 * (MAX_FAN + 4);
}

function setBlade(fan: usize, index: i32, corner: i32, b: i32, c: i32): void {
  const blade = bladeAt(fan, index);
  blade.corner = corner;
  blade.b = b;
  blade.c = c;
}

function pushed(lanes: v128, value: i32): v128 {
  return i32x4.replace_lane(v128.shuffle<i32>(lanes, lanes, 0, 0, 1, 2), 0, value);
}

function lanesWith(lanes: v128, value: i32): i32 {
  return i32x4.bitmask(i32x4.eq(lanes, i32x4.splat(value)));
}

/** Checks the vertex's cheapest collapse. If it is refused, the vertex's floor is raised past it. */
export function examine(vertex: i32, isCut: bool): i32 {
  const state = stateOf(vertex);
  const partner = state.partner;
  if (isCut && stateOf(partner).patch !== state.patch) return LOCKED;
  const kept = select(vertex, partner, isKept(vertex, partner));
  const gone = vertex + partner - kept;
  const verdict = inspectFans(kept, gone, isCut);
  if (verdict === LOCKED) return LOCKED;
  if (verdict === ALLOWED && costCollapse(kept, gone) < NO_COST) {
    const own = quadricOf(kept).facing;
    const other = quadricOf(gone);
    place = add(positionOf(kept), mergedStep);
    facing = addScaled(own, sub(other.facing, own), wOf(other.diagonal) / (wOf(mergedDiagonal) + 1e-20));
    if (
      keepsShapes(kept, gone) &&
      (mergedPlanes === 0 || !dentsFace(kept, gone)) &&
      (guarded === 0 || findsRoom(kept, gone))
    )
      return ALLOWED;
  }
  // The margin is a ten-thousandth of the cost.
  state.floor = state.key + 1024;
  state.key = STALE_KEY;
  return REFUSED;
}

/** Fills the fans, and checks that the collapse keeps the topology and the seams. */
function inspectFans(kept: i32, gone: i32, isCut: bool): i32 {
  const patch = i32(stateOf(gone).patch);
  const fan = goneFan();
  let strangers = 0;
  let count = 0;
  let onEdge = 0;
  let tips = i32x4.splat(NONE);
  keptWedges = goneWedges = tips;
  for (let corner = firstAt(gone); corner !== NONE; corner = after(corner)) {
    const b = nextVertex(corner);
    const c = previousVertex(corner);
    if (b === NONE) continue;
    strangers |= (stateOf(b).patch ^ patch) | (stateOf(c).patch ^ patch);
    // Whether it is on the edge cannot be predicted, so it is written to both fans and kept in one.
    const isOnEdge = i32(b === kept) | i32(c === kept);
    setBlade(fan, count, corner, b, c);
    setBlade(edgeFan(), onEdge, corner, b, c);
    count += 1 - isOnEdge;
    onEdge += isOnEdge;
    if (count > MAX_FAN || onEdge > MAX_EDGE_TRIANGLES) return REFUSED;
  }
  if (isCut && strangers !== 0) return LOCKED;
  for (let index = 0; index < onEdge; index++) {
    const blade = bladeAt(edgeFan(), index);
    tips = pushed(tips, blade.b ^ blade.c ^ kept);
    if (wedges === 0) continue;
    keptWedges = pushed(
      keptWedges,
      wedgeAt(blade.b === kept ? nextCorner(blade.corner) : previousCorner(blade.corner)),
    );
    goneWedges = pushed(goneWedges, wedgeAt(blade.corner));
  }
  apexes = tips;
  goneCount = count;
  edgeCount = onEdge;
  const isSeam = onEdge === 2 && differ(keptWedges) && differ(goneWedges);
  if (onEdge === 0 || (stateOf(gone).kind !== INTERIOR && onEdge === 2 && !isSeam)) return REFUSED;

  // Bits for the sides of the edge that keep a triangle, for the ends with one that joins two apexes, and for the low
  // bits of the gone end's other neighbours.
  let sides = 0;
  let spanning = 0;
  let neighbours: u64 = 0;
  for (let index = 0; index < count; index++) {
    const blade = bladeAt(fan, index);
    const isApexB = i32(lanesWith(tips, blade.b) !== 0);
    const isApexC = i32(lanesWith(tips, blade.c) !== 0);
    const side = wedges === 0 ? 1 : lanesWith(goneWedges, wedgeAt(blade.corner));
    // A wedge of the gone end that is not on the edge would have no wedge to become.
    if (side === 0) return REFUSED;
    sides |= side;
    spanning |= isApexB & isApexC;
    neighbours |= (u64(1 - isApexB) << blade.b) | (u64(1 - isApexC) << blade.c);
  }
  const isMoved = i32(stateOf(kept).kind !== FIXED);
  count = 0;
  for (let corner = firstAt(kept); corner !== NONE; corner = after(corner)) {
    const b = nextVertex(corner);
    const c = previousVertex(corner);
    if (b === NONE) continue;
    strangers |= (stateOf(b).patch ^ patch) | (stateOf(c).patch ^ patch);
    const stays = i32(b !== gone) & i32(c !== gone);
    sides |= stays * (wedges === 0 ? 1 : lanesWith(keptWedges, wedgeAt(corner)));
    if (spanning !== 0 && lanesWith(tips, b) !== 0 && lanesWith(tips, c) !== 0) spanning = 2;
    // The link condition: the ends share no neighbour but the apexes.
    if (((neighbours >> b) | (neighbours >> c)) & 1 && (isOtherNeighbour(b) || isOtherNeighbour(c))) return REFUSED;
    setBlade(keptFan(), count, corner, b, c);
    count += stays & isMoved;
    if (count > MAX_FAN) return REFUSED;
  }
  keptCount = count;
  if (isCut && strangers !== 0) return LOCKED;
  // No part and no chart may vanish, and a tetrahedron may not fold flat.
  const folds = onEdge === 2 && differ(tips) && spanning === 2;
  return (isSeam ? sides === 3 : sides !== 0) && !folds ? ALLOWED : REFUSED;
}

function differ(lanes: v128): bool {
  return i32x4.extract_lane(lanes, 0) !== i32x4.extract_lane(lanes, 1);
}

/** Whether it is a neighbour of the gone end, and no apex. */
function isOtherNeighbour(vertex: i32): bool {
  let isFound = 0;
  for (let index = 0; index < goneCount; index++)
    isFound |= i32(bladeAt(goneFan(), index).b === vertex) | i32(bladeAt(goneFan(), index).c === vertex);
  return isFound !== 0 && lanesWith(apexes, vertex) === 0;
}

function keepsShapes(kept: i32, gone: i32): bool {
  return keepsShape(gone, goneFan(), goneCount) && keepsShape(kept, keptFan(), keptCount);
}

function fromPlace(vertex: i32): v128 {
  return sub(v128.load(positions + 12 * vertex), place);
}

/** No triangle that stays may turn over or away from the surface, become a sliver or grow too long. Four are tested at once. */
function keepsShape(vertex: i32, fan: usize, count: i32): bool {
  if (isSame(positionOf(vertex), place)) return true;
  const back = fromPlace(vertex);
  const spread = f32(1) - squared(facing);
  const excess = xOf(highs(zero(), splat(spread - reliefSpread)));
  const leastFacing = minFacing * (f32(1) - spread) - facingRelief * excess * excess;
  for (let first = 0; first < count; first += 4) {
    const t0 = bladeAt(fan, first);
    const t1 = bladeAt(fan, min(first + 1, count - 1));
    const t2 = bladeAt(fan, min(first + 2, count - 1));
    const t3 = bladeAt(fan, min(first + 3, count - 1));
    const b0 = fromPlace(t0.b);
    const b1 = fromPlace(t1.b);
    const b2 = fromPlace(t2.b);
    const b3 = fromPlace(t3.b);
    const ux = xsOf(b0, b1, b2, b3);
    const uy = ysOf(b0, b1, b2, b3);
    const uz = zsOf(b0, b1, b2, b3);
    const c0 = fromPlace(t0.c);
    const c1 = fromPlace(t1.c);
    const c2 = fromPlace(t2.c);
    const c3 = fromPlace(t3.c);
    const vx = xsOf(c0, c1, c2, c3);
    const vy = ysOf(c0, c1, c2, c3);
    const vz = zsOf(c0, c1, c2, c3);
    const longestNew = highs(dot3(ux, uy, uz, ux, uy, uz), dot3(vx, vy, vz, vx, vy, vz));
    const ex = sub(vx, ux);
    const ey = sub(vy, uy);
    const ez = sub(vz, uz);
    const longest = highs(longestNew, dot3(ex, ey, ez, ex, ey, ez));
    const nx = crosses(uy, ez, uz, ey);
    const ny = crosses(uz, ex, ux, ez);
    const nz = crosses(ux, ey, uy, ex);
    const wx = sub(ux, splat(xOf(back)));
    const wy = sub(uy, splat(yOf(back)));
    const wz = sub(uz, splat(zOf(back)));
    const ox = crosses(wy, ez, wz, ey);
    const oy = crosses(wz, ex, wx, ez);
    const oz = crosses(wx, ey, wy, ex);
    const size = f32x4.sqrt(dot3(nx, ny, nz, nx, ny, nz));
    const oldSize = f32x4.sqrt(dot3(ox, oy, oz, ox, oy, oz));
    const isSliver = f32x4.lt(size, lows(mul(splat(minHeight), longest), mul(splat(0.99), oldSize)));
    if (v128.any_true(v128.or(isSliver, f32x4.gt(longestNew, splat(maxEdge * maxEdge))))) return false;

    const hadArea = f32x4.gt(oldSize, mul(splat(1e-6), longest));
    const isTurned = f32x4.le(dot3(nx, ny, nz, ox, oy, oz), mul(splat(minTurnCosine), mul(size, oldSize)));
    const fx = splat(xOf(facing));
    const fy = splat(yOf(facing));
    const fz = splat(zOf(facing));
    const oldFacing = v128.and(hadArea, sub(div(dot3(ox, oy, oz, fx, fy, fz), oldSize), splat(0.01)));
    const facesAway = f32x4.lt(dot3(nx, ny, nz, fx, fy, fz), mul(lows(splat(leastFacing), oldFacing), size));
    const fallen = i32x4.bitmask(v128.or(v128.and(hadArea, isTurned), facesAway));
    if (fallen !== 0 && (mergedPlanes === 0 || !joinFaces(fan, first, count, fallen))) return false;
  }
  return true;
}

function joinFaces(fan: usize, first: i32, count: i32, lanes: i32): bool {
  for (let rest = lanes; rest !== 0; rest &= rest - 1) {
    const blade = bladeAt(fan, min(first + ctz(rest), count - 1));
    const normal = normalOn(place, positionOf(blade.b), positionOf(blade.c));
    if (!joinsFace(mergedPlanes, planesOf(blade.b), planesOf(blade.c), normal)) return false;
  }
  return true;
}

function addFanToDent(vertex: i32, fan: usize, count: i32, stays: bool): void {
  for (let index = 0; index < count; index++) {
    const blade = bladeAt(fan, index);
    const b = positionOf(blade.b);
    const c = positionOf(blade.c);
    addToDent(false, planesOf(vertex), planesOf(blade.b), planesOf(blade.c), normalOn(positionOf(vertex), b, c));
    if (stays) addToDent(true, mergedPlanes, planesOf(blade.b), planesOf(blade.c), normalOn(place, b, c));
  }
}

function dentsFace(kept: i32, gone: i32): bool {
  for (let rest = mergedPlanes; rest > 0; rest >>= PLANE_BITS) {
    startDent(rest & MAX_PLANES);
    addFanToDent(gone, edgeFan(), edgeCount, false);
    addFanToDent(gone, goneFan(), goneCount, true);
    addFanToDent(kept, keptFan(), keptCount, true);
    if (isDented()) return true;
  }
  return false;
}

function addFanToEdit(fan: usize, count: i32, vertex: i32): void {
  for (let index = 0; index < count; index++) {
    const blade = bladeAt(fan, index);
    const triangle = mapped(wholeTriangles, triangleOf(blade.corner));
    if (vertex === NONE) editAt(0).push(triangle, NONE, NONE, NONE);
    else editAt(0).push(triangle, vertex, mapped(wholeVertices, blade.b), mapped(wholeVertices, blade.c));
  }
}

/**
 * Whether the collapse makes no crossing, at its own place or at a detour, which then becomes its place. The two skins of
 * a thin wall stay apart if their vertices face each other, so the detours are opposite the nearest corners of what was
 * crossed, and at the edge's ends.
 */
function findsRoom(kept: i32, gone: i32): bool {
  const edit = editAt(0);
  edit.start(mapped(wholeVertices, kept), place);
  addFanToEdit(edgeFan(), edgeCount, NONE);
  addFanToEdit(goneFan(), goneCount, edit.vertex);
  addFanToEdit(keptFan(), keptCount, edit.vertex);
  if (allows(edit)) return true;
  if (stateOf(kept).kind !== INTERIOR) return false;

  // Each detour is a step from the kept end, with its error in w.
  const detours = keptFan() + 16 * (MAX_FAN + 4);
  const from = positionOf(kept);
  const normal = normalize(facing);
  let count = 0;
  for (let beyond: f32 = -1; count < NEAREST_OBSTACLES; count++) {
    const obstacle = nearestObstacle(edit, place, beyond);
    if (obstacle === NONE) break;
    const offset = sub(vectorAt(guardedTree().positions, obstacle), place);
    beyond = squared(offset);
    setDetour(detours, count, add(mergedStep, addScaled(offset, normal, -dot(offset, normal))));
  }
  setDetour(detours, count++, zero());
  setDetour(detours, count++, sub(positionOf(gone), from));
  const limit = min(DETOUR_ERROR * mergedErrorAt(mergedStep), maxDeviation * maxDeviation * wOf(mergedDiagonal));
  for (; count > 0; count--) {
    let best = detours;
    for (let at = detours; at < detours + 16 * count; at += 16) if (load<f32>(at, 12) < load<f32>(best, 12)) best = at;
    if (!(load<f32>(best, 12) <= limit)) break;
    edit.place = place = add(from, withW(v128.load(best), 0));
    if (keepsShapes(kept, gone) && allows(edit)) return true;
    v128.store(best, v128.load(detours + 16 * (count - 1)));
  }
  return false;
}

function setDetour(detours: usize, index: i32, free: v128): void {
  const step = mergedPlanes === 0 ? free : intoPlanes(free);
  v128.store(detours + 16 * index, withW(step, mergedErrorAt(step)));
}

/** Makes the collapse that was last examined and allowed, and returns the triangles removed. */
export function collapse(vertex: i32): i32 {
  const partner = stateOf(vertex).partner;
  const kept = select(vertex, partner, isKept(vertex, partner));
  const gone = vertex + partner - kept;
  if (guarded !== 0) commitGuarded(editAt(0));
  if (held !== 0) setInt(held, kept, mergedPlanes);
  if (channelCount > 0) mergeFields(kept, gone);
  const q = quadricOf(kept);
  q.diagonal = mergedDiagonal;
  q.mixed = mergedMixed;
  q.linear = shifted(mergedDiagonal, mergedMixed, mergedLinear, sub(place, positionOf(kept)));
  q.facing = facing;
  setVector(positions, kept, place);
  relink(kept, gone);
  return edgeCount;
}

function mergeFields(kept: i32, gone: i32): void {
  const keptWeight = load<f32>(fieldOf(kept, 0));
  const goneWeight = load<f32>(fieldOf(gone, 0));
  // A vertex on a seam has no one fit, and takes on none.
  if (keptWeight === 0) return;
  for (let index = 1; index <= channelCount; index++) {
    const own = fieldAtPlace(kept, index);
    v128.store(
      fieldOf(kept, index),
      addScaled(own, sub(fieldAtPlace(gone, index), own), goneWeight / (keptWeight + goneWeight)),
    );
  }
  store<f32>(fieldOf(kept, 0), keptWeight + goneWeight);
}

function fieldAtPlace(vertex: i32, index: i32): v128 {
  const field = v128.load(fieldOf(vertex, index));
  return withW(field, wOf(field) - dot(field, fromPlace(vertex)));
}

function relink(kept: i32, gone: i32): void {
  for (let index = 0; index < edgeCount; index++) {
    const blade = bladeAt(edgeFan(), index);
    setVector(indices, triangleOf(blade.corner), i32x4.splat(NONE));
    touch(blade.b ^ blade.c ^ kept, kept, gone);
  }
  if (stateOf(kept).kind !== FIXED) {
    setInt(heads, kept, NONE);
    linkFan(keptFan(), keptCount, kept, gone);
  } else {
    for (let corner = firstAt(kept); corner !== NONE; corner = after(corner)) {
      if (vertexAt(corner) === NONE) continue;
      touch(nextVertex(corner), kept, gone);
      touch(previousVertex(corner), kept, gone);
    }
  }
  for (let index = 0; wedges !== 0 && index < goneCount; index++) {
    const corner = bladeAt(goneFan(), index).corner;
    let sides = keptWedges;
    for (let lane = ctz(lanesWith(goneWedges, wedgeAt(corner))); lane > 0; lane--)
      sides = v128.shuffle<i32>(sides, sides, 1, 2, 3, 0);
    setInt(wedges, corner, i32x4.extract_lane(sides, 0));
  }
  linkFan(goneFan(), goneCount, kept, gone);
  setInt(heads, gone, NONE);
  stateOf(gone).key = DEAD_KEY;
  stateOf(kept).key = STALE_KEY;
  stateOf(kept).floor = min(stateOf(kept).floor, LOWEST_FLOOR);
}

function linkFan(fan: usize, count: i32, kept: i32, gone: i32): void {
  for (let index = 0; index < count; index++) {
    const blade = bladeAt(fan, index);
    setInt(indices, blade.corner, kept);
    pushCorner(kept, blade.corner);
    touch(blade.b, kept, gone);
    touch(blade.c, kept, gone);
  }
}

/** A quadric collapse only makes its edges dearer, so a neighbour that wanted another edge still does. */
// @inline
function touch(vertex: i32, kept: i32, gone: i32): void {
  const state = stateOf(vertex);
  const isDoubtful = i32(state.floor !== 0);
  const wasRefused = isDoubtful | i32(state.key === BLOCKED_KEY);
  const isStale = i32(state.partner === kept) | i32(state.partner === gone) | wasRefused | i32(usesVolume);
  state.key = select(STALE_KEY, state.key, isStale);
  state.floor = isDoubtful;
}
