import type { Job } from '../../../core/job.ts';
import { COLOR, type ColumnFormat, fullBrightness } from '../../../geometry/attribute.ts';
import { holdsClasses } from '../../../geometry/cloud/point-fields.ts';
import { Spare } from '../../../geometry/cloud/reusable.ts';
import { type Pair, type RasterGrid, TILE_CELLS, TILE_SIDE, windowOfTile } from '../../../geometry/raster/raster.ts';
import { asFloats, emptyCells, opaque } from '../../../geometry/raster/read-cells.ts';
import { powerOfTwoBelow } from './bands.ts';
import { binsFor, REACH } from './bin-size.ts';
import { Bins } from './bins.ts';
import type { CloudGrain } from './cloud-grain.ts';
import { Support } from './support.ts';
import { SurfaceFit } from './surface-fit.ts';
import { type BinWindow, type PointRun, type PointSource, pointsInWindow } from './tile-points.ts';
import { type HeightLimits, TopLayer } from './top-layer.ts';

/** In spacings. The terrain's spline spans wider gaps better than a plane does. */
const TERRAIN_REACH = 6;
/** Heights are rounded to so small a part of the noise. The digits beyond it would be most of a compressed file. */
const STEPS_IN_NOISE = 16;
/** In bins, and no more in metres: in foliage a slope means nothing. */
const OVERSHOOT = 0.5;
/** A tile with more points than this reads them twice. */
const MOST_KEPT_POINTS = 2 ** 20;

export interface RasterTileRequest {
  grid: RasterGrid;
  tile: number;
  source: PointSource;
  grain: CloudGrain;
  /** The last is the heights. Any before it is the attribute, or of a terrain the cells that the survey covers. */
  formats: ColumnFormat[];
  averagesSteps: boolean;
}

const spare = new Spare(() => new Float32Array(3 * MOST_KEPT_POINTS));

/** One tile of each band, one after another. */
export async function rasterizeTile(job: Job, request: RasterTileRequest): Promise<Uint32Array> {
  const { grid, tile, grain, formats } = request;
  const { bin, margin } = binsFor(grid, grain);
  const ratio = grid.cellSize[0] / bin;
  const { left, top } = windowOfTile(grid, tile);
  const [columns, rows] = [grid.dims[0] - left, grid.dims[1] - top].map((count) => Math.min(TILE_SIDE, count));
  const [firstX, firstY] = [left, top].map((start) => Math.floor(start * ratio) - margin);
  const [width, height] = [columns, rows].map((count) => Math.ceil(count * ratio) + 2 * margin + 1);
  const lift = formats[formats.length - 1].scaling?.offset[0] ?? 0;
  const window: BinWindow = {
    axes: grid.axes,
    corner: [grid.corner[0] + firstX * bin, grid.corner[1] - firstY * bin, lift],
    bin,
    width,
    height,
  };
  const bins = await spare.use((room) => binPoints(job, request, window, room));
  return cellsOf(request, bins, bin, [left * ratio - firstX, top * ratio - firstY], [columns, rows]);
}

/** `corner` is the tile's, among the bins. */
function cellsOf(
  { grid, source: { attribute, isTerrain }, grain, formats }: RasterTileRequest,
  bins: Bins,
  bin: number,
  corner: Pair,
  [columns, rows]: Pair,
): Uint32Array {
  const { width } = bins;
  const ratio = grid.cellSize[0] / bin;
  const offset = formats[0].scaling?.offset[0] ?? 0;
  const step = powerOfTwoBelow(grain.noise / STEPS_IN_NOISE);
  const words = new Uint32Array(formats.length * TILE_CELLS);
  for (const [band, format] of formats.entries()) words.set(emptyCells(format), band * TILE_CELLS);
  const [numbers, heights] = [asFloats(words), asFloats(words.subarray(-TILE_CELLS))];
  const support = new Support(
    bins.centroids,
    4,
    width,
    isTerrain ? Math.max(2, Math.round((TERRAIN_REACH * grain.spacing) / bin)) : REACH,
  );
  const footprint = isTerrain ? new Support(bins.occupied, 1, width, REACH) : undefined;
  const fit = new SurfaceFit(bins, grain.noise / bin, OVERSHOOT * Math.min(1, grain.metre / bin), ratio === 1);
  const { value } = fit;
  const gain = attribute?.name === COLOR ? 255 / fullBrightness(attribute) : 0;
  const byte = (part: number): number => Math.max(0, Math.min(255, (gain * value[part]) / value[0]));
  for (let row = 0; row < rows; row++) {
    const y = corner[1] + (row + 0.5) * ratio;
    for (let column = 0, at = row * TILE_SIDE; column < columns; column++, at++) {
      const x = corner[0] + (column + 0.5) * ratio;
      const radius = support.radiusAt(x | 0, y | 0);
      if (footprint && (radius > 0 || footprint.radiusAt(x | 0, y | 0) > 0)) numbers[at] = 1;
      if (radius === 0) continue;
      const height = bin * fit.heightAt(x, y, radius);
      heights[at] = step > 0 ? step * Math.floor(height / step + 0.5) : height;
      if (!attribute || value[0] === 0) continue;
      if (gain) words[at] = opaque(byte(1), byte(2), byte(3));
      else numbers[at] = value[1] / value[0] - offset;
    }
  }
  return words;
}

async function binPoints(
  job: Job,
  { source, grain, averagesSteps }: RasterTileRequest,
  window: BinWindow,
  room: Float32Array,
): Promise<Bins> {
  const { width, height, bin } = window;
  const { attribute } = source;
  let kept: PointRun[] | undefined;
  let held = 0;
  const runs = (): AsyncGenerator<PointRun> =>
    pointsInWindow(job, source, window, (count) => {
      if (held + count > MOST_KEPT_POINTS) kept = undefined;
      held = kept ? held + count : count;
      return room.subarray(3 * (held - count), 3 * held);
    });
  let limits: HeightLimits | undefined;
  if (!source.isTerrain) {
    const layer = new TopLayer(width, height);
    kept = [];
    for await (const run of runs()) {
      layer.add(run);
      kept?.push(run);
    }
    limits = layer.limits({ spacing: grain.spacing / bin, noise: grain.noise / bin }, averagesSteps);
  }
  const components = attribute?.components ?? 0;
  const bins = new Bins(
    width,
    height,
    Math.min(3, components),
    components,
    Boolean(attribute && holdsClasses(attribute)),
  );
  for await (const run of kept ?? runs()) bins.add(run, limits);
  bins.finish();
  return bins;
}
