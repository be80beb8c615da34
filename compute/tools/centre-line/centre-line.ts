import { ScalarVolume } from '../../algorithms/segmentation/scalar-volume.ts';
import { traceCentreLine } from '../../algorithms/skeleton/centre-line/centre-line.ts';
import { SKELETON_DEFAULTS } from '../../algorithms/skeleton/defaults.ts';
import { extractSkeleton } from '../../algorithms/skeleton/skeleton.ts';
import { findLumen } from '../../algorithms/vessels/lumen.ts';
import { measureVessel } from '../../algorithms/vessels/measure-vessel.ts';
import { withSquareAxes } from '../../geometry/voxel-resample.ts';
import { scalarsOf } from '../../geometry/voxel-scalars.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { centreLine } from './declaration.ts';

export const run: ToolFunction<typeof centreLine> = async (context, { model, wall }, { from, to, resolution }) => {
  const { job, clock } = context;
  if (model.kind === 'curves') {
    if (resolution !== undefined) job.warn('the resolution has no effect on a skeleton');
    const line = await traceCentreLine(context, model, from, to);
    return clock.time('measure', () => measureVessel(job, line, wall));
  }
  const scalars = model.kind === 'voxels' ? scalarsOf(model) : undefined;
  const scan = model.kind === 'voxels' && scalars ? await ScalarVolume.load(job, model, scalars) : undefined;
  const ends = [from, to].filter((end) => end !== undefined);
  const solid = scan
    ? await clock.time('segment', async () =>
        withSquareAxes(job, await (await findLumen(job, scan, ends)).store(job, scan.frame)),
      )
    : model;
  const skeleton = await extractSkeleton(context, solid, { ...SKELETON_DEFAULTS, resolution });
  const line = await traceCentreLine(context, skeleton.data, from, to);
  return clock.time('measure', () => measureVessel(job, line, wall ?? scan ?? model));
};
