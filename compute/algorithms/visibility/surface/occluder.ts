import type { Chunk } from '../../../geometry/cloud/cloud.ts';
import type { PointColumn } from '../resident-points.ts';

/** Elements are culled in groups of this many. */
export const GROUP_ELEMENTS = 64;
/** A group's min x, y, z and max x, y, z about its chunk's origin, then the greatest width of one element. */
export const GROUP_WORDS = 7;

export function groupCountOf(elementCount: number): number {
  return Math.ceil(elementCount / GROUP_ELEMENTS);
}

/** What hides points: a cloud's own surfels or a mesh's triangles, in compact chunks. */
export interface Occluder {
  readonly kind: 'surfels' | 'triangles';
  readonly elementWords: number;
  /** Surfels have their cloud's chunks. */
  readonly chunks: Chunk[];
  /** Min x, y, z and max x, y, z of every chunk. */
  readonly boxes: Float64Array;
  /** What a test needs of each point, besides its position. */
  readonly columns: PointColumn[];
  of(chunk: number): { count: number; groups: Float32Array };
  readElements(chunk: number, into: Float32Array): Promise<void>;
  /** How far the points of one of the cloud's chunks may lie behind a mesh, and still be on it. */
  deviationOf?(cloudChunk: number): number;
}
