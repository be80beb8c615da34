import { add, length, scale, subtract, type Vec3, vec3 } from './vector.ts';

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export function emptyBounds(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

/** The bounds of x, y, z triples: all of them, or those that `indices` names. */
export function boundsOfPoints(points: ArrayLike<number>, indices?: Uint32Array): Bounds {
  // Variables that begin by destructuring would be boxed, and the loop several times slower.
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  const count = indices ? indices.length : points.length / 3;
  for (let i = 0; i < count; i++) {
    const at = 3 * (indices ? indices[i] : i);
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    if (z < minZ) minZ = z;
    if (z > maxZ) maxZ = z;
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

export function unionOf(all: readonly Bounds[]): Bounds {
  return all.reduce(
    (union, { min, max }) => ({
      min: vec3((axis) => Math.min(union.min[axis], min[axis])),
      max: vec3((axis) => Math.max(union.max[axis], max[axis])),
    }),
    emptyBounds(),
  );
}

/** Boxes that only touch overlap too. */
export function overlap(a: Bounds, b: Bounds): boolean {
  for (let axis = 0; axis < 3; axis++) if (a.min[axis] > b.max[axis] || a.max[axis] < b.min[axis]) return false;
  return true;
}

export function boxCorners(min: Vec3, max: Vec3): Vec3[] {
  return Array.from({ length: 8 }, (_, corner) => vec3((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
}

export function sizeOf(bounds: Bounds): Vec3 {
  return subtract(bounds.max, bounds.min);
}

export function centreOf(bounds: Bounds): Vec3 {
  return scale(add(bounds.min, bounds.max), 0.5);
}

export function diagonalOf(bounds: Bounds): number {
  return length(sizeOf(bounds));
}

/**
 * The float64 origin for float32 positions inside `bounds`. It is zero on an axis that comes near
 * zero, and otherwise a round binary number near the centre, so that float32 input loses nothing.
 */
export function originFor({ min, max }: Bounds): Vec3 {
  return vec3((axis) => {
    const extent = max[axis] - min[axis];
    if (extent === 0) return min[axis];
    if (min[axis] <= extent && max[axis] >= -extent) return 0;
    const step = 2 ** Math.floor(Math.log2(extent));
    return Math.round((min[axis] + max[axis]) / 2 / step) * step;
  });
}

/** Rounds x, y, z triples to float32 about `origin`. */
export function relativePositions(
  points: Float32Array | Float64Array,
  origin: Vec3,
  positions: Float32Array = new Float32Array(points.length),
): Float32Array {
  const [x, y, z] = origin;
  for (let at = 0; at < points.length; at += 3) {
    positions[at] = points[at] - x;
    positions[at + 1] = points[at + 1] - y;
    positions[at + 2] = points[at + 2] - z;
  }
  return positions;
}

/**
 * A power of two that makes `bounds` some hundreds across. High powers of its lengths then stay
 * inside float32's range, and scaling back changes no bit.
 */
export function workingScale(bounds: Bounds): number {
  return 2 ** (9 - Math.ceil(Math.log2(Math.max(diagonalOf(bounds), 1e-30))));
}

/** `(position + shift) * factor`, for x, y, z triples. */
export function transformed(positions: Float32Array, factor: number, shift: Vec3 = [0, 0, 0]): Float32Array {
  const result = new Float32Array(positions.length);
  const [x, y, z] = shift;
  for (let at = 0; at < positions.length; at += 3) {
    result[at] = (positions[at] + x) * factor;
    result[at + 1] = (positions[at + 1] + y) * factor;
    result[at + 2] = (positions[at + 2] + z) * factor;
  }
  return result;
}
