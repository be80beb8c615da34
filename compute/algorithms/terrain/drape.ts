import { InputError } from '../../core/errors.ts';
import { formatOf } from '../../geometry/attribute.ts';
import { HEIGHT } from '../../geometry/cloud/point-fields.ts';
import { type RasterData, windowOfTile } from '../../geometry/raster/raster.ts';
import { RasterWriter } from '../../geometry/raster/raster-writer.ts';
import { readCells } from '../../geometry/raster/read-cells.ts';
import { coarsenedFor, resampleTile } from '../../geometry/raster/resample.ts';
import { dot } from '../../geometry/vector.ts';
import type { ComputeContext } from '../context.ts';
import type { HeightSource } from './heights.ts';
import { surveyHeights } from './volume/survey-heights.ts';

/** The image with the source's heights as its shape. Heights of its own, as any file of one band has, become `value`. */
export async function drapeRaster(
  context: ComputeContext,
  image: RasterData,
  source: HeightSource,
): Promise<RasterData> {
  const { job } = context;
  const { filled } = await surveyHeights(context, source, false, { axes: image.axes });
  if (dot(filled.axes[2], image.axes[2]) < 1 - 1e-9) throw new InputError('the two rasters look along different axes');
  const heights = await coarsenedFor(job, filled, image);
  const bands = image.attributes.filter(({ name }, at) => at === 0 || name !== HEIGHT);
  const formats = bands.map((band) => formatOf({ ...band, name: band.name === HEIGHT ? 'value' : band.name }));
  const writer = new RasterWriter(job.store, image, [...formats, formatOf(heights.attributes[0])]);
  let isMet = false;
  for (const [index, tile] of image.tiles.entries()) {
    await job.advance('Draping', index / image.tiles.length);
    const shape = await resampleTile(job, heights, heights.attributes[0], image, tile);
    isMet ||= shape.some(Number.isFinite);
    const cells = await Promise.all(bands.map((band) => readCells(job.store, image, band, windowOfTile(image, tile))));
    await writer.add(tile, [...cells, shape]);
  }
  if (!isMet) throw new InputError('the image and the heights do not overlap');
  return writer.finish();
}
