// lens.wgsl, for arrays of rays. The ys of rays and of pixels lie one `ARRAY` after their xs.
import { add, div, highs, mad, mul, splat, sub, where } from '../../parallel/lanes.as.ts';
import { ARRAY } from './blocks.as.ts';

/** `Lens` of lens.wgsl, word for word. */
@unmanaged
export class Lens {
  k1: f32;
  k2: f32;
  k3: f32;
  k4: f32;
  q1: f32;
  q2: f32;
  q3: f32;
  radiusLimitSquared: f32;
  p1: f32;
  p2: f32;
  p3: f32;
  p4: f32;
  s1: f32;
  s2: f32;
  fx: f32;
  fy: f32;
  cx: f32;
  cy: f32;
  width: f32;
  height: f32;
  skew: f32;
  isFisheye: u32;

  get isDistorted(): bool {
    return this.radiusLimitSquared !== 0;
  }

  /** Makes each of a fisheye's rays as long as its angle from the axis, or NaN if the lens would fold it back. */
  bend(rays: usize, count: i32): void {
    for (let at = rays; at < rays + 4 * count; at += 16) {
      const x = v128.load(at);
      const y = v128.load(at, ARRAY);
      const r2 = mad(x, x, mul(y, y));
      const r = highs(splat(1e-12), f32x4.sqrt(r2));
      const factor = v128.or(div(preciseAtan(r), r), f32x4.gt(r2, splat(this.radiusLimitSquared)));
      v128.store(at, mul(x, factor));
      v128.store(at, mul(y, factor), ARRAY);
    }
  }

  /** Adds the distortion of each ray to its pixel, whose x becomes NaN if the lens would fold the ray back. */
  shift(rays: usize, pixels: usize, count: i32): void {
    const limit = splat(this.isFisheye ? Infinity : this.radiusLimitSquared);
    const fx = splat(this.fx);
    const fy = splat(this.fy);
    const skew = splat(this.skew);
    const k1 = splat(this.k1);
    const k2 = splat(this.k2);
    const k3 = splat(this.k3);
    const k4 = splat(this.k4);
    const isPlain = !(this.q1 || this.q2 || this.q3 || this.p3 || this.p4 || this.s1 || this.s2);
    const end = rays + 4 * count;
    do {
      const x = v128.load(rays);
      const y = v128.load(rays, ARRAY);
      const r2 = mad(x, x, mul(y, y));
      let radial = mad(mul(r2, r2), mad(r2, mad(r2, k4, k3), k2), mul(r2, k1));
      let p1 = splat(this.p1);
      let p2 = splat(this.p2);
      let alongX = p2;
      let alongY = p1;
      if (!isPlain) {
        radial = div(radial, mad(r2, mad(r2, mad(r2, splat(this.q3), splat(this.q2)), splat(this.q1)), splat(1)));
        const growth = mad(r2, mad(r2, splat(this.p4), splat(this.p3)), splat(1));
        p1 = mul(p1, growth);
        p2 = mul(p2, growth);
        alongX = add(p2, splat(this.s1));
        alongY = add(p1, splat(this.s2));
      }
      const sideways = mad(p1, y, mul(p2, x));
      const factor = add(radial, add(sideways, sideways));
      const shiftY = mad(y, factor, mul(alongY, r2));
      const shiftX = mad(fx, mad(x, factor, mul(alongX, r2)), mul(skew, add(y, shiftY)));
      v128.store(pixels, v128.or(add(v128.load(pixels), shiftX), f32x4.gt(r2, limit)));
      v128.store(pixels, mad(fy, shiftY, v128.load(pixels, ARRAY)), ARRAY);
      pixels += 16;
      rays += 16;
    } while (rays < end);
  }
}

function preciseAtan(r: v128): v128 {
  const one = splat(1);
  const isSteep = f32x4.gt(r, splat(2.4142135));
  const isShallow = f32x4.lt(r, splat(0.41421357));
  const t = div(
    where(isSteep, splat(-1), where(isShallow, r, sub(r, one))),
    where(isSteep, r, where(isShallow, one, add(r, one))),
  );
  let series = splat(0);
  for (let power: f32 = 17; power > 1; power -= 2) series = mul(mul(t, t), sub(splat(1 / power), series));
  const start = where(isSteep, splat(Mathf.PI / 2), v128.andnot(splat(Mathf.PI / 4), isShallow));
  return add(start, sub(t, mul(t, series)));
}
