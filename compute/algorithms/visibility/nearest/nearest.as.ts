// nearest.wgsl, for a thread that has one view's z-buffer to itself.
import { add, div, dot3, mad, mul, splat, sub, where } from '../../../parallel/lanes.as.ts';
import { ARRAY, axisOfFour, isWithin, packBits, STAGED, whole } from '../blocks.as.ts';
import { Lens } from '../lens.as.ts';
import { cells, column, kept, keptEnd, lens, mask, positions, projection, scratch } from '../workspace.as.ts';

export { clear, settle } from '../workspace.as';

/** Multiplies (x, y, z, 1). */
@unmanaged
class Row {
  x: f32;
  y: f32;
  z: f32;
  w: f32;

  times(x: v128, y: v128, z: v128): v128 {
    return add(dot3(splat(this.x), splat(this.y), splat(this.z), x, y, z), splat(this.w));
  }
}

/** `Projection` of nearest.wgsl, after its four rows. */
@unmanaged
class Projection {
  rayX: f32;
  rayY: f32;
  anchorX: f32;
  anchorY: f32;
  width: f32;
  height: f32;
  linearDepth: f32;
  keyBase: u32;
}

// The arrays between the stages. A point that is in no pixel has a u of NaN.
const US: usize = 0;
const VS: usize = ARRAY;
const RAYS: usize = 2 * ARRAY;
const CELLS: usize = 4 * ARRAY;
const KEYS: usize = 5 * ARRAY;
const DRAWN: usize = 6 * ARRAY;

/** Drawing keeps each point's cell and index if there is room, so that testing need not read or project it again. */
let keptBytes: usize = 0;
let areAllKept = false;

function currentView(): Projection {
  return changetype<Projection>(projection + 4 * offsetof<Row>());
}

function rowAt(index: usize): Row {
  return changetype<Row>(projection + index * offsetof<Row>());
}

/** Finds each point's cell, which is 0 if it is outside the view. */
function findCells(first: i32, count: i32): void {
  findOffsets(positions + 12 * first, scratch + 4 * count);
  if (changetype<Lens>(lens).isDistorted) distort(count);
  const view = currentView();
  const anchorX = splat(view.anchorX);
  const anchorY = splat(view.anchorY);
  const width = splat(view.width);
  const height = splat(view.height);
  const tilesAcross = i32x4.splat((i32(view.width) + 31) >> 5);
  const end = scratch + 4 * count;
  let at = scratch;
  do {
    const u = add(f32x4.floor(v128.load(at, US)), anchorX);
    const v = add(f32x4.floor(v128.load(at, VS)), anchorY);
    const isInside = v128.and(isWithin(u, splat(0), width), isWithin(v, splat(0), height));
    v128.store(at, v128.and(isInside, inline.always(cellOf(whole(u), whole(v), tilesAcross))), CELLS);
    at += 16;
  } while (at < end);
}

/** From the anchor, without the lens. */
function findOffsets(points: usize, end: usize): void {
  const uRow = rowAt(0);
  const vRow = rowAt(1);
  const depthRow = rowAt(2);
  let at = scratch;
  do {
    const x = inline.always(axisOfFour(points, 0));
    const y = inline.always(axisOfFour(points, 1));
    const z = inline.always(axisOfFour(points, 2));
    const depth = depthRow.times(x, y, z);
    const perDepth = v128.or(div(splat(1), depth), f32x4.le(depth, splat(0)));
    const u = mul(uRow.times(x, y, z), perDepth);
    v128.store(at, mul(vRow.times(x, y, z), perDepth), VS);
    v128.store(at, u, US);
    points += 48;
    at += 16;
  } while (at < end);
}

function distort(count: i32): void {
  const view = currentView();
  const optics = changetype<Lens>(lens);
  const anchorX = splat(view.rayX);
  const anchorY = splat(view.rayY);
  const perX = splat(1 / optics.fx);
  const perY = splat(1 / optics.fy);
  const end = scratch + 4 * count;
  for (let at = scratch; at < end; at += 16) {
    v128.store(at, mad(v128.load(at, US), perX, anchorX), RAYS);
    v128.store(at, mad(v128.load(at, VS), perY, anchorY), RAYS + ARRAY);
  }
  if (optics.isFisheye) {
    optics.bend(scratch + RAYS, count);
    for (let at = scratch; at < end; at += 16) {
      v128.store(at, mul(sub(v128.load(at, RAYS), anchorX), splat(optics.fx)), US);
      v128.store(at, mul(sub(v128.load(at, RAYS + ARRAY), anchorY), splat(optics.fy)), VS);
    }
  }
  optics.shift(scratch + RAYS, scratch + US, count);
}

function findKeys(points: usize, end: usize): void {
  const depthRow = rowAt(2);
  const keyRow = rowAt(3);
  const keyBase = i32x4.splat(currentView().keyBase);
  const linearDepth = splat(currentView().linearDepth);
  let at = scratch;
  do {
    const x = inline.always(axisOfFour(points, 0));
    const y = inline.always(axisOfFour(points, 1));
    const z = inline.always(axisOfFour(points, 2));
    const depth = depthRow.times(x, y, z);
    const linear = i32x4.add(keyBase, i32x4.trunc_sat_f32x4_s(f32x4.floor(keyRow.times(x, y, z))));
    const wrapped = i32x4.shr_u(f32x4.gt(add(depth, depth), linearDepth), 1);
    const near = where(i32x4.shr_s(linear, 31), wrapped, linear);
    v128.store(at, where(f32x4.lt(depth, linearDepth), near, f32x4.neg(depth)), KEYS);
    points += 48;
    at += 16;
  } while (at < end);
}

/** As in nearest.wgsl, but after the spare cells that fill the first cache line. */
function cellOf(x: v128, y: v128, tilesAcross: v128): v128 {
  const tile = i32x4.add(i32x4.mul(i32x4.shr_u(y, 4), tilesAcross), i32x4.shr_u(x, 5));
  const line = v128.or(i32x4.shl(v128.and(y, i32x4.splat(14)), 5), i32x4.shl(v128.and(x, i32x4.splat(28)), 1));
  const within = v128.or(i32x4.shl(v128.and(y, i32x4.splat(1)), 2), v128.and(x, i32x4.splat(3)));
  return i32x4.add(v128.or(i32x4.shl(tile, 9), v128.or(line, within)), i32x4.splat(8));
}

/** Into `DRAWN`. Drawing does it too, since in so short a loop the cache misses overlap. */
function fetchIndices(toCells: usize, end: usize): void {
  const pixels = cells;
  let at = scratch;
  do {
    store<u32>(at, load<u32>(pixels + 8 * load<u32>(at + toCells)), DRAWN);
    at += 4;
  } while (at < end);
}

/** A cell holds the complements of a key and a source index, so the nearest point is the greatest, and zero is empty. */
export function draw(first: i32, count: i32): void {
  for (let start = first; start < first + count; start += STAGED) {
    const staged = min(STAGED, first + count - start);
    findCells(start, staged);
    findKeys(positions + 12 * start, scratch + 4 * staged);
    if (keptBytes + 8 * STAGED <= keptEnd - kept) {
      memory.copy(kept + keptBytes, scratch + CELLS, 4 * staged);
      memory.copy(kept + keptBytes + 4 * STAGED, column + 4 * start, 4 * staged);
    }
    keptBytes += usize(keptBytes <= keptEnd - kept) * 8 * STAGED;
    const toIndices = column + 4 * start - scratch;
    const pixels = cells;
    fetchIndices(CELLS, scratch + 4 * staged);
    for (let at = scratch, end = scratch + 4 * staged; at < end; at += 4) {
      const cell = pixels + 8 * load<u32>(at, CELLS);
      const own = ~((u64(load<u32>(at, KEYS)) << 32) | load<u32>(at + toIndices));
      const drawn = load<u64>(cell);
      store<u64>(cell, drawn ^ ((drawn ^ own) & -u64(own > drawn)));
    }
  }
}

/** Called between the drawing and the testing of a view. Returns whether testing needs the points loaded. */
export function beginTest(): bool {
  areAllKept = keptBytes <= keptEnd - kept;
  keptBytes = 0;
  // No point has the index whose complement this is.
  store<u64>(cells, 0);
  return !areAllKept;
}

/** The cells are empty already, since testing has each nearest point empty its own. */
export function beginDraw(_cellBytes: usize): void {
  keptBytes = 0;
}

export function test(first: i32, count: i32): void {
  for (let start = first; start < first + count; start += STAGED, keptBytes += 8 * STAGED) {
    const staged = min(STAGED, first + count - start);
    if (!areAllKept) findCells(start, staged);
    const toCells = areAllKept ? kept + keptBytes - scratch : CELLS;
    const toIndices = (areAllKept ? kept + keptBytes + 4 * STAGED : column + 4 * start) - scratch;
    const end = scratch + 4 * staged;
    fetchIndices(toCells, end);
    for (let at = scratch; at < end; at += 16)
      v128.store(at, i32x4.eq(v128.not(v128.load(at, DRAWN)), v128.load(at + toIndices)), KEYS);
    packBits(scratch + KEYS, staged, mask + start / 8);
    for (let at = scratch, pixels = cells; at < end; at += 4)
      store<u64>(pixels + 8 * (load<u32>(at + toCells) & load<u32>(at, KEYS)), 0);
  }
}
