import { bytesOf } from '../../core/scalars.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { gather } from '../../geometry/reorder.ts';
import { cornerTangents, MAX_TANGENT_TRIANGLES, vertexTangents } from '../../geometry/tangents.ts';
import { type VertexArray, type VertexArrays, valuesAt } from './vertex-arrays.ts';

/**
 * Adds the tangents that normal maps are read in, since many viewers only estimate them. That may split vertices, in
 * `arrays` and in the mesh that is returned.
 */
export async function addTangents(mesh: Mesh, arrays: VertexArrays): Promise<Mesh> {
  const { POSITION, NORMAL, TEXCOORD_0 } = arrays;
  if (!NORMAL || !TEXCOORD_0 || mesh.indices.length > 3 * MAX_TANGENT_TRIANGLES) return mesh;
  const corners = await cornerTangents(
    { positions: new Float32Array(POSITION.values), indices: mesh.indices },
    new Float32Array(NORMAL.values),
    new Float32Array(TEXCOORD_0.values).map((value, at) => (at % 2 === 0 ? value : 1 - value)),
  );
  const { tangents, indices, sources } = vertexTangents(corners, mesh.indices, mesh.positions.length / 3);
  const positions = new Float32Array(gather(bytesOf(mesh.positions), 12, sources).buffer);
  for (const array of Object.values<VertexArray>({ ...arrays })) array.values = valuesAt(array, sources);
  arrays.TANGENT = { values: tangents, components: 4 };
  return { ...mesh, positions, indices };
}
