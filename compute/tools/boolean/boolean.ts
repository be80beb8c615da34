import { combineMeshes, MISSES } from '../../algorithms/boolean/combine-meshes.ts';
import { UNUSED_RESOLUTION } from '../../algorithms/boolean/exact-solids.ts';
import { BitGrid } from '../../algorithms/morphology/bit-grid.ts';
import { combineBricks } from '../../algorithms/morphology/combine-bricks.ts';
import { brickBytes, checkMemory, checkSide } from '../../algorithms/morphology/limits.ts';
import { removalBytes, removeVoxels } from '../../algorithms/morphology/remove-voxels.ts';
import { bricksOfSlab, Resampler, reframed } from '../../algorithms/morphology/resample.ts';
import { unite } from '../../algorithms/morphology/unite.ts';
import { meshOn, thinnestOf } from '../../algorithms/solids/mesh-solid.ts';
import { type Bounds, boundsOfPoints, boxCorners, unionOf } from '../../geometry/bounds.ts';
import { type GridFrame, gridToWorld, voxelVolume, worldToGrid } from '../../geometry/grid-frame.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { vec3 } from '../../geometry/vector.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolFunction } from '../define-tool.ts';
import { removal, type SolidEdit, solidTool, volumeReport } from '../shared/solid-tool.ts';
import type { booleanTool } from './declaration.ts';

export const run: ToolFunction<typeof booleanTool> = (context, inputs, parameters) => {
  const { solid, other } = inputs;
  const operation = parameters.operation;
  const keepsMesh = solid.kind === 'mesh' || (other.kind === 'mesh' && operation === 'union');
  if (!parameters.mesh || !keepsMesh) return combineVoxels(context, inputs, parameters);
  if (parameters.resolution !== undefined) context.job.warn(UNUSED_RESOLUTION);
  return combineMeshes(context, [solid, other], operation);
};

const editGrid: SolidEdit<typeof booleanTool> = async (context, grid, parameters, inputs) => {
  const { job } = context;
  const operation = parameters.operation;
  const given = inputs.other;
  const frame = operation === 'union' ? frameOfBoth(grid, given) : grid;
  checkSide(grid, frame);
  const { grid: other, thin } =
    given.kind === 'voxels' ? { grid: given, thin: undefined } : await meshOn(context, given, frame);
  const excess = (await thin?.excessIn(job, grid)) ?? 0;
  if (operation === 'union') {
    const data = await unite(job, frame, [grid, other]);
    if (data.voxelCount === grid.voxelCount)
      job.warn('nothing was added: the other solid has no voxel outside the first');
    return { data, report: volumeReport(grid, data, 'added', ((await thin?.excessIn(job, other)) ?? 0) - excess) };
  }

  checkMemory(job, grid, { byArea: brickBytes(other) + removalBytes(grid) });
  const resampler = new Resampler(await BitGrid.load(job, other), other, grid);
  const data = await removeVoxels(job, grid, 'Combining', async ({ bits, slab, advance }) => {
    for (const [brick, low] of bricksOfSlab(bits, slab)) {
      if (!bits.bricks[brick]) continue;
      bits.bricks[brick] = combineBricks(operation, bits.bricks[brick], resampler.brick(low));
      await advance(low[0] / grid.dims[0]);
    }
  });
  const measured =
    (grid.voxelCount - data.voxelCount) * voxelVolume(grid) + (operation === 'subtract' ? -excess : excess);
  return { ...removal(context, grid, data, MISSES[operation]), ...(excess !== 0 && { measured }) };
};

const combineVoxels = solidTool<typeof booleanTool>('combine', editGrid, ({ job }, { other }) => ({
  cutter: (voxelSize) => (other.kind === 'mesh' ? thinnestOf(job, other, voxelSize) : undefined),
}));

/** The grid's frame, with whole voxels added on each side until it holds the other solid. */
function frameOfBoth(grid: VoxelData, other: VoxelData | MeshData): GridFrame {
  if (!other.bounds) return grid;
  const within = (corners: Bounds, from?: GridFrame): Bounds =>
    boundsOfPoints(
      boxCorners(corners.min, corners.max).flatMap((at) => worldToGrid(grid, from ? gridToWorld(from, at) : at)),
    );
  // Both boxes hold an oblique grid's voxels, and either may be the tighter.
  const loose = within(other.bounds);
  const tight = other.kind === 'voxels' ? within({ min: [0, 0, 0], max: other.dims }, other) : loose;
  const needed = {
    min: vec3((axis) => Math.round(Math.max(loose.min[axis], tight.min[axis]) - 1e-3)),
    max: vec3((axis) => Math.round(Math.min(loose.max[axis], tight.max[axis]) + 1e-3)),
  };
  const { min, max } = unionOf([{ min: [0, 0, 0], max: grid.dims }, needed]);
  return reframed(grid, min, max);
}
