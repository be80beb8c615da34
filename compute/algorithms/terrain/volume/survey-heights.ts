import type { Bounds } from '../../../geometry/bounds.ts';
import { type Pair, type RasterData, type RasterGrid, tilesInWindow } from '../../../geometry/raster/raster.ts';
import { resampledRaster } from '../../../geometry/raster/resample.ts';
import type { ComputeContext } from '../../context.ts';
import { fillGaps } from '../fill/fill-gaps.ts';
import { groundScale } from '../ground/scale.ts';
import { noiseOfHeights } from '../height-noise.ts';
import { type HeightSource, heightsOf } from '../heights.ts';
import type { GridRequest } from '../raster/plan-grid.ts';

/** In metres. A hole in a surface is spanned almost straight, since a wall may stand at its rim. */
const STIFFNESS = 1;

/** One side of a volume. */
export interface SurveyHeights {
  /** As surveyed, and with the holes filled. Both have one grid. */
  measured: RasterData;
  filled: RasterData;
  noise: number;
}

export async function surveyHeights(
  context: ComputeContext,
  source: HeightSource,
  isTerrain: boolean,
  layout: GridRequest,
): Promise<SurveyHeights> {
  const { job, clock, units } = context;
  let measured = await heightsOf(context, source, isTerrain, layout);
  if (source.kind === 'raster' && layout.within) {
    const grid = partOfGrid(measured, layout.within);
    measured = await resampledRaster(
      job,
      measured,
      grid,
      tilesInWindow(grid, { left: 0, top: 0, width: grid.dims[0], height: grid.dims[1] }),
    );
  }
  const { dims, cellSize, cellCount } = measured;
  const isWhole = isTerrain || cellCount === 0 || cellCount === dims[0] * dims[1];
  const { metre } = groundScale({ spacing: cellSize[0], width: cellSize[0] * Math.sqrt(cellCount) }, units);
  const filled = isWhole
    ? measured
    : await clock.time('fill', () => fillGaps(job, measured, { stiffness: STIFFNESS * metre, fringe: 0 }));
  return { measured, filled, noise: await noiseOfHeights(job.store, measured) };
}

/** The cells of a grid that lie within some bounds of u and v. */
function partOfGrid({ dims, corner, cellSize, axes }: RasterGrid, { min, max }: Bounds): RasterGrid {
  const spans = [
    [min[0] - corner[0], max[0] - corner[0]],
    [corner[1] - max[1], corner[1] - min[1]],
  ].map(([from, to], axis) => [
    Math.max(0, Math.floor(from / cellSize[axis])),
    Math.min(dims[axis], Math.ceil(to / cellSize[axis])),
  ]);
  return {
    dims: spans.map(([first, end]) => Math.max(1, end - first)) as Pair,
    corner: [corner[0] + spans[0][0] * cellSize[0], corner[1] - spans[1][0] * cellSize[1]],
    cellSize,
    axes,
  };
}
