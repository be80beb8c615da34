import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';
import { warnOfCaps, warnOfPoorSolid } from '../voxelize/poor-solid.ts';
import { meshSolid, type Refinement, type VoxelizedMesh } from './mesh-solid.ts';

/** In faces of voxels. Less thin wall than this is a scan's noise, or the tip of a blade. */
const NOTABLE_AREA = 2000;

/** A tool's first input as a grid with a voxel set, and what else is known of it if it was a mesh. */
export type VoxelSolid = Pick<VoxelizedMesh, 'grid'> & Partial<VoxelizedMesh>;

/** A mesh keeps its walls and gaps, however thin. */
export async function loadSolid(
  context: ComputeContext,
  input: MeshData | VoxelData,
  resolution?: number,
  refinement?: Refinement,
): Promise<VoxelSolid> {
  const { job } = context;
  if (input.kind === 'mesh') {
    const solid = await meshSolid(context, input, resolution, refinement);
    if (solid.grid.voxelCount === 0 || (resolution !== undefined && solid.centreCount === 0)) {
      // Voxelize only warns of an empty result, with a resolution that would work. Here it is the end.
      warnOfPoorSolid(job, solid.closed, { ...solid.grid, voxelCount: 0 });
      throw new InputError(job.warnings.at(-1) ?? 'no voxel has its centre inside the mesh');
    }
    warnOfCaps(job, solid.closed);
    return solid;
  }
  if (input.voxelCount === 0) throw new InputError('the solid has no voxels');
  if (resolution !== undefined) job.warn('the resolution was not used: the solid is a grid already');
  return { grid: input };
}

export async function solidOf(
  context: ComputeContext,
  input: MeshData | VoxelData,
  resolution?: number,
): Promise<VoxelData> {
  const solid = await loadSolid(context, input, resolution);
  noteThinWalls(context.job, solid);
  return solid.grid;
}

export function noteThinWalls(job: Job, { grid, thin }: VoxelSolid): void {
  if (!thin || thin.lostArea < NOTABLE_AREA) return;
  const [side] = grid.voxelSize;
  const thickness = (side * thin.lostMoment) / thin.lostArea;
  job.warn(
    `walls of about ${rounded(thickness, 2)} are kept as one layer of voxels, which is ${rounded(side, 2)} thick`,
  );
}
