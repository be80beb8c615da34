import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { categoryColors } from '../../display/categories.ts';
import { COLOR, type Column, formatOf } from '../../geometry/attribute.ts';
import { boundsOfPoints, originFor } from '../../geometry/bounds.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import { WORLD_AXES, worldBounds } from '../../geometry/grid-frame.ts';
import { loadMeshShape, type Mesh, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { add, scale, subtract } from '../../geometry/vector.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { brickBytes, bytesPerVoxel, checkMemory } from '../morphology/limits.ts';
import { gatherRanked, RANK_OVERHEAD, Ranks } from '../morphology/ranks.ts';
import { SMOOTHING_ROUNDS } from './defaults.ts';
import { countFaces, forEachFace, march } from './march.ts';
import { restoreVolume } from './restore-volume.ts';
import { smoothed } from './smooth.ts';

/** Four sets of coordinates, two triangles with their areas, and three numbers. */
const VERTEX_BYTES = 92;

export async function volumeOfMesh(job: Job, data: MeshData): Promise<number> {
  return enclosedVolume(await loadMeshShape(job.store, data));
}

/** The closed surface of a grid that has a voxel set, with the voxels' volume. Each vertex has the attributes of the voxel behind it. */
export async function surfaceOf(
  { job, clock }: ComputeContext,
  grid: VoxelData,
  rounds = SMOOTHING_ROUNDS,
): Promise<MeshData> {
  const gridBytes = (1 + RANK_OVERHEAD) * brickBytes(grid) + 24 * grid.dims[0] * grid.dims[1];
  // A stored brick of 4,096 bytes has up to two thousand faces, which is near enough to advise by.
  if (gridBytes > job.memoryBudget)
    checkMemory(job, grid, { byArea: gridBytes + (VERTEX_BYTES * brickBytes(grid)) / 2 });
  const bits = await BitGrid.load(job, grid);
  const vertexCount = await clock.time('mesh', () => countFaces(job, bits));
  const perVertex = bytesPerVoxel(grid.attributes);
  checkMemory(job, grid, { byArea: gridBytes + vertexCount * (VERTEX_BYTES + perVertex) });
  checkMeshSize(2 * vertexCount, 'triangles');
  await job.store.needRoom(vertexCount * (36 + perVertex));

  const faces = await clock.time('mesh', () => march(job, bits, vertexCount));
  const columns = await clock.time('attributes', () => columnsOf(job, grid, bits, faces.anchors));
  const positions = await clock.time('smooth', () => smoothed(job, bits, faces, rounds));
  await clock.time('smooth', () => restoreVolume(job, faces, positions));
  return storeMesh(job.store, { ...placeInWorld(grid, positions), indices: faces.indices, columns });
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

/** Changes `positions` in place. */
function placeInWorld(grid: VoxelData, positions: Float32Array): Pick<Mesh, 'origin' | 'bounds' | 'positions'> {
  const origin = originFor(worldBounds(grid, boundsOfPoints(positions)));
  const start = subtract(grid.origin, origin);
  const [u, v, w] = (grid.axes ?? WORLD_AXES).map((direction, axis) => scale(direction, grid.voxelSize[axis]));
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    for (let c = 0; c < 3; c++) positions[at + c] = start[c] + x * u[c] + y * v[c] + z * w[c];
  }
  const { min, max } = boundsOfPoints(positions);
  return { origin, bounds: { min: add(min, origin), max: add(max, origin) }, positions };
}
