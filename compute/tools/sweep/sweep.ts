import { UsageError } from '../../core/errors.ts';
import { getBlob } from '../../core/store.ts';
import { centreOf } from '../../geometry/bounds.ts';
import type { Quaternion } from '../../geometry/camera.ts';
import type { ParameterValues } from '../../geometry/layer.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { loadSlab } from '../../geometry/voxel-grid.ts';
import type { ToolContext } from '../declaration.ts';
import { combineBricks } from '../voxel-editing/combine-bricks.ts';
import { unitVector } from '../voxel-editing/direction.ts';
import { removeVoxels } from '../voxel-editing/remove-voxels.ts';
import { removal, solidTool } from '../voxel-editing/solid-tool.ts';
import { solidGrid } from '../voxelize/solid-grid.ts';
import { MovingTool } from './moving-tool.ts';
import { NO_TURN, POSE_NUMBERS, type Pose } from './poses.ts';
import { spunMesh } from './spun-mesh.ts';
import { READ_POSES } from './tasks.ts';

/** Of each approximation of a curve, in voxels. */
const TOLERANCE = 0.08;

export const sweepTool = solidTool('sweep', async (context, grid, parameters, inputs) => {
  const { job } = context;
  const path = await pathOf(context, parameters);
  const given = await loadMeshShape(job.store, inputs.tool as MeshData);
  const tolerance = TOLERANCE * Math.min(...grid.voxelSize);
  const spinAxis = ['x', 'y', 'z'].indexOf(parameters.spin as string);
  const isInPlace = parameters.poses === undefined && parameters.from === undefined;
  const pivot = (parameters.pivot ?? (isInPlace ? centreOf(given.bounds) : [0, 0, 0])) as Vec3;
  const tool = new MovingTool(spinAxis < 0 ? given : spunMesh(given, spinAxis, pivot, tolerance), grid, tolerance);

  const atStart = await solidGrid(context, tool.at(path[0]), grid);
  const swept = await removeVoxels(job, grid, 'Sweeping', async (edit) => {
    const [own, tools] = [edit.bits.slab(edit.slab), await loadSlab(job.store, atStart, edit.slab)];
    edit.bits.setSlab(edit.slab, (brick) => combineBricks('subtract', own(brick), tools(brick)));
    await tool.sweep(edit, path);
  });
  const { facts } = removal(context, grid, swept, 'the tool does not reach the solid');
  const travel = path.slice(1).reduce((sum, { place }, at) => sum + length(subtract(place, path[at].place)), 0);
  return { data: swept, facts: { ...facts, poseCount: path.length, travel } };
});

async function pathOf(
  { job, up, runTask }: ToolContext,
  { poses, from, direction, depth }: ParameterValues,
): Promise<Pose[]> {
  if (poses === undefined) {
    const start = (from ?? [0, 0, 0]) as Vec3;
    const heading = unitVector((direction ?? (up === 'y' ? [0, -1, 0] : [0, 0, -1])) as number[], 'direction');
    return [start, add(start, scale(heading, depth as number))].map((place) => ({ place, turn: NO_TURN }));
  }
  if (from || direction) throw new UsageError('a start and a direction go with a depth, not with poses');
  const numbers = await getBlob(job.store, await runTask(READ_POSES, poses as string, null), Float64Array);
  return Array.from({ length: numbers.length / POSE_NUMBERS }, (_, index) => {
    const values = numbers.subarray(POSE_NUMBERS * index, POSE_NUMBERS * (index + 1));
    return { place: vectorAt(values, 0), turn: [...values.subarray(3)] as Quaternion };
  });
}
