import { contourLines } from '../../algorithms/terrain/contours/contour-lines.ts';
import { heightsOf } from '../../algorithms/terrain/heights.ts';
import { axesFromAbove } from '../../algorithms/terrain/raster/rasterize.ts';
import { coarsenedFor } from '../../geometry/raster/resample.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { contours } from './declaration.ts';

export const run: ToolFunction<typeof contours> = async (context, { survey }, { of, cell, ...levels }) => {
  const { job, clock, up, heightUnit } = context;
  const isTerrain = of === 'terrain' || (of === 'auto' && survey.kind === 'cloud');
  const heights = await heightsOf(context, survey, isTerrain, { axes: axesFromAbove(up), cell });
  const raster = cell ? await coarsenedFor(job, heights, { ...heights, cellSize: [cell, cell] }) : heights;
  const { data, ...report } = await clock.time('trace', () => contourLines(job, raster, { ...levels, heightUnit }));
  return { data, report };
};
