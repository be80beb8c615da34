import type { Surface } from '../../geometry/distance/closest-point.ts';
import type { GpuSession } from '../../gpu/session.ts';
import { at, type DecimateSpace } from './space.ts';

/** A claim has 22 bits for its vertex, and one dispatch must reach every vertex. */
export const MAX_GPU_VERTICES = 4_000_000;
export const VERTEX_BYTES = 64;
export const FIELD_BYTES = 16;
export const CORNER_BYTES = 8;
const SEED_BYTES = 16;
/** A mesh goes up a piece at a time, since fresh memory for all of it would cost more than the copy. */
const PIECE_BYTES = 2 ** 20;

/** The kernels' `Corner` and `Seed` arrays, with the corners at each vertex linked. */
export function uploadMesh(
  session: GpuSession,
  space: DecimateSpace,
  { positions, indices }: Surface,
): Promise<Record<'seeds' | 'corners', GPUBuffer>> {
  return space.scoped(async () => {
    const heads = space.filled(Int32Array, positions.length / 3, 255);
    space.bind({ heads, positions: space.inHeap(positions), indices: space.inHeap(indices) });
    // A device takes no shared memory.
    const [piece, unshared] = [space.room(Uint8Array, PIECE_BYTES), new Uint8Array(PIECE_BYTES)];
    const upload = async (
      pack: 'packCorners' | 'packSeeds',
      label: string,
      count: number,
      bytes: number,
    ): Promise<GPUBuffer> => {
      const buffer = session.buffer(label, bytes * count);
      await space.inTurn(count, PIECE_BYTES / bytes, (first, end) => {
        space.simd[pack](first, end, at(piece));
        unshared.set(piece.subarray(0, bytes * (end - first)));
        session.upload(buffer, unshared.subarray(0, bytes * (end - first)), bytes * first);
      });
      return buffer;
    };
    const corners = await upload('packCorners', 'corners', indices.length, CORNER_BYTES);
    return { corners, seeds: await upload('packSeeds', 'seeds', heads.length, SEED_BYTES) };
  });
}
