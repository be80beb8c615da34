// Work on a batch of points, whose x, y and z are three planes. A box is the least x, y, z and then the greatest.
import { copyBytes, loadPair, TO_LOW_BITS, Type } from './fields.as';

/** From one plane to the next: `PLANE_BYTES` in kernels.ts. */
const PLANE: usize = 33_088;
const BLOCK_POINTS: usize = 1024;
const BOX_BYTES: usize = 48;

// A coordinate field is three float64 scales, three offsets, and then as uint32 three places in a record and a type.
const OFFSETS: usize = 24;
const PLACES: usize = 48;
const TYPE: usize = 60;

function storeSide(side: usize, least: v128, greatest: v128): void {
  store<f64>(side, min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1)));
  store<f64>(side, max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1)), 24);
}

function scaledPair<T>(field: usize, axis: usize, one: usize, other: usize): v128 {
  const pair = f64x2.mul(inline.always(loadPair<T>(one, other)), v128.load64_splat(field + 8 * axis));
  return f64x2.add(pair, v128.load64_splat(field + 8 * axis, OFFSETS));
}

function decodeEach<T>(field: usize, records: usize, step: usize, count: usize, points: usize, box: usize): void {
  const toY = load<u32>(field, PLACES + 4) - load<u32>(field, PLACES);
  const toZ = load<u32>(field, PLACES + 8) - load<u32>(field, PLACES);
  let leastX = f64x2.splat(Infinity);
  let leastY = leastX;
  let leastZ = leastX;
  let greatestX = f64x2.neg(leastX);
  let greatestY = greatestX;
  let greatestZ = greatestX;
  let one = records + load<u32>(field, PLACES);
  for (const last = one + step * (count - 1); one <= last; one += 2 * step, points += 16) {
    const other = min(one + step, last);
    const x = inline.always(scaledPair<T>(field, 0, one, other));
    const y = inline.always(scaledPair<T>(field, 1, one + toY, other + toY));
    const z = inline.always(scaledPair<T>(field, 2, one + toZ, other + toZ));
    v128.store(points, x);
    v128.store(points, y, PLANE);
    v128.store(points, z, 2 * PLANE);
    leastX = f64x2.pmin(leastX, x);
    leastY = f64x2.pmin(leastY, y);
    leastZ = f64x2.pmin(leastZ, z);
    greatestX = f64x2.pmax(greatestX, x);
    greatestY = f64x2.pmax(greatestY, y);
    greatestZ = f64x2.pmax(greatestZ, z);
  }
  storeSide(box, leastX, greatestX);
  storeSide(box + 8, leastY, greatestY);
  storeSide(box + 16, leastZ, greatestZ);
}

/**
 * Fills the planes from records, with an odd last point twice, and gives each block's box, which passes over NaN. The
 * box `all` is widened to them.
 */
export function decodePoints(
  field: usize,
  records: usize,
  step: usize,
  total: usize,
  points: usize,
  box: usize,
  all: usize,
): void {
  const type = load<Type>(field, TYPE);
  for (let done: usize = 0; done < total; done += BLOCK_POINTS, box += BOX_BYTES) {
    const from = records + done * step;
    const to = points + 8 * done;
    const count = min(BLOCK_POINTS, total - done);
    if (type === Type.Int32) decodeEach<i32>(field, from, step, count, to, box);
    else if (type === Type.Float64) decodeEach<f64>(field, from, step, count, to, box);
    else if (type === Type.Float32) decodeEach<f32>(field, from, step, count, to, box);
    else if (type === Type.Int8) decodeEach<i8>(field, from, step, count, to, box);
    else if (type === Type.Uint8) decodeEach<u8>(field, from, step, count, to, box);
    else if (type === Type.Int16) decodeEach<i16>(field, from, step, count, to, box);
    else if (type === Type.Uint16) decodeEach<u16>(field, from, step, count, to, box);
    else decodeEach<u32>(field, from, step, count, to, box);
    for (let side: usize = 0; side < 24; side += 8) {
      store<f64>(all + side, min(load<f64>(all + side), load<f64>(box + side)));
      store<f64>(all + side, max(load<f64>(all + side, 24), load<f64>(box + side, 24)), 24);
    }
  }
}

/** The first two lanes of each are two points' x, y and z. */
function storeTriples(to: usize, x: v128, y: v128, z: v128): void {
  const plan = i32x4.shuffle(x, y, 0, 4, 1, 5);
  v128.store64_lane(to, plan, 0);
  v128.store32_lane(to + 8, z, 0);
  v128.store64_lane(to + 12, plan, 1);
  v128.store32_lane(to + 20, z, 1);
}

/** Stores the points as float32 about an origin. */
export function storePositions(points: usize, count: usize, x: f64, y: f64, z: f64, to: usize): void {
  const originX = f64x2.splat(x);
  const originY = f64x2.splat(y);
  const originZ = f64x2.splat(z);
  for (const end = to + 12 * count; to < end; to += 24, points += 16) {
    const xs = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(points), originX));
    const ys = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(points, PLANE), originY));
    inline.always(storeTriples(to, xs, ys, f32x4.demote_f64x2_zero(f64x2.sub(v128.load(points, 2 * PLANE), originZ))));
  }
}

/**
 * Copies records that begin with float64 x, y, z, with int32 steps of a grid in their place. `grid` is three scales and
 * three offsets. Returns whether the steps give every coordinate back exactly.
 */
export function snapRecords(from: usize, stride: usize, count: usize, grid: usize, to: usize): bool {
  const scales = v128.load(grid);
  const offsets = v128.load(grid, OFFSETS);
  const scaleZ = v128.load64_splat(grid, 16);
  const offsetZ = v128.load64_splat(grid, OFFSETS + 16);
  const perUnit = f64x2.div(f64x2.splat(1), scales);
  const perUnitZ = f64x2.div(f64x2.splat(1), scaleZ);
  const toLowBits = f64x2.splat(TO_LOW_BITS);
  const end = from + count * stride;
  let isOff = f64x2.splat(0);
  do {
    const plan = v128.load(from);
    const height = v128.load64_splat(from, 16);
    const planSteps = f64x2.add(f64x2.mul(f64x2.sub(plan, offsets), perUnit), toLowBits);
    const heightSteps = f64x2.add(f64x2.mul(f64x2.sub(height, offsetZ), perUnitZ), toLowBits);
    const steps = i32x4.shuffle(planSteps, heightSteps, 0, 2, 4, 6);
    const planAgain = f64x2.add(f64x2.mul(f64x2.convert_low_i32x4_s(steps), scales), offsets);
    const heightAgain = f64x2.add(
      f64x2.mul(f64x2.convert_low_i32x4_s(i64x2.shuffle(steps, steps, 1, 1)), scaleZ),
      offsetZ,
    );
    isOff = v128.or(isOff, v128.or(f64x2.ne(plan, planAgain), f64x2.ne(height, heightAgain)));
    v128.store64_lane(to, steps, 0);
    v128.store32_lane(to + 8, steps, 2);
    inline.always(copyBytes(to + 12, from + 24, stride - 24));
    from += stride;
    to += stride - 12;
  } while (from < end);
  return !v128.any_true(isOff);
}

/** A node of a split tree is two float64: its plane, then its axis as a uint32. */
function childOf(tree: usize, node: u32, point: usize): u32 {
  const at = tree + 16 * node;
  return 2 * node + u32(load<f64>(point + PLANE * load<u32>(at, 8)) >= load<f64>(at));
}

function findBlockRegions(points: usize, count: usize, box: usize, tree: usize, regions: u32, to: usize): void {
  // A scanner's points come beside each other, so a block goes down the tree whole until a plane cuts it.
  let top: u32 = 1;
  let level: u32 = 1;
  for (; level < regions; level *= 2) {
    const plane = load<f64>(tree + 16 * top);
    const side = box + 8 * load<u32>(tree + 16 * top, 8);
    if (load<f64>(side) < plane && load<f64>(side, 24) >= plane) break;
    top = 2 * top + u32(load<f64>(side) >= plane);
  }
  // Four points go down together, so that no step waits for the one before it.
  for (const end = to + 4 * count; to < end; to += 16, points += 32) {
    let a = top;
    let b = top;
    let c = top;
    let d = top;
    for (let reached = level; reached < regions; reached *= 2) {
      a = inline.always(childOf(tree, a, points));
      b = inline.always(childOf(tree, b, points + 8));
      c = inline.always(childOf(tree, c, points + 16));
      d = inline.always(childOf(tree, d, points + 24));
    }
    store<u32>(to, a - regions);
    store<u32>(to, b - regions, 4);
    store<u32>(to, c - regions, 8);
    store<u32>(to, d - regions, 12);
  }
}

/** Gives each point the number of its region. */
export function findRegions(points: usize, count: usize, boxes: usize, tree: usize, regions: u32, to: usize): void {
  for (let done: usize = 0; done < count; done += BLOCK_POINTS, boxes += BOX_BYTES)
    findBlockRegions(points + 8 * done, min(BLOCK_POINTS, count - done), boxes, tree, regions, to + 4 * done);
}

function areNear(points: usize, limit: v128): v128 {
  const x = f64x2.abs(v128.load(points));
  const y = f64x2.abs(v128.load(points, PLANE));
  return f64x2.le(f64x2.add(f64x2.add(x, y), f64x2.abs(v128.load(points, 2 * PLANE))), limit);
}

/** Gives the region `none` to each point that has NaN, or lies farther than `limit` from zero. */
export function dropFar(points: usize, count: usize, limit: f64, none: u32, regions: usize): void {
  const limits = f64x2.splat(limit);
  for (const end = regions + 4 * count; regions < end; regions += 8, points += 16) {
    const near = i64x2.bitmask(inline.always(areNear(points, limits)));
    if (near === 3) continue;
    if (!(near & 1)) store<u32>(regions, none);
    if (!(near & 2)) store<u32>(regions, none, 4);
  }
}

function areBetween(values: v128, side: usize): v128 {
  return v128.and(f64x2.ge(values, v128.load64_splat(side)), f64x2.lt(values, v128.load64_splat(side, 24)));
}

/** Copies the records whose points are in a box and within `limit`, each followed by its index. Returns how many. */
export function pickInside(
  points: usize,
  count: u32,
  box: usize,
  limit: f64,
  records: usize,
  stride: usize,
  index: u32,
  to: usize,
): u32 {
  const limits = f64x2.splat(limit);
  let picked: u32 = 0;
  for (let first: u32 = 0; first < count; first += 32) {
    let inside: u32 = 0;
    for (let pair: u32 = 0; pair < 32; pair += 2, points += 16) {
      const x = inline.always(areBetween(v128.load(points), box));
      const y = inline.always(areBetween(v128.load(points, PLANE), box + 8));
      const z = inline.always(areBetween(v128.load(points, 2 * PLANE), box + 16));
      inside |= i64x2.bitmask(v128.and(v128.and(x, y), v128.and(z, inline.always(areNear(points, limits))))) << pair;
    }
    if (count - first < 32) inside &= (1 << (count - first)) - 1;
    picked += popcnt(inside);
    for (; inside; inside &= inside - 1, to += stride + 4) {
      const point = first + ctz(inside);
      inline.always(copyBytes(to, records + point * stride, stride));
      store<u32>(to + stride, index + point);
    }
  }
  return picked;
}

/** `axis` is the least value and the cells to a unit, then as uint32 the last cell and the table of each one's bits. */
function cellsOf(values: v128, axis: usize, toLowBits: v128): v128 {
  const cells = f64x2.mul(f64x2.sub(values, v128.load64_splat(axis)), v128.load64_splat(axis, 8));
  return v128.and(f64x2.add(f64x2.floor(cells), toLowBits), v128.load32_splat(axis, 16));
}

/** Gives each point its Morton code, from three axes of 24 bytes. */
export function findCodes(points: usize, count: usize, axes: usize, codes: usize): void {
  const toLowBits = f64x2.splat(TO_LOW_BITS);
  const bitsX = load<u32>(axes, 20);
  const bitsY = load<u32>(axes, 44);
  const bitsZ = load<u32>(axes, 68);
  for (const end = codes + 4 * count; codes < end; codes += 8, points += 16) {
    const x = i32x4.shl(inline.always(cellsOf(v128.load(points), axes, toLowBits)), 2);
    const y = i32x4.shl(inline.always(cellsOf(v128.load(points, PLANE), axes + 24, toLowBits)), 2);
    const z = i32x4.shl(inline.always(cellsOf(v128.load(points, 2 * PLANE), axes + 48, toLowBits)), 2);
    const plan = load<u32>(bitsX + i32x4.extract_lane(x, 0)) | load<u32>(bitsY + i32x4.extract_lane(y, 0));
    const otherPlan = load<u32>(bitsX + i32x4.extract_lane(x, 2)) | load<u32>(bitsY + i32x4.extract_lane(y, 2));
    store<u32>(codes, plan | load<u32>(bitsZ + i32x4.extract_lane(z, 0)));
    store<u32>(codes, otherPlan | load<u32>(bitsZ + i32x4.extract_lane(z, 2)), 4);
  }
}
