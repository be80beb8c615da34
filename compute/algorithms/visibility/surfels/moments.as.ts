import { greater } from '../../../parallel/lanes.as.ts';
import { principalAxes } from '../../spatial/least-axis.ts';
import { lanesAt, Point, squared } from './points.as.ts';

/** Fewer points than this may lie on a plane by chance. */
export const LEAST_FLAT_POINTS = 10;
const LINE = 4;

/** The count, the sums and the sums of products of some points' coordinates. Those of two sets add up. */
export class Moments {
  count: f64 = 0;
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;
  xx: f64 = 0;
  xy: f64 = 0;
  xz: f64 = 0;
  yy: f64 = 0;
  yz: f64 = 0;
  zz: f64 = 0;

  clear(): Moments {
    this.count = 0;
    this.x = this.y = this.z = this.xx = this.xy = this.xz = this.yy = this.yz = this.zz = 0;
    return this;
  }

  /** Becomes those of the points from `first` up to `end`. */
  ofRun(points: usize, first: i32, end: i32): Moments {
    let sums = f64x2.splat(0);
    let heights = sums;
    let squares = sums;
    let byHeight = sums;
    let others = sums;
    for (let point = first; point < end; point++) {
      const lanes = lanesAt(points, point);
      const xy = f64x2.promote_low_f32x4(lanes);
      const zz = f64x2.promote_low_f32x4(f32x4.shuffle(lanes, lanes, 2, 2, 2, 2));
      sums = f64x2.add(sums, xy);
      heights = f64x2.add(heights, zz);
      squares = f64x2.add(squares, f64x2.mul(xy, xy));
      byHeight = f64x2.add(byHeight, f64x2.mul(xy, zz));
      others = f64x2.add(others, f64x2.mul(f64x2.shuffle(xy, zz, 0, 2), f64x2.shuffle(xy, zz, 1, 3)));
    }
    this.count = end - first;
    this.x = f64x2.extract_lane(sums, 0);
    this.y = f64x2.extract_lane(sums, 1);
    this.z = f64x2.extract_lane(heights, 0);
    this.xx = f64x2.extract_lane(squares, 0);
    this.yy = f64x2.extract_lane(squares, 1);
    this.xz = f64x2.extract_lane(byHeight, 0);
    this.yz = f64x2.extract_lane(byHeight, 1);
    this.xy = f64x2.extract_lane(others, 0);
    this.zz = f64x2.extract_lane(others, 1);
    return this;
  }

  addPoint(x: f64, y: f64, z: f64, weight: f64): void {
    this.count += weight;
    this.x += weight * x;
    this.y += weight * y;
    this.z += weight * z;
    this.xx += weight * x * x;
    this.xy += weight * x * y;
    this.xz += weight * x * z;
    this.yy += weight * y * y;
    this.yz += weight * y * z;
    this.zz += weight * z * z;
  }

  add(other: Moments, weight: f64 = 1): Moments {
    for (let at: usize = 0; at < offsetof<Moments>(); at += 16) {
      const more = f64x2.mul(f64x2.splat(weight), v128.load(changetype<usize>(other) + at));
      v128.store(changetype<usize>(this) + at, f64x2.add(v128.load(changetype<usize>(this) + at), more));
    }
    return this;
  }

  copy(other: Moments): Moments {
    for (let at: usize = 0; at < offsetof<Moments>(); at += 16)
      v128.store(changetype<usize>(this) + at, v128.load(changetype<usize>(other) + at));
    return this;
  }

  /** The covariance of the points' places along two directions. */
  covariance(ax: f64, ay: f64, az: f64, bx: f64, by: f64, bz: f64): f64 {
    const products =
      ax * (this.xx * bx + this.xy * by + this.xz * bz) +
      ay * (this.xy * bx + this.yy * by + this.yz * bz) +
      az * (this.xz * bx + this.yz * by + this.zz * bz);
    const sums = (ax * this.x + ay * this.y + az * this.z) * (bx * this.x + by * this.y + bz * this.z);
    return (products - sums / this.count) / this.count;
  }

  varianceAlong(plane: Plane): f64 {
    return this.covariance(plane.nx, plane.ny, plane.nz, plane.nx, plane.ny, plane.nz);
  }
}

/** What `principalAxes` finds. */
const NORMAL = new Float64Array(3);
const VARIANCES = new Float64Array(3);

/** The least-squares plane of some points, and how they are spread about it. */
export class Plane {
  nx: f64 = 0;
  ny: f64 = 0;
  nz: f64 = 0;
  /** The points' mean. */
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;
  count: f64 = 0;
  /** The standard deviations along the normal, and along the plane's narrower and wider axes. */
  residual: f64 = 0;
  narrow: f64 = 0;
  wide: f64 = 0;
  /** The root of the area that each point has, if they fill a rectangle. */
  spacing: f64 = 0;

  /** Points on a line get some plane through the line. */
  fit(moments: Moments): Plane {
    const count = moments.count;
    const each = 1 / count;
    const x = moments.x * each;
    const y = moments.y * each;
    const z = moments.z * each;
    const xx = moments.xx * each - x * x;
    const xy = moments.xy * each - x * y;
    const xz = moments.xz * each - x * z;
    const yy = moments.yy * each - y * y;
    const yz = moments.yz * each - y * z;
    const zz = moments.zz * each - z * z;
    if (principalAxes(xx, xy, xz, yy, yz, zz, NORMAL, VARIANCES)) {
      this.nx = NORMAL[0];
      this.ny = NORMAL[1];
      this.nz = NORMAL[2];
    } else if (xx > zz || yy > zz) this.face(xx > yy ? -xz : 0, xx > yy ? 0 : -yz, greater(xx, yy));
    else this.face(zz > 0 ? zz : 1, 0, -xz);
    this.x = x;
    this.y = y;
    this.z = z;
    this.count = count;
    // The plane itself takes three degrees of freedom.
    this.residual = Math.sqrt((greater(0, VARIANCES[0]) * count) / greater(1, count - 3));
    this.narrow = Math.sqrt(greater(0, VARIANCES[1]));
    this.wide = Math.sqrt(greater(0, VARIANCES[2]));
    this.spacing = Math.sqrt(12 * this.narrow * this.wide * each);
    return this;
  }

  /** Sets the normal from a vector of any length. */
  face(x: f64, y: f64, z: f64): void {
    const each = 1 / Math.sqrt(x * x + y * y + z * z);
    this.nx = x * each;
    this.ny = y * each;
    this.nz = z * each;
  }

  /** The spacing, or the step from one point to the next if they lie along a line. */
  get spacingOrStep(): f64 {
    return greater(this.spacing, (3.5 * this.wide) / this.count);
  }

  /** Whether the points are so much longer than they are broad that they fix no plane. */
  get isLine(): bool {
    return this.wide >= LINE * this.narrow;
  }

  /** Whether enough points lie on the plane, with a residual under `thinness` times their narrower spread. */
  isSheet(thinness: f64): bool {
    return this.count >= LEAST_FLAT_POINTS && this.residual < thinness * this.narrow && !this.isLine;
  }

  copy(other: Plane): void {
    for (let at: usize = 0; at < offsetof<Plane>(); at += 8)
      store<f64>(changetype<usize>(this) + at, load<f64>(changetype<usize>(other) + at));
  }

  moveTo(other: Plane): void {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
  }

  heightOf(x: f64, y: f64, z: f64): f64 {
    return this.nx * (x - this.x) + this.ny * (y - this.y) + this.nz * (z - this.z);
  }

  heightOfPoint(point: Point): f64 {
    return this.heightOf(point.x, point.y, point.z);
  }

  heightOfMean(other: Plane): f64 {
    return this.heightOf(other.x, other.y, other.z);
  }

  /** Signed, as the normals have no orientation. */
  cosineTo(other: Plane): f64 {
    return this.nx * other.nx + this.ny * other.ny + this.nz * other.nz;
  }

  squaredDistanceTo(x: f64, y: f64, z: f64): f64 {
    return squared(x - this.x) + squared(y - this.y) + squared(z - this.z);
  }
}
