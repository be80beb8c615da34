// `land` of grid.wgsl: where points fall among a view's cells.
import { div, highs, mad, mul, splat, sub, where } from '../../../parallel/lanes.as.ts';
import { ARRAY, axisOfFour, isWithin, whole } from '../blocks.as.ts';
import { Lens } from '../lens.as.ts';
import { cells, lens, positions, scratch } from '../workspace.as.ts';
import { currentGrid, Grid } from './grid.as.ts';

// The arrays between the stages.
/** Three: each point's offset from the eye, without its noise. */
export const OFFSETS: usize = 0;
/** Two: its column and its row, with their fractions. */
export const PLACES: usize = 3 * ARRAY;
export const DEPTHS: usize = 5 * ARRAY;
export const PER_DEPTHS: usize = 6 * ARRAY;
/** Whether it is in the view; and in the end, whether it is seen. */
export const ANSWERS: usize = 7 * ARRAY;
/** Four: the inverse depths of the cells around it, times its depth. */
export const DRAWN: usize = 8 * ARRAY;
/** Before that they hold where those cells are, whether it is sure to be in the photo, and its ray. */
const BYTES: usize = DRAWN;
const ARE_INNER: usize = DRAWN + ARRAY;
const RAYS: usize = DRAWN + 2 * ARRAY;
const PIXELS: usize = 12 * ARRAY;
export const FIRST_FREE: usize = 14 * ARRAY;

/** From `OFFSETS`, for the points from `first`. */
export function land(first: i32, count: i32): void {
  if (place(scratch + 4 * count)) keepInPhoto(first, count);
  gather(scratch + 4 * count);
}

/** Returns whether any point is near the photo's border. */
function place(end: usize): bool {
  const view = currentGrid();
  const lastColumn = splat(f32(view.columns - 1));
  const firstRow = splat(view.firstRow);
  const endRow = splat(view.endRow);
  const inner = view.inner;
  let at = scratch;
  do {
    const x = v128.load(at, OFFSETS);
    const y = v128.load(at, OFFSETS + ARRAY);
    const z = v128.load(at, OFFSETS + 2 * ARRAY);
    const depth = view.toDepth.dots(x, y, z);
    const perDepth = div(splat(1), depth);
    const column = mul(view.toColumn.dots(x, y, z), perDepth);
    v128.store(at, mul(view.toRow.dots(x, y, z), perDepth), PLACES + ARRAY);
    v128.store(at, column, PLACES);
    v128.store(at, depth, DEPTHS);
    v128.store(at, perDepth, PER_DEPTHS);
    at += 16;
  } while (at < end);

  const left = splat(inner.x);
  const top = splat(inner.y);
  const right = splat(inner.z);
  const bottom = splat(inner.spare);
  const topRow = splat(view.topRow);
  const columns = i32x4.splat(view.columns);
  let areOuter = splat(0);
  at = scratch;
  do {
    const column = v128.load(at, PLACES);
    const row = v128.load(at, PLACES + ARRAY);
    const isOnGrid = v128.and(isWithin(column, splat(0), lastColumn), isWithin(row, firstRow, endRow));
    const isInside = v128.and(isOnGrid, f32x4.gt(v128.load(at, DEPTHS), splat(0)));
    const isInner = v128.and(isWithin(column, left, right), isWithin(row, top, bottom));
    areOuter = v128.or(areOuter, v128.andnot(isInside, isInner));
    v128.store(at, isInside, ANSWERS);
    v128.store(at, isInner, ARE_INNER);
    v128.store(at, v128.and(isInside, bytesTo(f32x4.floor(column), sub(f32x4.floor(row), topRow), columns)), BYTES);
    at += 16;
  } while (at < end);
  return v128.any_true(areOuter);
}

/** From the first cell to those in some columns and rows, of a grid that is `width` wide. */
export function bytesTo(columns: v128, rows: v128, width: v128): v128 {
  return i32x4.shl(i32x4.add(i32x4.mul(whole(rows), width), whole(columns)), 2);
}

/** One axis of four points' offsets from the eye, as they were measured. */
export function fromEye(view: Grid, points: usize, axis: i32): v128 {
  return sub(inline.always(axisOfFour(points, axis)), splat(load<f32>(changetype<usize>(view.eye) + 4 * axis)));
}

/** It is the measured point that must be in the photo. */
function keepInPhoto(first: i32, count: i32): void {
  const view = currentGrid();
  const optics = changetype<Lens>(lens);
  const end = scratch + 4 * count;
  for (let at = scratch, points = positions + 12 * first; at < end; at += 16, points += 48) {
    const x = inline.always(fromEye(view, points, 0));
    const y = inline.always(fromEye(view, points, 1));
    const z = inline.always(fromEye(view, points, 2));
    const depth = view.forward.dots(x, y, z);
    const perDepth = v128.or(div(splat(1), depth), f32x4.le(depth, splat(0)));
    v128.store(at, mul(view.right.dots(x, y, z), perDepth), RAYS);
    v128.store(at, mul(view.down.dots(x, y, z), perDepth), RAYS + ARRAY);
  }
  if (optics.isFisheye) optics.bend(scratch + RAYS, count);
  for (let at = scratch; at < end; at += 16) {
    v128.store(at, mad(splat(optics.fx), v128.load(at, RAYS), splat(optics.cx)), PIXELS);
    v128.store(at, mad(splat(optics.fy), v128.load(at, RAYS + ARRAY), splat(optics.cy)), PIXELS + ARRAY);
  }
  if (optics.isDistorted) optics.shift(scratch + RAYS, scratch + PIXELS, count);
  for (let at = scratch; at < end; at += 16) {
    const isAcross = isWithin(v128.load(at, PIXELS), splat(0), splat(optics.width));
    let isOwn = v128.and(isAcross, isWithin(v128.load(at, PIXELS + ARRAY), splat(0), splat(optics.height)));
    if (view.face !== 0) isOwn = v128.and(isOwn, i32x4.eq(facesOf(view, at), i32x4.splat(view.face)));
    v128.store(at, v128.and(v128.load(at, ANSWERS), v128.or(isOwn, v128.load(at, ARE_INNER))), ANSWERS);
  }
}

function facesOf(view: Grid, at: usize): v128 {
  const x = v128.load(at, OFFSETS);
  const y = v128.load(at, OFFSETS + ARRAY);
  const z = v128.load(at, OFFSETS + 2 * ARRAY);
  const rayX = div(view.right.dots(x, y, z), view.forward.dots(x, y, z));
  const rayY = div(view.down.dots(x, y, z), view.forward.dots(x, y, z));
  const across = i32x4.add(i32x4.splat(3), f32x4.gt(rayX, splat(0)));
  const down = i32x4.add(i32x4.splat(5), f32x4.gt(rayY, splat(0)));
  const isFront = f32x4.le(highs(f32x4.abs(rayX), f32x4.abs(rayY)), splat(1));
  return where(isFront, i32x4.splat(1), where(f32x4.ge(f32x4.abs(rayX), f32x4.abs(rayY)), across, down));
}

function gather(end: usize): void {
  const above = cells;
  const below = above + 4 * currentGrid().columns;
  let at = scratch;
  do {
    const a = load<u32>(at, BYTES);
    const b = load<u32>(at, BYTES + 4);
    const c = load<u32>(at, BYTES + 8);
    const d = load<u32>(at, BYTES + 12);
    const aboveSome = v128.load64_lane(above + b, v128.load64_zero(above + a), 1);
    const aboveOthers = v128.load64_lane(above + d, v128.load64_zero(above + c), 1);
    const belowSome = v128.load64_lane(below + b, v128.load64_zero(below + a), 1);
    const belowOthers = v128.load64_lane(below + d, v128.load64_zero(below + c), 1);
    const depth = v128.load(at, DEPTHS);
    v128.store(at, mul(depth, f32x4.shuffle(aboveSome, aboveOthers, 0, 2, 4, 6)), DRAWN);
    v128.store(at, mul(depth, f32x4.shuffle(aboveSome, aboveOthers, 1, 3, 5, 7)), DRAWN + ARRAY);
    v128.store(at, mul(depth, f32x4.shuffle(belowSome, belowOthers, 0, 2, 4, 6)), DRAWN + 2 * ARRAY);
    v128.store(at, mul(depth, f32x4.shuffle(belowSome, belowOthers, 1, 3, 5, 7)), DRAWN + 3 * ARRAY);
    at += 16;
  } while (at < end);
}
