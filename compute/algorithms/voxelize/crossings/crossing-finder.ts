import { SUBVOXEL_BITS } from '../grid-space.ts';

/**
 * A crossing is where a ray through a line of voxel centres meets a triangle. It is three words: the ray, as
 * `u | v << 12`; twice the depth in subvoxels, plus one if the ray meets the triangle's front; and the triangle.
 */
export const CROSSING_WORDS = 3;
export const ROW_BITS = 12;
export const ROW_MASK = 2 ** ROW_BITS - 1;
export const HALF_VOXEL = 2 ** (SUBVOXEL_BITS - 1);

/** The first voxel whose centre is at or past a coordinate in subvoxels. */
export function firstCentreFrom(coordinate: number): number {
  return (coordinate + HALF_VOXEL - 1) >> SUBVOXEL_BITS;
}

/** Gets crossings in no set order. It may change them, and must not keep the array. */
export type TakeCrossings = (crossings: Uint32Array) => void;

/** What differs between the back ends. */
export interface CrossingFinder {
  /**
   * `corners` are depth, u, v. Each of `rows` is `v | triangle << 12`: the rays at one v that pass one triangle.
   * A ray through an edge or a vertex counts as lying a little further along u, and less still along v, so it
   * meets just one of the triangles there.
   */
  find(corners: Int32Array, rows: Uint32Array, take: TakeCrossings, pause: () => Promise<void>): Promise<void>;
  release?(): void;
}
