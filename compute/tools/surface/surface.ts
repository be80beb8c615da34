import { labelSurfaces } from '../../algorithms/isosurface/label-surfaces.ts';
import { levelSurface } from '../../algorithms/isosurface/level-surface.ts';
import { surfaceOf, volumeOfMesh } from '../../algorithms/isosurface/mask-surface.ts';
import { BitGrid } from '../../algorithms/morphology/bit-grid.ts';
import { onLatticePart } from '../../algorithms/morphology/morphology.ts';
import { solidOf } from '../../algorithms/solids/solid-of.ts';
import { UsageError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import { DISTANCE } from '../../geometry/attribute.ts';
import { checkIsSolid } from '../../geometry/voxel-scalars.ts';
import type { ToolFunction } from '../define-tool.ts';
import { valuesOf } from '../shared/scans.ts';
import type { surface } from './declaration.ts';

export const run: ToolFunction<typeof surface> = async (context, { solid, within }, parameters) => {
  const { job } = context;
  const { level, below, eachLabel, smoothing, resolution } = parameters;
  if (level !== undefined) {
    if (solid.kind === 'mesh' || eachLabel)
      throw new UsageError(`${mention('level')} is for a scan, not a mesh or labels`);
    const values = valuesOf(solid);
    const limit = within && onLatticePart(await BitGrid.load(job, within), within, solid);
    return levelSurface(context, solid, values, {
      value: level,
      isBelow: below || values.name === DISTANCE,
      within: limit,
    });
  }
  if (within || below) throw new UsageError(`${mention(within ? 'within' : 'below')} goes with ${mention('level')}`);
  if (solid.kind === 'voxels') checkIsSolid(solid, 'Surface', `give ${mention('level')}, or `);
  const grid = await solidOf(context, solid, resolution);
  if (eachLabel) return { ...(await labelSurfaces(context, grid, smoothing)), isSplit: true };
  const data = await surfaceOf(context, grid, smoothing);
  return { data, report: { volume: await volumeOfMesh(job, data) } };
};
