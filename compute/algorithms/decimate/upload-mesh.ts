import type { Surface } from '../../geometry/distance/closest-point.ts';
import type { GpuSession } from '../../gpu/session.ts';

export const CORNER_BYTES = 8;
const SEED_BYTES = 16;
/** A mesh goes up a piece at a time, since fresh memory for all of it would cost more than the copy. */
const PIECE_WORDS = 2 ** 18;

/** The kernels' `Corner` and `Seed` arrays, with the corners at each vertex linked as `linkCorners` does. */
export function uploadMesh(
  session: GpuSession,
  { positions, indices }: Surface,
): Record<'seeds' | 'corners', GPUBuffer> {
  const heads = new Int32Array(positions.length / 3).fill(-1);
  const piece = new Int32Array(PIECE_WORDS);
  const upload = (
    label: string,
    count: number,
    bytes: number,
    pack: (first: number, end: number) => void,
  ): GPUBuffer => {
    const buffer = session.buffer(label, bytes * count);
    const step = piece.byteLength / bytes;
    for (let first = 0; first < count; first += step) {
      const end = Math.min(count, first + step);
      pack(first, end);
      session.upload(buffer, piece.subarray(0, (bytes * (end - first)) / 4), bytes * first);
    }
    return buffer;
  };
  const corners = upload('corners', indices.length, CORNER_BYTES, (first, end) =>
    packCorners(indices, heads, first, end, piece),
  );
  const seeds = upload('seeds', heads.length, SEED_BYTES, (first, end) =>
    packSeeds(positions, heads, first, end, piece),
  );
  return { seeds, corners };
}

function packCorners(indices: Uint32Array, heads: Int32Array, first: number, end: number, piece: Int32Array): void {
  for (let corner = first, at = 0; corner < end; corner++, at += 2) {
    const vertex = indices[corner];
    piece[at] = vertex;
    piece[at + 1] = heads[vertex];
    heads[vertex] = corner;
  }
}

function packSeeds(positions: Float32Array, heads: Int32Array, first: number, end: number, piece: Int32Array): void {
  const pieceFloats = new Float32Array(piece.buffer);
  for (let vertex = first, at = 0; vertex < end; vertex++, at += 4) {
    pieceFloats[at] = positions[3 * vertex];
    pieceFloats[at + 1] = positions[3 * vertex + 1];
    pieceFloats[at + 2] = positions[3 * vertex + 2];
    piece[at + 3] = heads[vertex];
  }
}
