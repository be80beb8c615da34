import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { NORMAL, UV } from '../../geometry/attribute.ts';
import { transformed, workingScale } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { areasOf } from '../../geometry/distance/surface-samples.ts';
import { extentOfMesh } from '../../geometry/extent.ts';
import { loadMesh, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { NearWelder, ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import { linked } from '../../geometry/topology/surface.ts';
import { facesToTurn, hasClash, trianglesOnOpenEdges, turnTriangle } from '../repair/orient/agree-faces.ts';
import { packed } from './batches.ts';
import { channelsOf } from './channels.ts';
import { MAX_VALENCE, type WorkMesh } from './collapser.ts';
import { findFlatFaces } from './flat-faces.ts';
import { mirroredTriangles } from './mirror-lines.ts';
import { firstWithSameValues, splitWedges } from './wedges.ts';

/** The input in the form that the collapses need. */
export interface Prepared {
  /** The input, with its faces agreeing and without triangles that add nothing. Its triangles are those of `work`, in the same order. */
  source: Mesh;
  work: WorkMesh;
  /** Working units in one of the model's. */
  scale: number;
  /** Of the triangles of `work`. */
  areas: Float32Array;
  /** In working units: the main body's diagonal, or less for a slender one. */
  size: number;
}

/** A stray may lie this many times as far off as the rest is wide before the working units shrink to hold it. */
const MAX_STRAY_REACH = 2 ** 16;
const EXTENT_TRIANGLES = 20_000;

export async function prepare(
  job: Job,
  data: MeshData,
  target: number,
  sharpAngle: number | undefined,
): Promise<Prepared> {
  await job.advance('Preparing', 0);
  const loaded = await loadMesh(job.store, data);
  const extent = extentOfMesh(thinnedOut(loaded));
  const open = openVertices(loaded);
  const welded = weldOpenEdges(loaded, open, extent.diagonal);
  await job.advance('Preparing', 0.3);
  const source = withoutIdleTriangles(loaded, welded);
  if (source.indices.length === 0) throw new InputError('every triangle of the mesh has two corners at one point');
  const scale = Math.min(
    workingScale({ min: [0, 0, 0], max: extent.sides }),
    MAX_STRAY_REACH * workingScale(data.bounds),
  );
  const surface = {
    positions: transformed(source.positions, scale),
    indices: welded ? gatherWords(welded, source.indices) : source.indices,
  };
  await turnFlippedFaces(
    job,
    source,
    surface,
    welded || source.indices.length < loaded.indices.length ? openVertices(surface) : open,
  );
  const areas = areasOf(surface);
  let area = 0;
  for (let triangle = 0; triangle < areas.length; triangle++) area += areas[triangle];
  const holds = findFlatFaces(surface, areas, scale * extent.diagonal, target);

  const distinct = welded && findSeams(job, source, welded);
  await job.advance('Preparing', 0.6);

  const hasSeams = distinct?.some((first, vertex) => first !== welded?.[vertex]);
  const splits = {
    materials: source.triangleMaterials,
    mirrored: mirroredTriangles(source, areas, area / target),
    sharpAngle,
  };
  const maySplit = Object.values(splits).some((split) => split !== undefined);
  const wedges = hasSeams || maySplit ? gatherWords(distinct ?? sequence(data.vertexCount), source.indices) : undefined;
  const extraWedges = wedges && maySplit ? splitWedges(surface, wedges, data.vertexCount, splits) : [];
  const channels = channelsOf(data, source, surface, target, extraWedges);
  return {
    source,
    scale,
    areas,
    size: Math.min(scale * extent.diagonal, Math.sqrt(area)),
    work: { ...surface, ...channels, holds, wedges: hasSeams || extraWedges.length > 0 ? wedges : undefined },
  };
}

/** Every so many triangles of a large mesh. They tell its extent well enough for tolerances, in a fraction of the time. */
function thinnedOut(mesh: Surface): Surface {
  const step = Math.floor(mesh.indices.length / 3 / EXTENT_TRIANGLES);
  if (step < 2) return mesh;
  const indices = new Uint32Array(3 * EXTENT_TRIANGLES).map(
    (_, at) => mesh.indices[3 * step * Math.floor(at / 3) + (at % 3)],
  );
  return packed({ positions: mesh.positions, indices });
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
function weldOpenEdges(mesh: Mesh, balances: Int32Array, diagonal: number): Uint32Array | undefined {
  const welded = sequence(balances.length);
  const open: number[] = [];
  for (let vertex = 0; vertex < balances.length; vertex++) if (balances[vertex] !== 0) open.push(vertex);
  const welder = new NearWelder(mesh.positions, ROUNDING_TOLERANCE * diagonal, diagonal, open.length);
  for (const vertex of open) welded[vertex] = welder.join(vertex);
  return open.some((vertex) => welded[vertex] !== vertex) ? welded : undefined;
}

/** Turns, in `source` and in its welded `surface`, the faces that disagree with most of their sheet. */
async function turnFlippedFaces(job: Job, source: Mesh, { indices }: Surface, open: Int32Array): Promise<void> {
  const welded = { mesh: source, collapsed: new Uint32Array(0), pointOfVertex: sequence(open.length), points: indices };
  if (!hasClash(await linked(job, { ...welded, points: trianglesOnOpenEdges(indices, open) }))) return;
  const turns = await facesToTurn(job, await linked(job, welded));
  for (const corners of new Set([indices, source.indices]))
    for (let triangle = 0; triangle < turns.length; triangle++) if (turns[triangle]) turnTriangle(corners, triangle);
}

/**
 * Drops, in place, the triangles that repeat a position or an earlier triangle. Each of the others then starts at its
 * least vertex, so the result does not depend on which corner the file gave first.
 */
function withoutIdleTriangles(mesh: Mesh, welded: Uint32Array | undefined): Mesh {
  const { indices, triangleMaterials } = mesh;
  // The triangles that are kept, listed under their least vertex.
  const heads = new Int32Array(mesh.positions.length / 3).fill(-1);
  const nexts = new Int32Array(indices.length / 3);
  const pointAt = (corner: number): number => (welded ? welded[indices[corner]] : indices[corner]);
  const isListed = (least: number, next: number, last: number): boolean => {
    for (let other = heads[least], tries = 0; other >= 0 && tries < MAX_VALENCE; other = nexts[other], tries++)
      if (pointAt(3 * other + 1) === next && pointAt(3 * other + 2) === last) return true;
    return false;
  };
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = pointAt(at);
    const b = pointAt(at + 1);
    const c = pointAt(at + 2);
    if (a === b || b === c || c === a) continue;
    const least = Math.min(a, b, c);
    const first = least === a ? 0 : least === b ? 1 : 2;
    if (isListed(least, first === 0 ? b : first === 1 ? c : a, first === 0 ? c : first === 1 ? a : b)) continue;
    nexts[count] = heads[least];
    heads[least] = count;
    const next = indices[at + ((first + 1) % 3)];
    const last = indices[at + ((first + 2) % 3)];
    indices[3 * count] = indices[at + first];
    indices[3 * count + 1] = next;
    indices[3 * count + 2] = last;
    if (triangleMaterials) triangleMaterials[count] = triangleMaterials[at / 3];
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
