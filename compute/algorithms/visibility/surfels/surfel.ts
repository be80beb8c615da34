import { SURFEL_WORDS } from './sizes.ts';

/** The first word of each part of `Surfel` in surfel.as.ts. */
export const SURFEL = { normal: 0, offset: 3, centre: 4, sizes: 7, sides: 8 } as const;

export interface ChunkSurfels {
  surfels: Float32Array;
  /** The surfel of each of the chunk's points. */
  surfelOf: Uint16Array;
}

/** Reads the packed parts of an array of surfels. */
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
