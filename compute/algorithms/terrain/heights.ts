import { InputError } from '../../core/errors.ts';
import { heightBandOf, type RasterData } from '../../geometry/raster/raster.ts';
import type { ComputeContext } from '../context.ts';
import type { GridRequest } from './raster/plan-grid.ts';
import { rasterizeSurface, rasterizeTerrain, type Survey } from './raster/rasterize.ts';

export type HeightSource = Survey | RasterData;

/** A raster with no band but its heights. */
export function heightsOnly(raster: RasterData, name = 'the raster'): RasterData {
  const band = heightBandOf(raster);
  if (!band) throw new InputError(`${name} holds ${raster.attributes[0].name}, and no heights`);
  if (raster.cellCount === 0) throw new InputError(`${name} has no data`);
  return { ...raster, attributes: [band] };
}

/** The heights of the top surface or of the bare earth, for measuring. A raster's own keep their cells. */
export function heightsOf(
  context: ComputeContext,
  source: HeightSource,
  isTerrain: boolean,
  layout: GridRequest,
): Promise<RasterData> | RasterData {
  const survey = source.kind === 'raster' ? heightsOnly(source) : source;
  if (isTerrain) return rasterizeTerrain(context, survey, layout);
  return survey.kind === 'raster' ? survey : rasterizeSurface(context, survey, { ...layout, averagesSteps: true });
}
