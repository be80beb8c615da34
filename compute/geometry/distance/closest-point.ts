/** Positions, and three indices into them for each triangle. */
export interface Surface {
  positions: Float32Array;
  indices: Uint32Array;
}

/** The result of the last `distanceToTriangle`: the closest point is `a + s (b - a) + t (c - a)`. */
export const closest = { s: 0.5, t: 0.5 };

/** The squared distance from a point to a triangle, which may have no area. */
export function distanceToTriangle(
  { positions, indices }: Surface,
  triangle: number,
  x: number,
  y: number,
  z: number,
): number {
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const px = x - positions[a];
  const py = y - positions[a + 1];
  const pz = z - positions[a + 2];
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const pu = px * ux + py * uy + pz * uz;
  const pv = px * vx + py * vy + pz * vz;

  const determinant = uu * vv - uv * uv;
  let s = (vv * pu - uv * pv) / determinant;
  let t = (uu * pv - uv * pu) / determinant;
  if (!(s >= 0 && t >= 0 && s + t <= 1 && determinant > 1e-14 * uu * vv)) {
    // The nearest of the three edges. Each value is its squared distance less that of the corner a.
    const ww = uu - 2 * uv + vv;
    const pw = pv - pu - uv + uu;
    const onU = clampFraction(pu / uu);
    const onV = clampFraction(pv / vv);
    const onW = clampFraction(pw / ww);
    const viaU = onU * (onU * uu - 2 * pu);
    const viaV = onV * (onV * vv - 2 * pv);
    const viaW = uu - 2 * pu + onW * (onW * ww - 2 * pw);
    const isW = viaW < viaU && viaW < viaV;
    s = isW ? 1 - onW : viaU <= viaV ? onU : 0;
    t = isW ? onW : viaU <= viaV ? 0 : onV;
  }
  closest.s = s;
  closest.t = t;
  const dx = px - s * ux - t * vx;
  const dy = py - s * uy - t * vy;
  const dz = pz - s * uz - t * vz;
  return dx * dx + dy * dy + dz * dz;
}

/** NaN, from an edge of no length, becomes zero. */
function clampFraction(fraction: number): number {
  return fraction > 0 ? Math.min(fraction, 1) : 0;
}

/** Writes twice the triangle's area, as a vector along its normal, to `out`. */
export function areaVector(
  { positions, indices }: { positions: ArrayLike<number>; indices: Uint32Array },
  triangle: number,
  out: Float64Array,
): number {
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
  return Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
}
