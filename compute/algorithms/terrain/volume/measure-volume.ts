import { InputError } from '../../../core/errors.ts';
import { rounded } from '../../../core/wording.ts';
import { type Bounds, boundsOfPoints, sizeOf } from '../../../geometry/bounds.ts';
import type { Axes } from '../../../geometry/grid-frame.ts';
import type { Pair, RasterData } from '../../../geometry/raster/raster.ts';
import { resampledRaster } from '../../../geometry/raster/resample.ts';
import { dot, type Vec3 } from '../../../geometry/vector.ts';
import type { ComputeContext } from '../../context.ts';
import { type HeightSource, heightsOnly } from '../heights.ts';
import { boundsInView } from '../raster/plan-grid.ts';
import { axesFromAbove } from '../raster/rasterize.ts';
import { cutAndFill, type Part } from './cut-and-fill.ts';
import { checkOnSite, mayBeDegrees } from './place-outline.ts';
import { areaOfRegion, type Polygon, regionsOfRings } from './regions.ts';
import { rimBase } from './rim-base.ts';
import { type SurveyHeights, surveyHeights } from './survey-heights.ts';

/** The surface is made this much of the outline's size beyond it, so that a hole on the rim has all its sides. */
const SURROUNDINGS = 0.25;

export interface VolumeOptions {
  /** Rings of points, of which the heights do not count. */
  outline?: Vec3[][];
  /** With neither, the base spans the rim of each of the outline's regions. */
  level?: number;
  base?: HeightSource;
  isTerrain: boolean;
  cell?: number;
}

export interface Volumes {
  above: number;
  below: number;
  area: number;
  /** The parts of the area with no data: holes, which were spanned, and what lies beyond a survey, which counts for nothing. */
  spanned: number;
  beyond: number;
}

/** The volumes between a surface and a base, for each region of the outline or else for all that both cover. */
export async function measureVolume(
  context: ComputeContext,
  source: HeightSource,
  { outline, level, base, isTerrain, cell }: VolumeOptions,
): Promise<{ parts: Volumes[]; map: RasterData; noise: number }> {
  const { job, clock, up } = context;
  if (!source.bounds || (base && !base.bounds))
    throw new InputError(`the ${source.bounds ? 'base' : 'cloud'} has no points`);
  const axes = source.kind === 'raster' ? source.axes : axesFromAbove(up);
  const regions =
    outline &&
    regionsOfRings(outline.map((ring) => ring.map((point): Pair => [dot(axes[0], point), dot(axes[1], point)])));
  for (const region of regions ?? []) checkOnSite(region, boundsInView(source.bounds, axes));
  const surface = await surveyHeights(context, source, isTerrain, {
    axes,
    cell,
    within: regions && surroundingsOf(regions),
  });
  const { corner, cellSize } = surface.filled;
  const cellArea = cellSize[0] * cellSize[1];
  if (regions?.every((region) => areaOfRegion(region) < cellArea / 4))
    throw new InputError(
      `the outline is far smaller than a cell of ${rounded(cellSize[0])}${mayBeDegrees(regions.flat()) ? ', and seems to be in degrees' : ''}`,
    );
  const inCells = regions?.map((region) =>
    region.map((ring) => ring.map(([u, v]): Pair => [(u - corner[0]) / cellSize[0], (corner[1] - v) / cellSize[1]])),
  );
  const before = base && (await baseHeights(context, base, isTerrain, surface.filled, axes));
  const parts: Part[] = [];
  for (const region of inCells ?? [undefined]) {
    const spans = region && level === undefined && !before;
    parts.push({
      region,
      base: before ?? (spans ? await rimBase(job.store, surface.filled, region[0]) : () => level ?? 0),
    });
  }
  const noise = Math.hypot(surface.noise, before?.noise ?? 0);
  const { tallies, map } = await clock.time('measure', () => cutAndFill(job, surface, parts, noise));
  const volumes = tallies.map(({ above, below, level, covered, measured }, at): Volumes => {
    if (covered === 0)
      throw new InputError(
        regions
          ? `the outline is off the site: ${base ? 'the two surveys do not both have' : 'the survey has no'} data inside it`
          : base
            ? 'the survey and the base do not overlap'
            : 'the survey has no heights',
      );
    const area = regions ? areaOfRegion(regions[at]) : covered * cellArea;
    const [more, less] = [above + Math.max(0, level), below + Math.max(0, -level)];
    return {
      above: (Math.max(0, more) - Math.min(0, less)) * cellArea,
      below: (Math.max(0, less) - Math.min(0, more)) * cellArea,
      area,
      spanned: (covered - measured) * cellArea,
      beyond: area - covered * cellArea > 1e-6 * area ? area - covered * cellArea : 0,
    };
  });
  return { parts: volumes, map, noise };
}

function surroundingsOf(regions: Polygon[]): Bounds {
  const box = boundsOfPoints(regions.flat(2).flatMap((corner) => [...corner, 0]));
  const margin = SURROUNDINGS * Math.max(...sizeOf(box));
  return { min: box.min.map((end) => end - margin) as Vec3, max: box.max.map((end) => end + margin) as Vec3 };
}

/** On the surface's grid. */
async function baseHeights(
  context: ComputeContext,
  base: HeightSource,
  isTerrain: boolean,
  surface: RasterData,
  axes: Axes,
): Promise<SurveyHeights> {
  const { job } = context;
  if (base.kind === 'raster' && dot(base.axes[2], axes[2]) < 1 - 1e-9)
    throw new InputError('the base is a raster that looks along another axis');
  const source = base.kind === 'raster' ? heightsOnly(base, 'the base') : base;
  const ownAxes = base.kind === 'raster' ? base.axes : axes;
  const layout = { axes: ownAxes, cell: Math.min(...surface.cellSize), within: boundsInView(surface.bounds, ownAxes) };
  const own = await surveyHeights(context, source, isTerrain && base.kind !== 'raster', layout);
  const measured = await resampledRaster(job, own.measured, surface, surface.tiles);
  const filled =
    own.filled === own.measured ? measured : await resampledRaster(job, own.filled, surface, surface.tiles);
  return { measured, filled, noise: own.noise };
}
