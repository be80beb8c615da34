import { getBlob, type StoreReader } from '../../core/store.ts';
import { blockCountOf, type CloudData } from '../../geometry/cloud/cloud.ts';

/** The bounds of a cloud's blocks, by chunk. */
export class Blocks {
  private readonly firstBlocks = [0];

  private constructor(
    cloud: CloudData,
    private readonly bounds: Float32Array,
  ) {
    for (const [index, chunk] of cloud.chunks.entries())
      this.firstBlocks.push(this.firstBlocks[index] + blockCountOf(chunk));
  }

  static async of(store: StoreReader, cloud: CloudData): Promise<Blocks> {
    return new Blocks(cloud, await getBlob(store, cloud.blockBounds, Float32Array));
  }

  /** Min x, y, z and max x, y, z of each block, about the chunk's origin. */
  boundsOf(chunk: number): Float32Array {
    return this.bounds.subarray(6 * this.firstBlocks[chunk], 6 * this.firstBlocks[chunk + 1]);
  }
}

/** Min x, y, z and max x, y, z of every chunk. */
export function chunkBoxesOf({ chunks }: CloudData): Float64Array {
  return Float64Array.from(chunks.flatMap(({ min, max }) => [...min, ...max]));
}
