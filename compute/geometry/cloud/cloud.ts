import type { BlobRef, StoreReader } from '../../core/store.ts';
import type { Attribute, Scaling } from '../attribute.ts';
import type { Bounds } from '../bounds.ts';
import type { Vec3 } from '../vector.ts';
import type { CloudScan } from './scans.ts';

/** Source indices are 32-bit, and the largest is kept to mean "no point". */
export const MAX_CLOUD_POINTS = 2 ** 32 - 2;
export const CHUNK_POINTS = 65_536;
/** A chunk's points are sorted in space, so each run of this many has small bounds of its own. */
export const BLOCK_POINTS = 1024;

/**
 * Another order than the usual for a cloud's points. `source` is for one that will only be written again: it is not
 * indexed, so its chunks are not compact. `format-1` is the order that projects of that format may link to.
 */
export type PointOrder = 'source' | 'format-1';

/** A spatially compact run of points. Every column of a cloud lists its chunks one after another. */
export interface Chunk extends Bounds {
  first: number;
  count: number;
  origin: Vec3;
}

/** What a LAS file holds besides its points, kept so that an export can write it back. */
export interface LasMetadata {
  /** The file from its first byte up to its points: the header and variable-length records. */
  head: BlobRef;
  /** The extended variable-length records that follow the points. */
  tail: BlobRef;
  /** Whether those records state a coordinate system. An export holds them to the layer's own. */
  hasSystem?: boolean;
}

export interface Coordinates extends Attribute {
  /** Of points that were turned, scaled or joined off their source's grid: the one that LAS rounds them to. */
  sourceGrid?: Scaling;
}

/** The surfels of some chunks. For each in turn: the bounds of its groups, its surfels, and each point's surfel. */
export interface SurfelRun {
  content: BlobRef;
  chunks: number[];
  /** Of each chunk's surfels. */
  counts: number[];
}

export interface CloudData {
  kind: 'cloud';
  pointCount: number;
  /** Null for a cloud of no points. */
  bounds: Bounds | null;
  chunks: Chunk[];
  /** float32 x, y, z relative to the chunk's origin: what tools and the viewport use. */
  positions: BlobRef;
  /** The coordinates exactly as the source gave them: what exports use. */
  coordinates: Coordinates;
  /** uint32: each point's place in the source file. */
  sourceIndices: BlobRef;
  /** float32 min x, y, z and max x, y, z of each block, relative to the chunk's origin. */
  blockBounds: BlobRef;
  attributes: Attribute[];
  /** A cloud that is made from another keeps this. */
  las?: LasMetadata;
  /** From E57 or PTX, in order. Whatever moves the points must move their poses. */
  scans?: CloudScan[];
  /** The surface that visibility fitted, kept for the next cameras. It is void unless `fittedTo` is `positions`. */
  surfels?: { fittedTo: BlobRef; runs: SurfelRun[] };
}

/** What a cloud with new positions starts from, so that it does not keep the old ones alive. */
export function withoutSurfels({ surfels: _, ...cloud }: CloudData): CloudData {
  return cloud;
}

/** The grid that points are on, or came from. */
export function gridOf({ type, scaling, sourceGrid }: Coordinates): Scaling | undefined {
  return type === 'int32' ? scaling : sourceGrid;
}

export function blockCountOf(chunk: Pick<Chunk, 'count'>): number {
  return Math.ceil(chunk.count / BLOCK_POINTS);
}

export async function readChunkPositions(store: StoreReader, cloud: CloudData, chunk: Chunk): Promise<Float32Array> {
  const positions = new Float32Array(3 * chunk.count);
  await store.read(cloud.positions.blob, 12 * chunk.first, positions);
  return positions;
}
