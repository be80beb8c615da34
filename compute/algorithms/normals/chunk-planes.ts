import { sharedArray } from '../../parallel/shared-arrays.ts';
import { KEPT_NEIGHBOURS } from './shapes.ts';

/** What the neighbourhoods of a chunk's points show, by each point's place in the chunk's tree. In shared memory. */
export interface ChunkPlanes {
  shapes: Uint8Array;
  /** Of either sign. */
  normals: Float64Array;
  /** Some neighbours' places in the cloud, and a bit for each of those that is higher than the point. */
  links: Uint32Array;
  above: Uint8Array;
  upAxis: number;
}

export function planesFor(count: number, upAxis: number): ChunkPlanes {
  return {
    shapes: sharedArray(Uint8Array, count),
    normals: sharedArray(Float64Array, 3 * count),
    links: sharedArray(Uint32Array, KEPT_NEIGHBOURS * count),
    above: sharedArray(Uint8Array, count),
    upAxis,
  };
}
