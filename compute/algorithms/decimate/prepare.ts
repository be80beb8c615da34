import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { piecesOf } from '../../core/store.ts';
import { NORMAL, UV } from '../../geometry/attribute.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { loadMesh, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { NearWelder, ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { linked } from '../../geometry/topology/surface.ts';
import { BodySize, toWorkingUnits } from './body-size.ts';
import { channelsOf } from './channels.ts';
import { findFlatFaces } from './flat-faces.ts';
import { mirroredTriangles } from './mirror-lines.ts';
import { AreaSampler } from './sampler.ts';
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
  /** Of `work`. */
  sampler: AreaSampler;
  /** The positions of vertices on spikes and folds. They have too little area for an even sample to find, and give the largest distances. */
  tips: Float32Array;
  size: BodySize;
}

const OPEN_VERTICES_PER_RANGE = 4096;

export async function prepare(
  space: DecimateSpace,
  data: MeshData,
  target: number,
  sharpAngle: number | undefined,
): Promise<Prepared> {
  const { job } = space;
  const { vertexCount } = data;
  await job.advance('Preparing', 0);
  space.startThreads('prepare');
  const source = await loadIntoHeap(space, data);
  const { positions } = source;
  const { scale, diagonal, leastDiagonal } = await toWorkingUnits(space, source);
  const open = await space.scoped(async () => {
    const balances = space.filled(Uint32Array, vertexCount);
    space.bind({ indices: source.indices });
    await space.skim('addBalances', vertexCount, data.triangleCount, at(balances));
    return space.listed(balances, 'listOpen', at(balances));
  });
  const welded = weldOpenEdges(positions, open, diagonal);
  await job.advance('Preparing', 0.3);
  const surface = await withoutIdleTriangles(space, source, welded);
  if (surface.indices.length === 0) throw new InputError('every triangle of the mesh has two corners at one point');
  const sampler = await AreaSampler.of(space, surface);
  const { area, areas } = sampler;

  return space.scoped(async () => {
    const links = await linkAgreeing(space, source, surface, open);
    const tips = await tipsOf(space, surface);
    const holds = await findFlatFaces(space, sampler, vertexCount, diagonal, target);
    const distinct = welded && source.columns.length > 0 ? findSeams(job, source, welded) : undefined;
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
    return { source, work, scale, sampler, tips, size: new BodySize(space, surface, area, leastDiagonal) };
  });
}

async function loadIntoHeap(space: DecimateSpace, data: MeshData): Promise<Mesh> {
  const { store } = space.job;
  const [positions, indices] = [
    space.room(Float32Array, 3 * data.vertexCount),
    space.room(Uint32Array, 3 * data.triangleCount),
  ];
  for (const [{ blob }, array] of [
    [data.positions, positions],
    [data.indices, indices],
  ] as const) {
    for (const [offset, piece] of piecesOf(array)) {
      await store.read(blob, offset, piece);
      await space.job.advance('Preparing', 0);
    }
  }
  return loadMesh(store, data, { origin: data.origin, bounds: data.bounds, positions, indices, columns: [] });
}

/** Of the surface that is bound. */
function tipsOf(space: DecimateSpace, { positions, indices }: Surface): Promise<Float32Array> {
  return space.scoped(async () => {
    const count = positions.length / 3;
    const [sums, found] = [space.filled(Float32Array, 4 * count), space.room(Uint32Array, count)];
    await space.skim('sumNormals', count, indices.length / 3, at(sums));
    const tips = await space.listed(found, 'listTips', at(sums), at(found));
    return space.gathered(positions, 3, tips);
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
  const { facesToTurn, turnTriangle } = await import('../repair/orient/agree-faces.ts');
  const welded = { mesh: source, collapsed: new Uint32Array(0), pointOfVertex: sequence(vertexCount), points: indices };
  const turns = await facesToTurn(job, await linked(job, welded));
  for (const corners of new Set([indices, source.indices]))
    for (let triangle = 0; triangle < turns.length; triangle++) if (turns[triangle]) turnTriangle(corners, triangle);
  return space.link(indices, vertexCount);
}

/** Takes off `source` the triangles that repeat a position or an earlier triangle, and returns it welded. */
async function withoutIdleTriangles(
  space: DecimateSpace,
  source: Mesh,
  welded: Uint32Array | undefined,
): Promise<Surface> {
  const { positions } = source;
  const [count, vertexCount] = [source.indices.length / 3, positions.length / 3];
  // Only attributes need the vertices that welding joins.
  const indices = welded && source.columns.length > 0 ? space.room(Uint32Array, 3 * count) : source.indices;
  const isApart = indices !== source.indices;
  const left = await space.scoped(async () => {
    space.bind({ indices, heads: space.filled(Int32Array, vertexCount, 255), nexts: space.room(Int32Array, count) });
    const map = welded && space.copy(welded);
    const flat = totalOf(await space.inParallel('weldTriangles', count, LIGHT_GRAIN, at(source.indices), at(map)));
    const marked = flat + (await space.skim('markTwins', vertexCount, count));
    if (marked === 0) return count;
    const materials = source.triangleMaterials && space.copy(source.triangleMaterials);
    for (const items of [materials, isApart ? source.indices : undefined, indices])
      if (items) space.simd.dropMarked(at(items), items.byteLength / count, count);
    source.triangleMaterials = materials?.slice(0, count - marked);
    return count - marked;
  });
  source.indices = source.indices.subarray(0, 3 * left);
  return { positions, indices: isApart ? indices.subarray(0, 3 * left) : source.indices };
}

/** Whether most positions have three or more sets of values, so that seams would hold every vertex in place. */
function isFaceted(welded: Uint32Array, distinct: Uint32Array): boolean {
  const counts = new Uint8ClampedArray(welded.length);
  for (let vertex = 0; vertex < welded.length; vertex++) if (distinct[vertex] === vertex) counts[welded[vertex]]++;
  return 2 * counts.filter((count) => count >= 3).length > counts.filter(Boolean).length;
}
