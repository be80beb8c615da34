import { dot3, joinHigh, joinLow, splat, sub, zipHigh, zipLow } from '../../../parallel/lanes.as.ts';

/** Without this a point's place would be a subnormal float in its lane, which some processors are slow with. */
const TAG_BASE = 0x4b000000;

/** One of a run of points in memory. */
@unmanaged
export class Point {
  x: f32;
  y: f32;
  z: f32;
  private tag: i32;

  /** In the input. */
  get place(): i32 {
    return this.tag - TAG_BASE;
  }
}

export const POINT_BYTES: usize = 16;

export function pointAt(points: usize, index: i32): Point {
  return changetype<Point>(points + POINT_BYTES * index);
}

export function lanesAt(points: usize, index: i32): v128 {
  return v128.load(points + POINT_BYTES * index);
}

/** A point of an array of x, y, z triples. */
export function lanesOfPoint(triples: usize, place: i32): v128 {
  return i32x4.replace_lane(v128.load(triples + 12 * place), 3, TAG_BASE + place);
}

export function storeAt(points: usize, index: i32, lanes: v128): void {
  v128.store(points + POINT_BYTES * index, lanes);
}

export function swapPoints(points: usize, a: i32, b: i32): void {
  const first = lanesAt(points, a);
  storeAt(points, a, lanesAt(points, b));
  storeAt(points, b, first);
}

/** A few hundred points about a place among them, with an array for each axis, so that four are worked on at once. */
export class LocalPoints {
  count: i32 = 0;
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;
  readonly xs: StaticArray<f32>;
  readonly ys: StaticArray<f32>;
  readonly zs: StaticArray<f32>;

  constructor(room: i32) {
    this.xs = new StaticArray<f32>(room + 8);
    this.ys = new StaticArray<f32>(room + 8);
    this.zs = new StaticArray<f32>(room + 8);
  }

  /** Takes a run of points, about the float32 nearest to a place. */
  take(points: usize, first: i32, end: i32, x: f64, y: f64, z: f64): void {
    const origin = f32x4(f32(x), f32(y), f32(z), 0);
    this.x = f32(x);
    this.y = f32(y);
    this.z = f32(z);
    for (let point = first; point < end; point += 4) {
      const a = sub(lanesAt(points, point), origin);
      const b = sub(lanesAt(points, point + 1), origin);
      const c = sub(lanesAt(points, point + 2), origin);
      const d = sub(lanesAt(points, point + 3), origin);
      storeFour(this.xs, point - first, joinLow(zipLow(a, b), zipLow(c, d)));
      storeFour(this.ys, point - first, joinHigh(zipLow(a, b), zipLow(c, d)));
      storeFour(this.zs, point - first, joinLow(zipHigh(a, b), zipHigh(c, d)));
    }
    this.endAt(end - first);
  }

  /** The lanes past the end hold NaN, which fails every test. */
  endAt(count: i32): void {
    this.count = count;
    storeFour(this.xs, count, splat(NaN));
  }

  /** The places of four points along a direction. */
  along(at: i32, x: v128, y: v128, z: v128): v128 {
    return dot3(fourOf(this.xs, at), fourOf(this.ys, at), fourOf(this.zs, at), x, y, z);
  }
}

export function fourOf<Value>(values: StaticArray<Value>, at: i32): v128 {
  return v128.load(changetype<usize>(values) + 4 * at);
}

export function storeFour<Value>(values: StaticArray<Value>, at: i32, lanes: v128): void {
  v128.store(changetype<usize>(values) + 4 * at, lanes);
}

export function squared(x: f64): f64 {
  return x * x;
}
