import type { Job } from '../../core/job.ts';
import { type Attribute, formatOf } from '../attribute.ts';
import { boundsOfPoints } from '../bounds.ts';
import { subtract } from '../vector.ts';
import { halved } from './overviews.ts';
import {
  type CellWindow,
  cellOfPoint,
  pointOfCell,
  type RasterData,
  type RasterGrid,
  TILE_CELLS,
  TILE_SIDE,
  windowOfTile,
} from './raster.ts';
import { RasterWriter } from './raster-writer.ts';
import { asFloats, interpolate, readCells } from './read-cells.ts';

/** In cells: a place this near the raster's edge is on the raster, whatever the rounding. */
const ON_EDGE = 1e-5;

/** The raster at a resolution that `grid` can sample without skipping cells. */
export async function coarsenedFor(job: Job, raster: RasterData, grid: RasterGrid): Promise<RasterData> {
  const isFiner = 2 * Math.max(...raster.cellSize) <= Math.min(...grid.cellSize) && Math.max(...raster.dims) > 1;
  return isFiner ? coarsenedFor(job, await halved(job, raster), grid) : raster;
}

/** A band of numbers, as it is stored, at the middle of each cell in a tile of another grid that looks the same way. */
export async function resampleTile(
  { store }: Job,
  raster: RasterData,
  band: Attribute,
  grid: RasterGrid,
  tile: number,
): Promise<Float32Array> {
  const { left, top } = windowOfTile(grid, tile);
  const [columns, rows] = [grid.dims[0] - left, grid.dims[1] - top].map((count) => Math.min(TILE_SIDE, count));
  const placeOf = (column: number, row: number) => cellOfPoint(raster, pointOfCell(grid, left + column, top + row, 0));
  const corners = [placeOf(0, 0), placeOf(columns, 0), placeOf(0, rows), placeOf(columns, rows)];
  const { min, max } = boundsOfPoints(corners.flat());
  const [from, to] = [min, max].map((end) =>
    raster.dims.map((side, axis) => Math.floor(Math.max(0, Math.min(side - 1, end[axis])))),
  );
  const window: CellWindow = {
    left: from[0] - 1,
    top: from[1] - 1,
    width: to[0] - from[0] + 3,
    height: to[1] - from[1] + 3,
  };
  const values = asFloats(await readCells(store, raster, band, window));
  const [start, across, down] = [corners[0], subtract(corners[1], corners[0]), subtract(corners[2], corners[0])];
  const cells = new Float32Array(TILE_CELLS).fill(Number.NaN);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const x = start[0] + (across[0] * (column + 0.5)) / columns + (down[0] * (row + 0.5)) / rows;
      const y = start[1] + (across[1] * (column + 0.5)) / columns + (down[1] * (row + 0.5)) / rows;
      const onX = Math.max(0, Math.min(raster.dims[0] - ON_EDGE, x));
      const onY = Math.max(0, Math.min(raster.dims[1] - ON_EDGE, y));
      if (Math.abs(onX - x) + Math.abs(onY - y) < 4 * ON_EDGE)
        cells[row * TILE_SIDE + column] = interpolate(values, window.width, onX - window.left, onY - window.top);
    }
  }
  return cells;
}

/** The first band, which holds numbers, in these tiles of another grid. */
export async function resampledRaster(
  job: Job,
  given: RasterData,
  grid: RasterGrid,
  tiles: number[],
): Promise<RasterData> {
  const raster = await coarsenedFor(job, given, grid);
  const [band] = raster.attributes;
  const writer = new RasterWriter(job.store, grid, [formatOf(band)]);
  for (const [index, tile] of tiles.entries()) {
    await job.advance('Resampling', index / tiles.length);
    await writer.add(tile, [await resampleTile(job, raster, band, grid, tile)]);
  }
  return writer.finish();
}
