import type { Cell } from './cells.ts';
import { Moments, Plane } from './moments.ts';
import { SURFEL_SIDES } from './surfel.ts';

const [SURE_POINTS, EXACT] = [400, 0.1];

/** The points of a cell that will make one surfel. */
export class SurfelPiece {
  /** A run of the cells' points. */
  first = 0;
  end = 0;
  /** The plane that they lie on, which may have been fitted elsewhere. A blob's gives its axes. */
  plane = new Plane();
  moments = new Moments();
  /** A rough piece's plane is only their trend. Each of the `strays` is a surfel of its own, which hides one pixel. */
  kind: 'flat' | 'rough' | 'blob' | 'strays' = 'flat';
  spacing = 0.5;
  noise = 0.5;
  /** The points' mean, moved on to the plane. */
  x = 0.5;
  y = 0.5;
  z = 0.5;
  /** About half the side of the square that they fill. */
  half = 0.5;
  /** The plane's two axes, u and v. */
  readonly frame = new Float64Array(6);
  /** How far the points reach towards each side. */
  readonly supports = new Float64Array(SURFEL_SIDES);

  get isSheet(): boolean {
    return this.kind === 'flat' || this.kind === 'rough';
  }

  /** Whether its plane is exact or rests on many points, and so is more than a guess among scattered ones. */
  get isSure(): boolean {
    return this.kind === 'flat' && (this.plane.count >= SURE_POINTS || this.noise < EXACT * this.spacing);
  }

  set(kind: SurfelPiece['kind'], first: number, moments: Moments, plane: Plane, { spacing, noise }: Scale): void {
    const each = 1 / moments.count;
    const x = moments.x * each;
    const y = moments.y * each;
    const z = moments.z * each;
    const height = plane.heightOf(x, y, z);
    this.kind = kind;
    this.first = first;
    this.end = first + (moments.count | 0);
    this.moments = moments;
    this.plane = plane;
    this.spacing = spacing;
    this.noise = noise;
    this.x = x - height * plane.nx;
    this.y = y - height * plane.ny;
    this.z = z - height * plane.nz;
    const spread = (moments.xx + moments.yy + moments.zz) * each - (x * x + y * y + z * z);
    this.half = Math.sqrt(1.5 * Math.max(0, spread));
    const own = (1.4 * this.half) / Math.sqrt(moments.count);
    if (kind === 'flat' && moments.count < 12 && own > 3.5 * spacing) this.kind = 'strays';
    // A plane may have been borrowed from denser points.
    if (kind === 'flat' && moments.count > 5) this.spacing = Math.max(spacing, Math.min(own, 3 * spacing));
  }
}

/** How finely, and how exactly, a surface is sampled. */
export type Scale = Pick<Cell, 'spacing' | 'noise'>;
