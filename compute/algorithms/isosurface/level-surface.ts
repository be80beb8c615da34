import { InputError } from '../../core/errors.ts';
import { blobsIn } from '../../core/store.ts';
import { rounded } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { type Bounds, originFor, unionOf } from '../../geometry/bounds.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { inOrder } from '../../parallel/tasks.ts';
import type { ComputeContext, Computed } from '../context.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { combineGrids } from '../morphology/combine-bricks.ts';
import { storedInRange, workersForScan } from '../segmentation/stored-range.ts';
import type { LevelPiece } from './level-piece.ts';
import { planSurface, type SurfacePlan } from './march.ts';
import { MESH_LEVEL_PIECE } from './tasks.ts';

/** A piece ends with the slab that gives it this many. */
const PIECE_TRIANGLES = 300_000;

export interface IsoLevel {
  value: number;
  /** Whether the solid is where the values are lower, as air in a bowel or the inside of a distance field. */
  isBelow: boolean;
  /** On the scan's lattice. The solid ends at its border. */
  within?: BitGrid;
}

/**
 * The closed surface on which a scan has one value, by marching cubes with linear interpolation between voxels. It is
 * capped where the solid leaves the scan. Time is linear in the voxels. Workers make it in pieces, so neither the scan
 * nor the mesh is ever whole in memory.
 */
export async function levelSurface(
  { job, clock }: ComputeContext,
  grid: VoxelData,
  attribute: Attribute,
  { value: level, isBelow, within }: IsoLevel,
): Promise<Computed<MeshData>> {
  const range = isBelow ? { min: -Infinity, max: level } : { min: level, max: Infinity };
  const found = await clock.time('classify', () => storedInRange(job, grid, attribute, range));
  const bits = within ? combineGrids('intersect', found, within) : found;
  const plan = await clock.time('count', () => planSurface(job, bits));
  const { vertexCount, triangleCount } = plan;
  if (vertexCount === 0)
    throw new InputError(`no voxel${within ? ' in the mask' : ''} is ${isBelow ? 'below' : 'above'} ${rounded(level)}`);
  checkMeshSize(triangleCount, 'triangles');
  await job.store.needRoom(12 * (vertexCount + triangleCount));

  const solid = await bits.store(job, grid);
  const origin = originFor(solid.bounds as Bounds);
  const blobs = { positions: await job.store.create(), indices: await job.store.create() };
  const whole = {
    grid,
    attribute,
    level,
    solid,
    origin,
    blobs,
    vertices: [...plan.vertices],
    triangles: [...plan.triangles],
  };
  const requests = slabRunsOf(plan).map((run) => ({ ...whole, ...run }));
  const pieces: LevelPiece[] = [];
  await clock.time('mesh', async () => {
    for await (const piece of inOrder(job, MESH_LEVEL_PIECE, requests, workersForScan(grid)))
      await job.advance('Meshing', pieces.push(piece) / requests.length);
  });
  for (const { blob } of blobsIn(solid)) await job.store.remove(blob);
  return {
    data: {
      kind: 'mesh',
      origin,
      bounds: unionOf(pieces.map(({ bounds }) => bounds)),
      vertexCount,
      triangleCount,
      positions: { blob: blobs.positions, bytes: 12 * vertexCount },
      indices: { blob: blobs.indices, bytes: 12 * triangleCount },
      attributes: [],
    },
    report: { volume: pieces.reduce((sum, { volume }) => sum + volume, 0) },
  };
}

function slabRunsOf({ triangles, triangleCount }: SurfacePlan): { firstSlab: number; endSlab: number }[] {
  const before = (slab: number): number => triangles[BRICK_SIDE * slab] ?? triangleCount;
  const runs = [];
  for (let firstSlab = 0, endSlab = 1; before(firstSlab) < triangleCount; endSlab++) {
    if (before(endSlab) < Math.min(triangleCount, before(firstSlab) + PIECE_TRIANGLES)) continue;
    runs.push({ firstSlab, endSlab });
    firstSlab = endSlab;
  }
  return runs;
}
