import type { Job } from '../../core/job.ts';
import { asNumbers, bytesOf } from '../../core/scalars.ts';
import { putBlob } from '../../core/store.ts';
import { type Attribute, NORMAL, RangeTracker, readColumn } from '../../geometry/attribute.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { completeNormals } from '../../geometry/complete-normals.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { gather, gatherWords } from '../../geometry/reorder.ts';
import { DEFECTS } from '../../geometry/topology/defects.ts';
import { weldedOf } from '../../geometry/topology/surface.ts';
import { trianglesAt } from '../../geometry/topology/triangles.ts';
import { add, vectorAt } from '../../geometry/vector.ts';
import { firstAtSamePosition, VertexWelder } from '../../geometry/weld.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { contactsNear, findContacts, maxPairsOf } from '../repair/crossings/contacts.loop.ts';
import { denoised } from './denoise.loop.ts';

/** Vertices of triangles that have come to cross go half way back so many times, and then all the way. */
const HALF_STEPS = 2;

/** A mesh without its noise. Only positions and normals change: seams stay shut, and no sound triangle comes to cross. */
export async function smoothMesh(
  { job, clock }: ComputeContext,
  data: MeshData,
  { rounds, crease }: { rounds: number; crease: number },
): Promise<Computed<MeshData>> {
  const mesh = await loadMeshShape(job.store, data);
  const { pointOfVertex, points } = await clock.time('connect', () => weldedOf(job, mesh));
  const given = { positions: mesh.positions, indices: points };
  const smoothed = await clock.time('smooth', () => denoised(job, given, rounds, crease));
  await clock.time('crossings', () => holdApart(job, given, smoothed));
  const positions = gathered(smoothed, pointOfVertex);

  const attributes: Attribute[] = [];
  for (const attribute of data.attributes.filter(({ name }) => name !== DEFECTS)) {
    if (attribute.name !== NORMAL || attribute.components !== 3) attributes.push(attribute);
    else {
      const { type, bytes } = await readColumn(job.store, attribute, 0, data.vertexCount);
      const normals = renewedNormals({ ...mesh, positions }, pointOfVertex, new Float32Array(asNumbers(type, bytes)));
      const { range } = new RangeTracker().add(normals);
      attributes.push({
        name: NORMAL,
        type: 'float32',
        components: 3,
        values: await putBlob(job.store, normals),
        range,
      });
    }
  }
  const { min, max } = boundsOfPoints(positions, mesh.indices);
  const bounds = { min: add(min, mesh.origin), max: add(max, mesh.origin) };
  const { coordinates: _, ...rest } = data;
  return {
    data: { ...rest, bounds, positions: await putBlob(job.store, positions), attributes },
    report: movesOf(given, smoothed),
  };
}

function gathered(triples: Float32Array, order: Uint32Array): Float32Array {
  return new Float32Array(gather(bytesOf(triples), 12, order).buffer);
}

/** Moves vertices back until the only triangles that meet are those that met before. */
async function holdApart(job: Job, given: Surface, positions: Float32Array): Promise<void> {
  const { indices } = given;
  const { isMet } = await findContacts(job, { positions, indices });
  let suspects: number[] = [];
  for (let at = isMet.indexOf(1); at >= 0; at = isMet.indexOf(1, at + 1)) suspects.push(at);
  if (suspects.length === 0) return;
  const wasMet = (await findContacts(job, given)).isMet;
  suspects = suspects.filter((triangle) => !wasMet[triangle]);
  for (let round = 0; suspects.length > 0; round++) {
    const pairs = await contactsNear(job, { positions, indices }, suspects, maxPairsOf(job));
    const crossed = pairs.filter((triangle, at) => !wasMet[triangle] && !wasMet[pairs[at ^ 1]]);
    const isMoved = new Uint8Array(positions.length / 3);
    for (const point of new Set(crossed.flatMap((triangle) => vectorAt(indices, triangle)))) {
      isMoved[point] = 1;
      for (let at = 3 * point; at < 3 * point + 3; at++)
        positions[at] = round < HALF_STEPS ? (positions[at] + given.positions[at]) / 2 : given.positions[at];
    }
    suspects = trianglesAt(indices, isMoved);
  }
}

/** Vertices that had one position and one normal still share theirs, so a texture's seams do not show. */
function renewedNormals({ positions, indices }: Surface, pointOfVertex: Uint32Array, old: Float32Array): Float32Array {
  const [sameNormal, welder] = [firstAtSamePosition(old), new VertexWelder(pointOfVertex.length)];
  const firsts: number[] = [];
  const shared = pointOfVertex.map(
    (point, vertex) => (firsts[welder.indexOf(point, sameNormal[vertex], 0)] ??= vertex),
  );
  const normals = new Float32Array(old.length);
  completeNormals(normals, positions, gatherWords(shared, indices));
  return gathered(normals, shared);
}

function movesOf({ positions, indices }: Surface, moved: Float32Array): { meanMove: number; largestMove: number } {
  let [sum, largestMove] = [0, 0];
  for (let corner = 0; corner < indices.length; corner++) {
    let squared = 0;
    for (let at = 3 * indices[corner], end = at + 3; at < end; at++) squared += (moved[at] - positions[at]) ** 2;
    sum += Math.sqrt(squared);
    largestMove = Math.max(largestMove, Math.sqrt(squared));
  }
  return { meanMove: sum / indices.length || 0, largestMove };
}
