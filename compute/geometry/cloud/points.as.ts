// Work on a batch of points, whose x, y and z are three planes. A box is the least x, y, z and then the greatest.
import { copyBytes, TO_LOW_BITS } from './fields.as';

/** From one plane to the next: `PLANE_BYTES` in kernels.ts. */
const PLANE: usize = 8256;

/** NaN is passed over. */
export function boxOf(points: usize, count: usize, box: usize): void {
  for (const last = box + 16; box <= last; box += 8, points += PLANE) {
    const end = points + 8 * count;
    let least = f64x2.splat(Infinity);
    let greatest = f64x2.splat(-Infinity);
    let otherLeast = least;
    let otherGreatest = greatest;
    v128.store(end, f64x2.splat(NaN));
    v128.store(end, f64x2.splat(NaN), 16);
    for (let at = points; at < end; at += 32) {
      least = f64x2.pmin(least, v128.load(at));
      greatest = f64x2.pmax(greatest, v128.load(at));
      otherLeast = f64x2.pmin(otherLeast, v128.load(at, 16));
      otherGreatest = f64x2.pmax(otherGreatest, v128.load(at, 16));
    }
    least = f64x2.pmin(least, otherLeast);
    greatest = f64x2.pmax(greatest, otherGreatest);
    store<f64>(box, min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1)));
    store<f64>(box, max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1)), 24);
  }
}

/** A node of a split tree is two float64: its plane, then its axis as a uint32. */
function childOf(tree: usize, node: u32, point: usize): u32 {
  const at = tree + 16 * node;
  return 2 * node + u32(load<f64>(point + PLANE * load<u32>(at, 8)) >= load<f64>(at));
}

/** Gives each point the number of its region. `box` is that of the points. */
export function findRegions(points: usize, count: usize, box: usize, tree: usize, regions: u32, to: usize): void {
  // A scanner's points come beside each other, so a batch goes down the tree whole until a plane cuts it.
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

/** Adds an axis's bits to Morton codes: those that `table` has for the cell `(value - least) * cells`. */
export function addCodeBits(
  plane: usize,
  count: usize,
  least: f64,
  cells: f64,
  table: usize,
  lastCell: u32,
  codes: usize,
): void {
  const leasts = f64x2.splat(least);
  const perUnit = f64x2.splat(cells);
  const toLowBits = f64x2.splat(TO_LOW_BITS);
  for (const end = codes + 4 * count; codes < end; codes += 8, plane += 16) {
    const pair = f64x2.add(f64x2.floor(f64x2.mul(f64x2.sub(v128.load(plane), leasts), perUnit)), toLowBits);
    store<u32>(codes, load<u32>(codes) | load<u32>(table + 4 * (i32x4.extract_lane(pair, 0) & lastCell)));
    store<u32>(codes, load<u32>(codes, 4) | load<u32>(table + 4 * (i32x4.extract_lane(pair, 2) & lastCell)), 4);
  }
}
