import type { StoreReader } from '../../core/store.ts';
import { originFor } from '../../geometry/bounds.ts';
import { findPieces } from '../../geometry/far-pieces.ts';
import { loadCoordinates, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../geometry/vector.ts';

export interface PieceNodes {
  /** Each about the origin of its own piece. */
  positions: Float32Array;
  origins: Vec3[];
  /** For each triangle. Absent where there is one piece. */
  pieces?: Uint32Array;
}

/** glTF's positions are float32, so pieces that lie far apart each get a node, whose translation is a float64. */
export async function pieceNodesOf(store: StoreReader, data: MeshData, mesh: Mesh): Promise<PieceNodes> {
  const whole = { positions: mesh.positions, origins: [data.origin] };
  if (!data.coordinates) return whole;
  const { indices } = mesh;
  const points = await loadCoordinates(store, data);
  const {
    pieceOf: [pieceOf],
    bounds,
  } = findPieces([{ points, indices }], data.bounds);
  if (bounds.length === 1) return whole;
  const origins = bounds.map(originFor);
  return {
    positions: Float32Array.from(points, (value, at) => value - origins[pieceOf[(at / 3) | 0]][at % 3]),
    origins,
    pieces: new Uint32Array(indices.length / 3).map((_, triangle) => pieceOf[indices[3 * triangle]]),
  };
}
