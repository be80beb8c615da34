import type { Surface } from '../../geometry/distance/closest-point.ts';
import { HeapTree } from './heap-tree.ts';
import type { DecimateSpace } from './space.ts';
import { bindCopy, type WorkMesh } from './work-mesh.ts';

/** From now on, the module tests each collapse or edit for crossings with this surface, and makes it there too. */
export function startGuard(space: DecimateSpace, surface: Surface, extra = 0): HeapTree {
  const tree = new HeapTree(space, surface, extra);
  const room = surface.indices.length / 3 + extra;
  space.bind({
    guarded: tree.record,
    nextInLeaf: space.filled(Int32Array, room, 255),
    visits: space.filled(Int32Array, room),
    visit: 0,
  });
  return tree;
}

/** Gives the module a guarded copy of the mesh for local edits, with room for `extra` more vertices and triangles. */
export async function startEditing(
  space: DecimateSpace,
  mesh: WorkMesh,
  extra = 0,
): Promise<{ copy: WorkMesh; tree: HeapTree }> {
  const copy = await bindCopy(space, mesh, extra);
  const triangleCount = mesh.indices.length / 3;
  space.bind({
    triangleCount,
    usedTriangles: triangleCount,
    triangleRoom: triangleCount + extra,
    usedVertices: mesh.positions.length / 3,
    randomState: 1,
  });
  return { copy, tree: startGuard(space, { ...copy, indices: copy.indices.subarray(0, 3 * triangleCount) }, extra) };
}
