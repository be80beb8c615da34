import { InputError } from '../../core/errors.ts';
import { counted, rounded } from '../../core/wording.ts';
import { atDetail, type CurveData } from '../../geometry/curves.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { findCriticalPoints } from './field/critical-points.ts';
import { computeField } from './field/field.ts';
import type { FieldSettings } from './field/plan.ts';
import { FieldSampler } from './field/samples.ts';
import { SPECK_VOXELS, startTopology } from './graph/topology.loop.ts';
import { traceSkeleton } from './graph/trace.ts';
import { gridSolids } from './solid/grid-solids.ts';
import { meshSolids } from './solid/mesh-solids.ts';
import type { SolidOptions } from './solid/solid.ts';
import { SolidVoxels } from './solid/volume.ts';
import { type SkeletonPart, storeSkeleton } from './store-skeleton.ts';

interface SkeletonOptions extends SolidOptions, Pick<FieldSettings, 'strength' | 'visibility' | 'tolerance'> {
  divergence: number;
  curvature: number;
  distanceLimit?: number;
  field: FieldSettings['method'];
}

/**
 * Takes the solid's wall as point charges, follows their field from its critical points (Cornea and others), and thins
 * along it so that loops are kept. Far charges are summed through an octree, so time is about n log n in the voxels.
 * The thinning needs only the depth, and runs on another thread meanwhile.
 */
export async function extractSkeleton(
  context: ComputeContext,
  model: MeshData | VoxelData,
  options: SkeletonOptions,
): Promise<Computed<CurveData>> {
  const { job, clock } = context;
  const solids = model.kind === 'voxels' ? gridSolids(context, model, options) : meshSolids(context, model, options);
  const pieces: SkeletonPart[] = [];
  const report = { voxelSize: 0, interiorVoxels: 0, boundaryVoxels: 0, cavityVoxels: 0, pinholeVoxels: 0 };
  let [specks, deepest] = [0, 0];
  let sampler: FieldSampler | undefined;
  for await (const solid of solids) {
    if (solid.voxels === 0) continue;
    const { frame, voxelSize } = solid;
    report.voxelSize = Math.max(report.voxelSize, voxelSize);
    report.interiorVoxels += solid.voxels - solid.boundary;
    report.boundaryVoxels += solid.boundary;
    report.cavityVoxels += solid.cavityVoxels;
    report.pinholeVoxels += solid.pinholeVoxels;
    if (solid.isCrowded)
      job.warn(`some parts thinner than ${rounded(voxelSize, 2)} lie as close as that to others, and may be joined`);

    const volume = await clock.time('depth', () => SolidVoxels.measure(job, solid.grid, solid));
    deepest = Math.max(deepest, volume.deepest * voxelSize);
    const finishTopology = startTopology(job, volume);
    const limit = (options.distanceLimit ?? Infinity) / voxelSize;
    const field = await clock.time('field', () =>
      computeField(context, volume, { ...options, method: options.field, limit }),
    );
    const criticalPoints = await clock.time('critical points', () => findCriticalPoints(job, field));
    // The bodies of a mesh lie far apart, so only the first one's field is kept.
    sampler ??= new FieldSampler(solid.whole ?? frame);
    if (solid.whole || pieces.length === 0) await clock.time('store', () => sampler?.add(field, frame));
    const topology = await clock.time('thin', finishTopology);
    specks += topology.specks;
    const sketch = await traceSkeleton(context, field, topology, criticalPoints, options.curvature, solid.fine);
    pieces.push({ ...sketch, frame, criticalPoints });
  }

  if (pieces.length === 0) throw new InputError('no voxel of the solid is left at that resolution; use a higher one');
  if (report.pinholeVoxels > 0) {
    const plugs = counted(report.pinholeVoxels, 'voxel');
    job.warn(`tunnels one voxel wide were taken for roughness, and blocked with ${plugs}`);
  }
  if (specks > 0) job.warn(`left out ${counted(specks, 'loose speck')} of under ${SPECK_VOXELS} voxels`);
  if (deepest > (options.distanceLimit ?? Infinity))
    job.warn(
      `the solid is up to ${rounded(deepest, 3)} deep, and there is no field farther in than the distance limit`,
    );
  const data = await clock.time('store', () => storeSkeleton(job.store, pieces));
  return { data: atDetail({ ...data, field: await sampler?.store(job.store) }, options.divergence), report };
}
