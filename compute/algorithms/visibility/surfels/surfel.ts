import { GROUP_ELEMENTS, GROUP_WORDS, groupCountOf } from '../surface/occluder.ts';

/**
 * A surfel is a small, flat octagon of surface, as 32-bit words about its chunk's origin; `Surfel` in surfels.wgsl.
 * - `normal` and `offset` are its plane. A zero normal marks a blob: a box round points that lie on no plane.
 * - `sizes` holds, from the top: 12 bits of its radius and 12 of its tolerance, as float32s without their signs and
 *   last digits; 3 of its hollow cosine; and 5 of its least cosine. A curved surface turns away within the surfel, so a
 *   view more slanted than the least cosine fails. The normal points to the hollow side of a curve, from where the
 *   surface itself blocks any view more slanted than the hollow cosine.
 * - Each of its `sides` is four signed bytes: the outward direction, and the distance from the centre over the radius.
 *   A blob's first three are its axes, and the next three their opposites.
 *
 * A point is lifted off its surfel by the tolerance before it is tested, so that the neighbouring surfels do not hide
 * it. A blob's points are hidden only by what is nearer by more than the tolerance.
 */
export const SURFEL = { normal: 0, offset: 3, centre: 4, sizes: 7, sides: 8 } as const;
export const SURFEL_SIDES = 8;
export const SURFEL_WORDS = SURFEL.sides + SURFEL_SIDES;
/** The byte that stands for one. */
export const SIDE_UNIT = 127;

export interface ChunkSurfels {
  surfels: Float32Array;
  /** The surfel of each of the chunk's points. */
  surfelOf: Uint16Array;
}

/** Reads and writes the packed parts of an array of surfels. */
export class SurfelWords {
  readonly bytes: Int8Array;
  private readonly words: Uint32Array;
  private readonly float = new Float32Array(1);
  private readonly bits = new Uint32Array(this.float.buffer);

  constructor(readonly floats: Float32Array) {
    this.bytes = new Int8Array(floats.buffer, floats.byteOffset, floats.byteLength);
    this.words = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
  }

  /** `at` is the surfel's first word. */
  radiusAt(at: number): number {
    this.bits[0] = (this.words[at + SURFEL.sizes] >>> 20) << 19;
    return this.float[0];
  }

  toleranceAt(at: number): number {
    this.bits[0] = ((this.words[at + SURFEL.sizes] >>> 8) & 0xfff) << 19;
    return this.float[0];
  }

  leastCosineAt(at: number): number {
    return (this.words[at + SURFEL.sizes] & 31) / 128;
  }

  hollowCosineAt(at: number): number {
    return ((this.words[at + SURFEL.sizes] >>> 5) & 7) / 16;
  }

  /** The radius and the tolerance are rounded up. */
  setSizes(at: number, radius: number, tolerance: number, leastCosine: number, hollowCosine: number): void {
    this.float[0] = radius;
    const radiusBits = (this.bits[0] + 0x7ffff) >>> 19;
    this.float[0] = tolerance;
    const toleranceBits = (this.bits[0] + 0x7ffff) >>> 19;
    const cosineBits = (Math.min(7, 16 * hollowCosine) << 5) | Math.min(31, 128 * leastCosine);
    this.words[at + SURFEL.sizes] = (radiusBits << 20) | (toleranceBits << 8) | cosineBits;
  }
}

export function groupsOf(surfels: Float32Array): Float32Array {
  const [words, count] = [new SurfelWords(surfels), surfels.length / SURFEL_WORDS];
  const groups = new Float32Array(GROUP_WORDS * groupCountOf(count));
  for (let surfel = 0; surfel < count; surfel++) {
    const group = GROUP_WORDS * Math.floor(surfel / GROUP_ELEMENTS);
    if (surfel % GROUP_ELEMENTS === 0) groups.fill(Infinity, group, group + 3).fill(-Infinity, group + 3, group + 6);
    const at = SURFEL_WORDS * surfel;
    const radius = words.radiusAt(at);
    for (let axis = 0; axis < 3; axis++) {
      const reach = radius * Math.sqrt(Math.max(0, 1 - surfels[at + axis] ** 2));
      groups[group + axis] = Math.min(groups[group + axis], surfels[at + SURFEL.centre + axis] - reach);
      groups[group + 3 + axis] = Math.max(groups[group + 3 + axis], surfels[at + SURFEL.centre + axis] + reach);
    }
    groups[group + 6] = Math.max(groups[group + 6], 2 * radius);
  }
  return groups;
}

/** The surface that a chunk's points lie on. Each array has x, y, z for every point. */
export interface PointSurface {
  /** Of unit length and either sign. Zeros where a point lies on no surface, or exactly on an occluding mesh. */
  normals: Float32Array;
  /** The positions with their noise taken off: each is moved along its normal on to the surface. */
  onSurface: Float32Array;
}

export function surfaceOfSurfels(
  positions: Float32Array,
  { surfels, surfelOf }: ChunkSurfels,
  into: PointSurface,
): void {
  const { normals, onSurface } = into;
  for (let point = 0, at = 0; at < positions.length; point++, at += 3) {
    const surfel = SURFEL_WORDS * surfelOf[point];
    const nx = surfels[surfel];
    const ny = surfels[surfel + 1];
    const nz = surfels[surfel + 2];
    const height =
      nx * positions[at] + ny * positions[at + 1] + nz * positions[at + 2] - surfels[surfel + SURFEL.offset];
    normals[at] = nx;
    normals[at + 1] = ny;
    normals[at + 2] = nz;
    onSurface[at] = positions[at] - height * nx;
    onSurface[at + 1] = positions[at + 1] - height * ny;
    onSurface[at + 2] = positions[at + 2] - height * nz;
  }
}
