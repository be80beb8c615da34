import type { Job } from '../../../core/job.ts';
import { mix32 } from '../../../core/random.ts';
import { elementBytes } from '../../../geometry/attribute.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { gatherWords } from '../../../geometry/reorder.ts';
import { inBatches } from '../../../geometry/topology/batches.ts';
import { type Connectivity, NONE } from '../../../geometry/topology/surface.ts';

/** Makes triangles share the vertices that agree in position and in every attribute. Seams stay split. */
export async function mergeEqualVertices(job: Job, { mesh, pointOfVertex, points }: Connectivity): Promise<Mesh> {
  if (mesh.columns.length === 0) return { ...mesh, indices: points };
  const columns = mesh.columns.map((column) => ({ bytes: column.bytes, size: elementBytes(column) }));
  const hashOf = (vertex: number): number => {
    let hash = mix32(pointOfVertex[vertex]);
    for (const { bytes, size } of columns)
      for (let at = vertex * size; at < (vertex + 1) * size; at++) hash = Math.imul(hash, 31) + bytes[at];
    return mix32(hash);
  };
  const areEqual = (a: number, b: number): boolean =>
    pointOfVertex[a] === pointOfVertex[b] &&
    columns.every(({ bytes, size }) => {
      for (let k = 0; k < size; k++) if (bytes[a * size + k] !== bytes[b * size + k]) return false;
      return true;
    });

  const firstEqual = new Uint32Array(pointOfVertex.length);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * firstEqual.length + 16))).fill(NONE);
  const mask = slots.length - 1;
  await inBatches(job, 'Merging vertices', firstEqual.length, (first, end) => {
    for (let vertex = first; vertex < end; vertex++) {
      let slot = hashOf(vertex) & mask;
      while (slots[slot] !== NONE && !areEqual(slots[slot], vertex)) slot = (slot + 1) & mask;
      if (slots[slot] === NONE) slots[slot] = vertex;
      firstEqual[vertex] = slots[slot];
    }
  });
  return { ...mesh, indices: gatherWords(firstEqual, mesh.indices) };
}
