import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { NORMAL, UV } from '../../geometry/attribute.ts';
import { workingScale } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { extentOfMesh } from '../../geometry/extent.ts';
import { loadMesh, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { NearWelder, ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { linked } from '../../geometry/topology/surface.ts';
import { facesToTurn, turnTriangle } from '../repair/orient/agree-faces.ts';
import { channelsOf } from './channels.ts';
import { findFlatFaces } from './flat-faces.ts';
import { mirroredTriangles } from './mirror-lines.ts';
import { at, type CornerLinks, type DecimateSpace, LIGHT_GRAIN, totalOf } from './space.ts';
import { firstWithSameValues, splitWedges } from './wedges.ts';
import type { WorkMesh } from './work-mesh.ts';

/** The input in the form that the collapses need. */
export interface Prepared {
  /** The input in working units, with its faces agreeing and without triangles that add nothing. Its triangles are those of `work`, in the same order. */
  source: Mesh;
  work: WorkMesh;
  /** Working units in one of the model's. */
  scale: number;
  /** Of the triangles of `work`, in the heap; and their sum. */
  areas: Float32Array;
  area: number;
  /** The positions of vertices on spikes and folds. They have too little area for an even sample to find, and give the largest distances. */
  tips: Float32Array;
  /** In working units: the main body's diagonal, or less for a slender one. */
  size: number;
}

/** A stray may lie this many times as far off as the rest is wide before the working units shrink to hold it. */
const MAX_STRAY_REACH = 2 ** 16;
const EXTENT_TRIANGLES = 20_000;
const OPEN_VERTICES_PER_RANGE = 4096;

export async function prepare(
  space: DecimateSpace,
  data: MeshData,
  target: number,
  sharpAngle: number | undefined,
): Promise<Prepared> {
  const { job, simd } = space;
  const { vertexCount } = data;
  await job.advance('Preparing', 0);
  const source = await loadIntoHeap(space, data);
  const { positions } = source;
  const extent = extentOfMesh(thinnedOut(space, source));
  const scale = Math.min(
    workingScale({ min: [0, 0, 0], max: extent.sides }),
    MAX_STRAY_REACH * workingScale(data.bounds),
  );
  const diagonal = scale * extent.diagonal;
  await space.inTurn(vertexCount, LIGHT_GRAIN, (first, end) =>
    simd.scalePoints(first, end, at(positions), at(positions), scale),
  );
  let open = await openVerticesOf(space, source);
  const welded = weldOpenEdges(positions, open, diagonal);
  await job.advance('Preparing', 0.3);
  await dropIdleTriangles(space, source, welded);
  if (source.indices.length === 0) throw new InputError('every triangle of the mesh has two corners at one point');
  const surface = {
    positions,
    indices: welded ? space.copy(space.gathered(welded, 1, source.indices)) : source.indices,
  };
  if (welded || source.indices.length < 3 * data.triangleCount) open = await openVerticesOf(space, surface);
  const areas = space.room(Float32Array, surface.indices.length / 3);

  return space.scoped(async () => {
    const links = await linkAgreeing(space, source, surface, open);
    const { area, tips } = await measure(space, areas, vertexCount);
    const holds = findFlatFaces(space, surface, { areas, area }, diagonal, target);
    const distinct = welded && findSeams(job, source, welded);
    await job.advance('Preparing', 0.6);

    const hasSeams = distinct?.some((first, vertex) => first !== welded?.[vertex]);
    const splits = {
      materials: source.triangleMaterials,
      mirrored: mirroredTriangles(source, areas, area / target),
      sharpAngle,
    };
    const maySplit = Object.values(splits).some((split) => split !== undefined);
    const wedges = hasSeams || maySplit ? gatherWords(distinct ?? sequence(vertexCount), source.indices) : undefined;
    const extraWedges = wedges && maySplit ? splitWedges(surface, links, wedges, vertexCount, splits) : [];
    const work = {
      ...surface,
      ...channelsOf(data, source, area, target, extraWedges),
      holds,
      wedges: hasSeams || extraWedges.length > 0 ? wedges : undefined,
      wedgeCount: vertexCount + extraWedges.length,
    };
    return { source, work, scale, areas, area, tips, size: Math.min(diagonal, Math.sqrt(area)) };
  });
}

async function loadIntoHeap(space: DecimateSpace, data: MeshData): Promise<Mesh> {
  const { store } = space.job;
  const [positions, indices] = [
    space.room(Float32Array, 3 * data.vertexCount),
    space.room(Uint32Array, 3 * data.triangleCount),
  ];
  await store.read(data.positions.blob, 0, positions);
  await store.read(data.indices.blob, 0, indices);
  return loadMesh(store, data, { origin: data.origin, bounds: data.bounds, positions, indices, columns: [] });
}

/** Every so many triangles of a large mesh. They tell its extent well enough for tolerances, in a fraction of the time. */
function thinnedOut(space: DecimateSpace, mesh: Surface): Surface {
  const step = Math.floor(mesh.indices.length / 3 / EXTENT_TRIANGLES);
  if (step < 2) return mesh;
  const corners = space.gathered(
    mesh.indices,
    3,
    sequence(EXTENT_TRIANGLES).map((index) => step * index),
  );
  const { numbers, firsts } = space.renumbered(corners, mesh.positions.length / 3);
  return { positions: space.gathered(mesh.positions, 3, space.gathered(corners, 1, firsts)), indices: numbers };
}

/** The vertices on an edge that has no twin running the other way. This binds the surface. */
function openVerticesOf(space: DecimateSpace, { positions, indices }: Surface): Promise<Uint32Array> {
  space.bind({ positions, indices });
  return space.scoped(async () => {
    const balances = space.filled(Uint32Array, positions.length / 3);
    await space.inTurn(indices.length / 3, LIGHT_GRAIN, (first, end) =>
      space.simd.addBalances(first, end, at(balances)),
    );
    return balances.slice(0, space.simd.listOpen(at(balances), balances.length));
  });
}

/** Fills `areas` for the surface that is bound. */
function measure(
  space: DecimateSpace,
  areas: Float32Array,
  vertexCount: number,
): Promise<{ area: number; tips: Float32Array }> {
  const { simd } = space;
  return space.scoped(async () => {
    const sums = space.filled(Float32Array, 4 * vertexCount);
    const area = await space.inTurn(areas.length, LIGHT_GRAIN, (first, end) =>
      simd.measureSurface(first, end, at(areas), at(sums)),
    );
    return { area, tips: sums.slice(0, 3 * simd.listTips(at(sums), vertexCount)) };
  });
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
function weldOpenEdges(positions: Float32Array, open: Uint32Array, diagonal: number): Uint32Array | undefined {
  const welder = new NearWelder(positions, ROUNDING_TOLERANCE * diagonal, diagonal, open.length);
  let welded: Uint32Array | undefined;
  for (let index = 0; index < open.length; index++) {
    const first = welder.join(open[index]);
    if (first === open[index]) continue;
    welded ??= sequence(positions.length / 3);
    welded[open[index]] = first;
  }
  return welded;
}

/** Links the corners of the welded `surface`, having turned there and in `source` the faces that disagree with most of their sheet. */
async function linkAgreeing(
  space: DecimateSpace,
  source: Mesh,
  { positions, indices }: Surface,
  open: Uint32Array,
): Promise<CornerLinks> {
  const { job } = space;
  const vertexCount = positions.length / 3;
  space.bind({ positions, indices });
  const links = await space.link(indices, vertexCount);
  if (totalOf(await space.inParallel('countClashes', open.length, OPEN_VERTICES_PER_RANGE, at(space.copy(open)))) === 0)
    return links;
  const welded = { mesh: source, collapsed: new Uint32Array(0), pointOfVertex: sequence(vertexCount), points: indices };
  const turns = await facesToTurn(job, await linked(job, welded));
  for (const corners of new Set([indices, source.indices]))
    for (let triangle = 0; triangle < turns.length; triangle++) if (turns[triangle]) turnTriangle(corners, triangle);
  return space.link(indices, vertexCount);
}

/** Takes off the mesh, which is bound, the triangles that repeat a position or an earlier triangle. */
function dropIdleTriangles(space: DecimateSpace, mesh: Mesh, welded: Uint32Array | undefined): Promise<void> {
  return space.scoped(async () => {
    const count = mesh.indices.length / 3;
    const [map, materials] = [
      welded && space.copy(welded),
      mesh.triangleMaterials && space.copy(mesh.triangleMaterials),
    ];
    space.bind({
      heads: space.filled(Int32Array, mesh.positions.length / 3, 255),
      nexts: space.room(Int32Array, count),
      keptTriangles: 0,
    });
    await space.inTurn(count, LIGHT_GRAIN, (first, end) =>
      space.simd.dropIdleTriangles(first, end, at(map), at(materials)),
    );
    mesh.indices = mesh.indices.subarray(0, 3 * space.read('keptTriangles'));
    mesh.triangleMaterials = materials?.slice(0, mesh.indices.length / 3);
  });
}

/** Whether most positions have three or more sets of values, so that seams would hold every vertex in place. */
function isFaceted(welded: Uint32Array, distinct: Uint32Array): boolean {
  const counts = new Uint8ClampedArray(welded.length);
  for (let vertex = 0; vertex < welded.length; vertex++) if (distinct[vertex] === vertex) counts[welded[vertex]]++;
  return 2 * counts.filter((count) => count >= 3).length > counts.filter(Boolean).length;
}
