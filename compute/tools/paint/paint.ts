import { BitGrid } from '../../algorithms/morphology/bit-grid.ts';
import { combineGrids } from '../../algorithms/morphology/combine-bricks.ts';
import { brushed } from '../../algorithms/segmentation/brush.ts';
import { loadSegments, materialOf, storeSegments } from '../../algorithms/segmentation/segments.ts';
import { InputError } from '../../core/errors.ts';
import { MATERIAL } from '../../geometry/voxel-grid.ts';
import { scalarsOf } from '../../geometry/voxel-scalars.ts';
import { attributeNamed } from '../../geometry/voxel-slab.ts';
import type { ToolFunction } from '../define-tool.ts';
import { changeOf } from '../shared/scans.ts';
import { strokesOf } from '../shared/strokes.ts';
import type { paint } from './declaration.ts';

export const run: ToolFunction<typeof paint> = async ({ job }, { mask }, { strokes, erase, slice, label }) => {
  if (scalarsOf(mask) && erase) throw new InputError('this is a scan, with no mask to erase from; Carve cuts a scan');
  const grid = scalarsOf(mask) ? await new BitGrid(mask.dims).store(job, mask) : mask;
  const isLabelled = attributeNamed(grid, MATERIAL) !== undefined;
  if (!isLabelled && (label ?? 1) !== 1) throw new InputError('the mask has no labels');
  const brush = await brushed(job, grid, strokesOf(strokes), slice === 'none' ? undefined : 'xyz'.indexOf(slice));
  if (brush.count() === 0) job.warn('the brush does not touch the grid');

  const segments = await loadSegments(job, grid);
  const painted = label ?? [...segments.keys()][0] ?? 1;
  for (const [own, bits] of segments)
    if (!erase || own === (label ?? own)) segments.set(own, combineGrids('subtract', bits, brush));
  if (!erase) segments.set(painted, combineGrids('union', segments.get(painted) ?? brush, brush));
  const data = await storeSegments(job, grid, segments);
  const isNew = !erase && data.materials?.every((material) => material.label !== painted);
  return {
    data: isNew ? { ...data, materials: [...(data.materials ?? []), materialOf(data, painted)] } : data,
    report: changeOf(grid, data),
  };
};
