import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { categoryColors } from '../../display/categories.ts';
import { COLOR, type Column, formatOf } from '../../geometry/attribute.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import type { GridFrame } from '../../geometry/grid-frame.ts';
import { loadMeshShape, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { brickBytes, bytesPerVoxel, checkMemory } from '../morphology/limits.ts';
import { gatherRanked, RANK_OVERHEAD, Ranks } from '../morphology/ranks.ts';
import { vertexLosses } from './cube-losses.ts';
import { SMOOTHING_ROUNDS } from './defaults.ts';
import { forEachFace, march, planSurface, type SurfacePlan } from './march.ts';
import { placeInWorld } from './place-in-world.ts';
import { restoreVolume } from './restore-volume.ts';
import { smoothed } from './smooth.ts';

/** Four sets of coordinates, two triangles with their areas, and three numbers. */
const VERTEX_BYTES = 92;

export async function volumeOfMesh(job: Job, data: MeshData): Promise<number> {
  return enclosedVolume(await loadMeshShape(job.store, data));
}

/**
 * The closed surface of a grid that has a voxel set, with the voxels' volume. Each vertex has the attributes of the
 * voxel behind it. It is marching cubes (Lorensen and Cline) and then smoothing, in time linear in the surface's
 * voxels.
 */
export async function surfaceOf(
  context: ComputeContext,
  grid: VoxelData,
  rounds = SMOOTHING_ROUNDS,
): Promise<MeshData> {
  const { job, clock } = context;
  const gridBytes = (2 + RANK_OVERHEAD) * brickBytes(grid) + 24 * grid.dims[0] * grid.dims[1];
  // A stored brick of 4,096 bytes has up to two thousand faces, which is near enough to advise by.
  if (gridBytes > job.memoryBudget)
    checkMemory(job, grid, { byArea: gridBytes + (VERTEX_BYTES * brickBytes(grid)) / 2 });
  const bits = await BitGrid.load(job, grid);
  const plan = await clock.time('mesh', () => planSurface(job, bits));
  const perVertex = bytesPerVoxel(grid.attributes);
  checkMemory(job, grid, { byArea: gridBytes + plan.vertexCount * (VERTEX_BYTES + perVertex) });
  await job.store.needRoom(plan.vertexCount * (36 + perVertex));
  return storeSurface(context, grid, bits, plan, rounds, (anchors) => columnsOf(job, grid, bits, anchors));
}

/** The surface of one segment of a labelled grid. */
export async function segmentSurface(
  context: ComputeContext,
  frame: GridFrame,
  bits: BitGrid,
  rounds: number,
): Promise<MeshData> {
  const { job, clock } = context;
  const plan = await clock.time('mesh', () => planSurface(job, bits));
  checkMemory(job, frame, { byArea: plan.vertexCount * VERTEX_BYTES });
  return storeSurface(context, frame, bits, plan, rounds, async () => []);
}

async function storeSurface(
  { job, clock }: ComputeContext,
  frame: GridFrame,
  bits: BitGrid,
  plan: SurfacePlan,
  rounds: number,
  columnsAt: (anchors: Float32Array) => Promise<Column[]>,
): Promise<MeshData> {
  checkMeshSize(plan.triangleCount, 'triangles');
  const { anchors, indices, cases } = await clock.time('mesh', () => march(job, plan));
  const faces = { anchors, indices, losses: vertexLosses(plan.vertexCount, indices, cases) };
  const columns = await clock.time('attributes', () => columnsAt(anchors));
  const positions = await clock.time('smooth', () => smoothed(job, bits, faces, rounds));
  await clock.time('smooth', () => restoreVolume(job, faces, positions));
  return storeMesh(job.store, { ...placeInWorld(frame, positions), indices, columns });
}

async function columnsOf(job: Job, grid: VoxelData, bits: BitGrid, middles: Float32Array): Promise<Column[]> {
  if (!grid.attributes?.length) return [];
  const [ranks, behind] = [new Ranks(bits), new Float64Array(middles.length / 3)];
  forEachFace(bits, middles, (vertex, x, y, z) => {
    behind[vertex] = ranks.of(x, y, z);
  });
  const columns: Column[] = [];
  for (const attribute of grid.attributes) {
    columns.push({ ...formatOf(attribute), bytes: await gatherRanked(job, attribute, behind) });
  }
  const labels = grid.attributes.findIndex(({ name }) => name === MATERIAL);
  if (labels >= 0 && !columns.some(({ name }) => name === COLOR)) {
    // Mesh formats know colours, but not a grid's materials.
    const { type, bytes } = columns[labels];
    const colors = categoryColors(grid.attributes[labels], asNumbers(type, bytes), grid.materials);
    columns.push({ name: COLOR, type: 'uint8', components: 3, bytes: colors });
  }
  return columns;
}
