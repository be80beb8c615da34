import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { NORMAL, UV } from '../../geometry/attribute.ts';
import { diagonalOf, transformed, workingScale } from '../../geometry/bounds.ts';
import { loadMesh, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { NearWelder, ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import { channelsOf } from './channels.ts';
import type { WorkMesh } from './collapser.ts';
import { firstWithSameValues, splitWedges } from './wedges.ts';

/** The input in the form that the collapses need. */
export interface Prepared {
  /** The input, without triangles that repeat a position. Its triangles are those of `work`, in the same order. */
  source: Mesh;
  work: WorkMesh;
  /** Working units in one of the model's. */
  scale: number;
}

export async function prepare(
  job: Job,
  data: MeshData,
  target: number,
  sharpAngle: number | undefined,
): Promise<Prepared> {
  await job.advance('Preparing', 0);
  const loaded = await loadMesh(job.store, data);
  const welded = weldOpenEdges(loaded);
  await job.advance('Preparing', 0.3);
  const source = withoutDegenerates(loaded, welded);
  if (source.indices.length === 0) throw new InputError('every triangle of the mesh has two corners at one point');
  const scale = workingScale(data.bounds);
  const surface = {
    positions: transformed(source.positions, scale),
    indices: welded ? gatherWords(welded, source.indices) : source.indices,
  };

  const distinct = welded && findSeams(job, source, welded);
  await job.advance('Preparing', 0.6);

  const hasSeams = distinct?.some((first, vertex) => first !== welded?.[vertex]);
  const splits = { materials: source.triangleMaterials, sharpAngle };
  const maySplit = splits.materials !== undefined || sharpAngle !== undefined;
  const wedges = hasSeams || maySplit ? gatherWords(distinct ?? sequence(data.vertexCount), source.indices) : undefined;
  const extraWedges = wedges && maySplit ? splitWedges(surface, wedges, data.vertexCount, splits) : [];
  const channels = channelsOf(data, source, surface, target, extraWedges);
  return {
    source,
    scale,
    work: { ...surface, ...channels, wedges: hasSeams || extraWedges.length > 0 ? wedges : undefined },
  };
}

/**
 * Each vertex's first with the same position and attributes. Normals, and texture coordinates that no
 * texture uses, are taken off the mesh if they have a seam round nearly every face.
 */
function findSeams(job: Job, mesh: Mesh, welded: Uint32Array): Uint32Array {
  const hasTextures = mesh.materials?.some(({ textures }) => Object.keys(textures).length > 0);
  const names = (hasTextures ? [NORMAL] : [NORMAL, UV]).filter((name) =>
    mesh.columns.some((column) => column.name === name),
  );
  const distinct = firstWithSameValues(welded, mesh.columns);
  if (names.length === 0 || !isFaceted(welded, distinct)) return distinct;
  for (const name of names) {
    if (
      !isFaceted(
        welded,
        firstWithSameValues(
          welded,
          mesh.columns.filter((column) => column.name === name),
        ),
      )
    )
      continue;
    job.warn(
      `left out the ${name === UV ? 'texture coordinates' : 'normals'}: each face has its own, so no edge could collapse`,
    );
    mesh.columns = mesh.columns.filter((column) => column.name !== name);
  }
  return firstWithSameValues(welded, mesh.columns);
}

/**
 * Joins vertices at one position, but only along open edges: closed parts that merely touch stay apart.
 * Returns each vertex's first at its position, or undefined if nothing is joined.
 */
function weldOpenEdges(mesh: Mesh): Uint32Array | undefined {
  const balances = openVertices(mesh);
  const welded = sequence(balances.length);
  const open: number[] = [];
  for (let vertex = 0; vertex < balances.length; vertex++) if (balances[vertex] !== 0) open.push(vertex);
  const diagonal = diagonalOf(mesh.bounds);
  const welder = new NearWelder(mesh.positions, ROUNDING_TOLERANCE * diagonal, diagonal, open.length);
  for (const vertex of open) welded[vertex] = welder.join(vertex);
  return open.some((vertex) => welded[vertex] !== vertex) ? welded : undefined;
}

function withoutDegenerates(mesh: Mesh, welded: Uint32Array | undefined): Mesh {
  const { indices, triangleMaterials } = mesh;
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = welded ? welded[indices[at]] : indices[at];
    const b = welded ? welded[indices[at + 1]] : indices[at + 1];
    const c = welded ? welded[indices[at + 2]] : indices[at + 2];
    if (a === b || b === c || c === a) continue;
    if (3 * count < at) {
      for (let corner = 0; corner < 3; corner++) indices[3 * count + corner] = indices[at + corner];
      if (triangleMaterials) triangleMaterials[count] = triangleMaterials[at / 3];
    }
    count++;
  }
  return { ...mesh, indices: indices.subarray(0, 3 * count), triangleMaterials: triangleMaterials?.subarray(0, count) };
}

/** Whether most positions have three or more sets of values, so that seams would hold every vertex in place. */
function isFaceted(welded: Uint32Array, distinct: Uint32Array): boolean {
  const counts = new Uint8ClampedArray(welded.length);
  for (let vertex = 0; vertex < welded.length; vertex++) if (distinct[vertex] === vertex) counts[welded[vertex]]++;
  return 2 * counts.filter((count) => count >= 3).length > counts.filter(Boolean).length;
}
