import type { PlaneFit } from '../../spatial/plane-fit.ts';

/** Fewer points than this may lie on a plane by chance. */
export const LEAST_FLAT_POINTS = 10;
const LINE = 4;

/** The count, the sums and the sums of products of some points' coordinates. Those of two sets add up. */
export class Moments {
  count = 0.5;
  x = 0.5;
  y = 0.5;
  z = 0.5;
  xx = 0.5;
  xy = 0.5;
  xz = 0.5;
  yy = 0.5;
  yz = 0.5;
  zz = 0.5;

  clear(): this {
    this.count = 0;
    this.x = this.y = this.z = this.xx = this.xy = this.xz = this.yy = this.yz = this.zz = 0;
    return this;
  }

  /** Adds the x, y, z triples from `first` up to `end`. */
  addRun(points: Float32Array, first: number, end: number): this {
    let { x, y, z, xx, xy, xz, yy, yz, zz } = this;
    for (let at = 3 * first; at < 3 * end; at += 3) {
      const px = points[at];
      const py = points[at + 1];
      const pz = points[at + 2];
      x += px;
      y += py;
      z += pz;
      xx += px * px;
      xy += px * py;
      xz += px * pz;
      yy += py * py;
      yz += py * pz;
      zz += pz * pz;
    }
    this.count += end - first;
    this.x = x;
    this.y = y;
    this.z = z;
    this.xx = xx;
    this.xy = xy;
    this.xz = xz;
    this.yy = yy;
    this.yz = yz;
    this.zz = zz;
    return this;
  }

  addPoint(x: number, y: number, z: number, weight: number): void {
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

  add(other: Moments, weight = 1): this {
    this.count += weight * other.count;
    this.x += weight * other.x;
    this.y += weight * other.y;
    this.z += weight * other.z;
    this.xx += weight * other.xx;
    this.xy += weight * other.xy;
    this.xz += weight * other.xz;
    this.yy += weight * other.yy;
    this.yz += weight * other.yz;
    this.zz += weight * other.zz;
    return this;
  }

  /** The covariance of the points' places along two directions. */
  covariance(ax: number, ay: number, az: number, bx: number, by: number, bz: number): number {
    const products =
      ax * (this.xx * bx + this.xy * by + this.xz * bz) +
      ay * (this.xy * bx + this.yy * by + this.yz * bz) +
      az * (this.xz * bx + this.yz * by + this.zz * bz);
    const sums = (ax * this.x + ay * this.y + az * this.z) * (bx * this.x + by * this.y + bz * this.z);
    return (products - sums / this.count) / this.count;
  }
}

/** The least-squares plane of some points, and how they are spread about it. */
export class Plane {
  nx = 0.5;
  ny = 0.5;
  nz = 0.5;
  /** The points' mean. */
  x = 0.5;
  y = 0.5;
  z = 0.5;
  count = 0.5;
  /** The standard deviations along the normal, and along the plane's narrower and wider axes. */
  residual = 0.5;
  narrow = 0.5;
  wide = 0.5;

  /** Points on a line get some plane through the line. */
  fit(moments: Moments, solver: PlaneFit): this {
    const { count } = moments;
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
    if (solver.fitCovariance(xx, xy, xz, yy, yz, zz)) this.face(solver.normal[0], solver.normal[1], solver.normal[2]);
    else if (xx > zz || yy > zz) this.face(xx > yy ? -xz : 0, xx > yy ? 0 : -yz, Math.max(xx, yy));
    else this.face(zz > 0 ? zz : 1, 0, -xz);
    const { variances } = solver;
    this.x = x;
    this.y = y;
    this.z = z;
    this.count = count;
    // The plane itself takes three degrees of freedom.
    this.residual = Math.sqrt((Math.max(0, variances[0]) * count) / Math.max(1, count - 3));
    this.narrow = Math.sqrt(Math.max(0, variances[1]));
    this.wide = Math.sqrt(Math.max(0, variances[2]));
    return this;
  }

  /** Sets the normal from a vector of any length. */
  face(x: number, y: number, z: number): void {
    const each = 1 / Math.sqrt(x * x + y * y + z * z);
    this.nx = x * each;
    this.ny = y * each;
    this.nz = z * each;
  }

  /** The root of the area that each point has, if they fill a rectangle. */
  get spacing(): number {
    return Math.sqrt((12 * this.narrow * this.wide) / this.count);
  }

  /** The same, or the step from one point to the next if they lie along a line. */
  get spacingOrStep(): number {
    return Math.max(this.spacing, (3.5 * this.wide) / this.count);
  }

  /** Whether the points are so much longer than they are broad that they fix no plane. */
  get isLine(): boolean {
    return this.wide >= LINE * this.narrow;
  }

  /** Whether enough points lie on the plane, with a residual under `thinness` times their narrower spread. */
  isSheet(thinness: number): boolean {
    return this.count >= LEAST_FLAT_POINTS && this.residual < thinness * this.narrow && !this.isLine;
  }

  copy(other: Plane): void {
    this.moveTo(other);
    this.nx = other.nx;
    this.ny = other.ny;
    this.nz = other.nz;
    this.count = other.count;
    this.residual = other.residual;
    this.narrow = other.narrow;
    this.wide = other.wide;
  }

  moveTo({ x, y, z }: Plane): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  heightOf(x: number, y: number, z: number): number {
    return this.nx * (x - this.x) + this.ny * (y - this.y) + this.nz * (z - this.z);
  }

  /** Signed, as the normals have no orientation. */
  cosineTo(other: Plane): number {
    return this.nx * other.nx + this.ny * other.ny + this.nz * other.nz;
  }

  squaredDistanceTo(x: number, y: number, z: number): number {
    return (x - this.x) * (x - this.x) + (y - this.y) * (y - this.y) + (z - this.z) * (z - this.z);
  }
}

/** Objects that are used again for each chunk, since making millions of them would keep the collector busy. */
export class Recycled<Item> {
  count = 0;
  readonly items: Item[] = [];

  constructor(private readonly make: () => Item) {}

  /** The next item, as its last user left it. */
  take(): Item {
    if (this.count === this.items.length) this.items.push(this.make());
    return this.items[this.count++];
  }
}
