import type { Surface } from '../../geometry/distance/closest-point.ts';
import type { DecimateSpace } from './space.ts';

/** The flat faces of a mesh, and the vertices that stay in their planes. */
export interface Holds {
  /** The largest face's plane first. They are numbered from one, so the first place is empty. */
  planes: Float32Array;
  /** For each vertex, up to three planes' numbers of `PLANE_BITS` each, the least in the lowest bits. */
  ofVertex: Uint32Array;
}

/** A welded mesh in working units. Only the original is in the heap, and only it may have vertices that are not used. */
export interface WorkMesh extends Surface {
  /**
   * For each corner, which of the original's sets of attributes it has. Where two triangles differ at an edge, the edge
   * is a seam. Absent if there is no seam; a corner's wedge is then its vertex.
   */
  wedges?: Uint32Array;
  /** Above every number in `wedges`. */
  wedgeCount: number;
  holds?: Holds;
  /** Attribute values that count in the cost, `channelCount` for each wedge, scaled to act as lengths. */
  channels: Float32Array;
  channelCount: number;
  /** For each vertex, a factor on its error. Infinity locks it. Absent if all are one. */
  weights?: Float32Array;
  /** For each vertex, one of the original's that is nearby. Absent in the original. */
  sources?: Uint32Array;
}

/** The mesh with only the vertices that it uses, outside the heap; and the numbers that those had. Its channels are not carried. */
export function packed(space: DecimateSpace, mesh: WorkMesh): WorkMesh & { vertices: Uint32Array } {
  const { numbers: indices, firsts } = space.renumbered(mesh.indices, mesh.positions.length / 3);
  const vertices = space.gathered(mesh.indices, 1, firsts);
  return {
    ...mesh,
    vertices,
    indices,
    positions: space.gathered(mesh.positions, 3, vertices),
    wedges: mesh.wedges?.slice(),
    holds: mesh.holds && { ...mesh.holds, ofVertex: space.gathered(mesh.holds.ofVertex, 1, vertices) },
    weights: mesh.weights && space.gathered(mesh.weights, 1, vertices),
    sources: mesh.sources ? space.gathered(mesh.sources, 1, vertices) : vertices,
  };
}

/** Gives the module a copy of the mesh to change, with room for `extra` more vertices and triangles, and returns that copy. */
export async function bindCopy(space: DecimateSpace, mesh: WorkMesh, extra = 0): Promise<WorkMesh> {
  const positions = space.copy(mesh.positions, 3 * extra);
  const indices = space.copy(mesh.indices, 3 * extra).fill(-1, mesh.indices.length);
  const wedges = mesh.wedges && space.copy(mesh.wedges, 3 * extra);
  const holds = mesh.holds && { ...mesh.holds, ofVertex: space.copy(mesh.holds.ofVertex, extra) };
  space.bind({ positions, indices, wedges, held: holds?.ofVertex, planes: holds && space.copy(holds.planes) });
  await space.link(indices.subarray(0, mesh.indices.length), mesh.positions.length / 3, extra);
  return { ...mesh, positions, indices, wedges, holds };
}

/** What is left of the copy that is bound. This ends its editing. */
export function remainsOf(space: DecimateSpace, copy: WorkMesh): WorkMesh {
  const count = space.simd.dropGoneTriangles(copy.indices.length);
  return { ...copy, indices: copy.indices.subarray(0, count), wedges: copy.wedges?.subarray(0, count) };
}
