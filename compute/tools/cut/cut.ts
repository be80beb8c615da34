import { cutMesh, MISSED } from '../../algorithms/boolean/cut-mesh.ts';
import { UNUSED_RESOLUTION } from '../../algorithms/boolean/exact-solids.ts';
import { removeVoxels } from '../../algorithms/morphology/remove-voxels.ts';
import { type Bounds, centreOf } from '../../geometry/bounds.ts';
import { WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import { measureExtent } from '../../geometry/layer.ts';
import { dot, vec3 } from '../../geometry/vector.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolFunction } from '../define-tool.ts';
import { unitVector } from '../shared/direction.ts';
import { removal, solidTool } from '../shared/solid-tool.ts';
import type { cut } from './declaration.ts';

export const run: ToolFunction<typeof cut> = async (context, inputs, parameters) => {
  const { solid } = inputs;
  if (solid.kind !== 'mesh' || !parameters.mesh) return cutVoxels(context, inputs, parameters);
  if (parameters.resolution !== undefined) context.job.warn(UNUSED_RESOLUTION);
  const normal = unitVector(parameters.normal, 'normal');
  const at = parameters.at ?? centreOf((await measureExtent(context.job, solid)).bounds);
  return cutMesh(context, solid, at, normal, parameters.both);
};

const cutVoxels = solidTool<typeof cut>('cut', async (context, grid, parameters) => {
  const normal = unitVector(parameters.normal, 'normal');
  const at = worldToGrid(grid, parameters.at ?? centreOf(grid.bounds as Bounds));
  const slope = vec3((axis) => dot(normal, (grid.axes ?? WORLD_AXES)[axis]) * grid.voxelSize[axis]);
  // Centres on the plane stay, whatever the rounding.
  const level = dot(slope, at) + 1e-7 * Math.min(...grid.voxelSize);

  const without = (side: 'front' | 'back'): Promise<VoxelData> =>
    removeVoxels(context.job, grid, 'Cutting', ({ bits, firstZ, endZ }) => {
      for (let z = firstZ; z < endZ; z++) {
        for (let y = 0; y < grid.dims[1]; y++) {
          const rest = level - slope[1] * (y + 0.5) - slope[2] * (z + 0.5);
          const crossing = slope[0] === 0 ? (rest < 0 ? -Infinity : Infinity) : rest / slope[0];
          const boundary = Math.round(crossing);
          if (slope[0] >= 0 === (side === 'front')) bits.clearBetween(boundary, Infinity, y, z);
          else bits.clearBetween(-Infinity, boundary, y, z);
        }
      }
    });

  const kept = await without('front');
  const result = removal(context, grid, kept, MISSED);
  if (!parameters.both || kept.voxelCount === grid.voxelCount) return result;
  return { ...result, extras: [{ suffix: 'offcut', data: await without('back') }] };
});
