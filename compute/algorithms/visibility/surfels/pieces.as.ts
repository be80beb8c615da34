import { greater, lesser } from '../../../parallel/lanes.as.ts';
import { Moments, Plane } from './moments.as.ts';
import { SURFEL_SIDES } from './sizes.ts';

const SURE_POINTS = 400;
const EXACT = 0.1;

/** A rough piece's plane is only their trend. Each of the strays is a surfel of its own, which hides one pixel. */
export enum Kind {
  Flat,
  Rough,
  Blob,
  Strays,
}

/** The points of a cell that will make one surfel. */
export class SurfelPiece {
  /** A run of the cells' points. */
  first: i32 = 0;
  end: i32 = 0;
  /** The plane that they lie on, which may have been fitted elsewhere. A blob's gives its axes. */
  plane: Plane = new Plane();
  moments: Moments = new Moments();
  kind: Kind = Kind.Flat;
  /** How finely, and how exactly, its surface is sampled. */
  spacing: f64 = 0;
  noise: f64 = 0;
  /** The points' mean, moved on to the plane. */
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;
  /** About half the side of the square that they fill. */
  half: f64 = 0;
  /** The plane's two axes, u and v. */
  readonly frame: StaticArray<f64> = new StaticArray<f64>(6);
  /** How far the points reach towards each side. */
  readonly supports: StaticArray<f32> = new StaticArray<f32>(SURFEL_SIDES);

  get isSheet(): bool {
    return this.kind === Kind.Flat || this.kind === Kind.Rough;
  }

  /** Whether its plane is exact or rests on many points, and so is more than a guess among scattered ones. */
  get isSure(): bool {
    return this.kind === Kind.Flat && (this.plane.count >= SURE_POINTS || this.noise < EXACT * this.spacing);
  }

  /** A direction's part along u, for an `axis` of 0, or along v, for 3. */
  along(axis: i32, x: f64, y: f64, z: f64): f64 {
    return this.frame[axis] * x + this.frame[axis + 1] * y + this.frame[axis + 2] * z;
  }

  heightOver(plane: Plane): f64 {
    return plane.heightOf(this.x, this.y, this.z);
  }

  set(kind: Kind, first: i32, moments: Moments, plane: Plane, spacing: f64, noise: f64): void {
    const each = 1 / moments.count;
    const x = moments.x * each;
    const y = moments.y * each;
    const z = moments.z * each;
    const height = plane.heightOf(x, y, z);
    this.kind = kind;
    this.first = first;
    this.end = first + i32(moments.count);
    this.moments = moments;
    this.plane = plane;
    this.spacing = spacing;
    this.noise = noise;
    this.x = x - height * plane.nx;
    this.y = y - height * plane.ny;
    this.z = z - height * plane.nz;
    const spread = (moments.xx + moments.yy + moments.zz) * each - (x * x + y * y + z * z);
    this.half = Math.sqrt(1.5 * greater(0, spread));
    if (kind !== Kind.Flat) return;
    const own = 1.4 * this.half * Math.sqrt(each);
    if (moments.count < 12 && own > 3.5 * spacing) this.kind = Kind.Strays;
    // A plane may have been borrowed from denser points.
    if (moments.count > 5) this.spacing = greater(spacing, lesser(own, 3 * spacing));
  }
}
