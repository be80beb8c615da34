import { counted, rounded } from '../../core/wording.ts';
import { atDetail } from '../../geometry/curves.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolFunction } from '../declaration.ts';
import { findCriticalPoints } from './field/critical-points.ts';
import { computeField } from './field/field.ts';
import type { FieldSettings } from './field/plan.ts';
import { traceSkeleton } from './graph/trace.ts';
import { loadSolid } from './solid/load-solid.ts';
import { Volume } from './solid/volume.ts';
import { storeSkeleton } from './store-skeleton.ts';

interface Options extends Pick<FieldSettings, 'strength' | 'visibility' | 'tolerance'> {
  resolution?: number;
  divergence: number;
  curvature: number;
  distanceLimit?: number;
  field: FieldSettings['method'];
  keepPinholes: boolean;
}

export const extractSkeleton: ToolFunction = async (context, { model }, parameters) => {
  const { job, clock } = context;
  const options = parameters as unknown as Options;
  const solid = await loadSolid(context, model as MeshData | VoxelData, options.resolution, options.keepPinholes);
  const { frame, voxels, boundary, cavityVoxels, pinholeVoxels } = solid;
  if (pinholeVoxels > 0)
    job.warn(`tunnels one voxel wide were taken for roughness, and blocked with ${counted(pinholeVoxels, 'voxel')}`);
  const volume = await clock.time('depth', () => Volume.measure(job, solid.mask, frame.dims));

  const [voxelSize] = frame.voxelSize;
  const limit = (options.distanceLimit ?? Infinity) / voxelSize;
  if (limit < volume.deepest) {
    const depth = rounded(volume.deepest * voxelSize, 3);
    job.warn(`the solid is up to ${depth} deep, and there is no field farther in than the distance limit`);
  }
  const field = await clock.time('field', () =>
    computeField(context, volume, { ...options, method: options.field, limit }),
  );
  const criticalPoints = await clock.time('critical points', () => findCriticalPoints(field));
  const sketch = await traceSkeleton(context, field, criticalPoints, options.curvature);
  const data = await clock.time('store', () => storeSkeleton(job.store, frame, field, sketch, criticalPoints));
  return {
    data: atDetail(data, options.divergence),
    facts: { voxelSize, interiorVoxels: voxels - boundary, boundaryVoxels: boundary, cavityVoxels, pinholeVoxels },
  };
};
