import type { Chunk } from '../../../geometry/cloud/cloud.ts';
import type { PointColumn, StoredAt } from '../resident-points.ts';
import { GROUP_ELEMENTS } from '../surfels/sizes.ts';

export function groupCountOf(elementCount: number): number {
  return Math.ceil(elementCount / GROUP_ELEMENTS);
}

export interface StoredElements extends StoredAt {
  count: number;
  groups: Float32Array;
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
  of(chunk: number): StoredElements;
  /** How far the points of one of the cloud's chunks may lie behind a mesh, and still be on it. */
  deviationOf?(cloudChunk: number): number;
}
