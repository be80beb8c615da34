import { SURFEL_WORDS } from './sizes.ts';

/** The byte that stands for one. */
export const SIDE_UNIT = 127;

/**
 * A small, flat octagon of surface, about its chunk's origin; `Surfel` in surfels.wgsl. Eight sides follow these fields.
 * Each is four signed bytes: the outward direction, and the distance from the centre over the radius. A blob's first
 * three are its axes, and the next three their opposites.
 *
 * A point is lifted off its surfel by the tolerance before it is tested, so that the neighbouring surfels do not hide
 * it. A blob's points are hidden only by what is nearer by more than the tolerance.
 */
@unmanaged
export class Surfel {
  /** A zero normal marks a blob: a box round points that lie on no plane. It points to the hollow side of a curve. */
  nx: f32;
  ny: f32;
  nz: f32;
  offset: f32;
  x: f32;
  y: f32;
  z: f32;
  /**
   * From the top: 12 bits of its radius and 12 of its tolerance, as float32s without their signs and last digits; 3 of its
   * hollow cosine; and 5 of its least cosine. A curved surface turns away within the surfel, so a view more slanted than
   * the least cosine fails. From the hollow side, the surface itself blocks any view more slanted than the hollow cosine.
   */
  sizes: u32;

  get radius(): f32 {
    return reinterpret<f32>((this.sizes >>> 20) << 19);
  }

  /** The address of the sides. */
  get sides(): usize {
    return changetype<usize>(this) + offsetof<Surfel>();
  }

  /** The radius and the tolerance are rounded up. */
  setSizes(radius: f64, tolerance: f64, leastCosine: f64, hollowCosine: f64): void {
    const radiusBits = (reinterpret<u32>(f32(radius)) + 0x7ffff) >>> 19;
    const toleranceBits = (reinterpret<u32>(f32(tolerance)) + 0x7ffff) >>> 19;
    const cosineBits = (min(7, i32(16 * hollowCosine)) << 5) | min(31, i32(128 * leastCosine));
    this.sizes = (radiusBits << 20) | (toleranceBits << 8) | cosineBits;
  }
}

export function surfelAt(surfels: usize, index: i32): Surfel {
  return changetype<Surfel>(surfels + 4 * SURFEL_WORDS * index);
}
