import { InputError } from '../../../core/errors.ts';
import { counted } from '../../../core/wording.ts';
import { loadMeshShape, type MeshData } from '../../../geometry/mesh.ts';
import type { ComputeContext } from '../../context.ts';
import { closeMesh } from '../../repair/close-mesh.ts';
import { bodiesOfMesh } from '../bodies.ts';
import { type Census, withinLimits } from './limits.ts';
import { MeshBody } from './mesh-body.ts';
import type { SkeletonSolid, SolidOptions } from './solid.ts';

/** A body has at least this many voxels along its longest side, and more if it is too slender to have this many on its surface. */
const LEAST_RESOLUTION = 128;
const LEAST_BOUNDARY = 25_000;
/** Bodies that lie far apart share this many. */
const SHARED_BOUNDARY = 200_000;
/** The voxels are made no smaller by choice than gives this many cells, or solid voxels. */
const QUICK_CELLS = 2 ** 25;
const QUICK_VOXELS = 2 ** 21;
/** With fewer of its voxels off the boundary than this, a solid is mostly under five voxels wide. */
const LEAST_INNER_FRACTION = 0.35;

const isThin = ({ voxels, boundary }: Census): boolean => voxels - boundary < LEAST_INNER_FRACTION * voxels;

/** Whether the solid is on average thinner than half a fine voxel, as the slivers between a sheet and its cap are. */
function isSheet({ area }: MeshBody, { fine, voxelSize }: SkeletonSolid): boolean {
  return !fine || 4 * fine.runs.voxelCount * (voxelSize / fine.factor) ** 2 < area;
}

/** Starts from voxels that suit the body's slenderness, and makes them smaller while thin parts call for it. */
async function chosenSolid(body: MeshBody, leastSize: number, options: SolidOptions): Promise<SkeletonSolid> {
  const { limits, area, longestSide } = body;
  const quick = (wanted: number, most: number, census?: Census): number => {
    let size = Math.max(wanted, census ? census.voxelSize * Math.cbrt(census.voxels / QUICK_VOXELS) : 0);
    while (size < most && limits.cellsAt(size) > QUICK_CELLS) size *= 1.02;
    return limits.fitting(size, census);
  };
  const usual = longestSide / LEAST_RESOLUTION;
  const first = Math.max(leastSize, Math.min(usual, Math.sqrt(area / LEAST_BOUNDARY)));
  let solid = await body.solidAt(quick(first, usual), options);
  while (limits.passedAt(solid.voxelSize, solid))
    solid = await body.solidAt(limits.fitting(solid.voxelSize, solid), options);
  while (solid.isCrowded || isThin(solid) || isSheet(body, solid)) {
    const size = quick(solid.voxelSize / 2, solid.voxelSize, solid);
    if (size > solid.voxelSize / 1.25) break;
    const finer = await body.solidAt(size, options);
    if (limits.passedAt(size, finer)) break;
    solid = finer;
  }
  return solid;
}

/** The solid at a resolution that the user chose. If it has no interior, the message has a resolution that gives one. */
async function askedSolid(
  body: MeshBody,
  side: number,
  resolution: number,
  options: SolidOptions,
): Promise<SkeletonSolid> {
  const solid = await withinLimits(body.limits, side / resolution, side, (size) => body.solidAt(size, options));
  if (solid.voxels > solid.boundary || body.longestSide < side) return solid;
  const chosen = await chosenSolid(body, 0, options);
  if (isSheet(body, chosen)) return chosen;
  const better = Math.floor(side / chosen.voxelSize);
  if (better <= resolution) return solid;
  throw new InputError(`the mesh has no interior at a resolution of ${resolution}; use a resolution of ${better}`);
}

/** The solid that a mesh encloses: one for each group of parts that lies far from the others. */
export async function* meshSolids(
  context: ComputeContext,
  data: MeshData,
  options: SolidOptions,
): AsyncGenerator<SkeletonSolid> {
  const { job, clock } = context;
  const mesh = await clock.time('load', () => loadMeshShape(job.store, data));
  const closed = await clock.time('close', () => closeMesh(job, mesh));
  const { bodies: groups, strays } = bodiesOfMesh(closed, closed.partOfVertex, closed.partCount);
  const bodies = await clock.time('frame', () =>
    groups
      .filter((indices) => indices.length > 0)
      .map((indices) => new MeshBody(context, { ...closed, indices }))
      .filter(({ isFlat }) => !isFlat),
  );
  if (bodies.length === 0) throw new InputError('the mesh is flat, so it has no interior at any resolution');
  const side = bodies.reduce((longest, body) => Math.max(longest, body.longestSide), 0);
  const area = bodies.reduce((sum, body) => sum + body.area, 0);
  const leastSize = bodies.length > 1 ? Math.sqrt(area / SHARED_BOUNDARY) : 0;
  let found = 0;
  for (const body of bodies) {
    const solid = options.resolution
      ? await askedSolid(body, side, options.resolution, options)
      : await chosenSolid(body, leastSize, options);
    if (isSheet(body, solid)) continue;
    found++;
    yield solid;
  }
  if (found === 0)
    throw new InputError('the mesh has no interior at any resolution: it is too thin or encloses nothing');
  const left = strays + groups.length - found;
  if (left > 0)
    job.warn(`left out ${counted(left, 'stray speck or sheet', 'stray specks or sheets')}, far from the rest`);
}
