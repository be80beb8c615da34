import { InputError } from '../../../core/errors.ts';
import { mention } from '../../../core/mentions.ts';
import { grouped, rounded } from '../../../core/wording.ts';
import { type Bounds, boundsOfPoints, boxCorners } from '../../../geometry/bounds.ts';
import type { Axes } from '../../../geometry/grid-frame.ts';
import {
  MAX_RASTER_SIDE,
  MAX_RASTER_TILES,
  type Pair,
  type RasterGrid,
  TILE_CELLS,
} from '../../../geometry/raster/raster.ts';
import { dot } from '../../../geometry/vector.ts';

/** In cells: data that passes a cell's edge by less than this gets no further row for it. */
const SLACK = 1e-3;

/** Where a raster is to lie. It takes in `within`, or else all the data, in cells that suit the data. */
export interface GridRequest {
  axes: Axes;
  cell?: number;
  /** Of u and v. */
  within?: Bounds;
}

/** The nearest of 1, 2 and 5 times a power of ten. */
export function nearestRoundLength(length: number): number {
  const exponent = Math.floor(Math.log10(length));
  const leading = length / 10 ** exponent;
  return Number(`${leading < 1.42 ? 1 : leading < 3.17 ? 2 : leading < 7.08 ? 5 : 10}e${exponent}`);
}

/** The bounds of a box's u, v and height. */
export function boundsInView({ min, max }: Bounds, axes: Axes): Bounds {
  return boundsOfPoints(boxCorners(min, max).flatMap((corner) => axes.map((axis) => dot(axis, corner))));
}

/**
 * Cells begin at multiples of their size, so that the rasters of two dates, or of neighbouring sites, line up.
 * `seen` is in u and v, and `area` is about how much of it has data.
 */
export function planGrid(layout: GridRequest, seen: Bounds, area: number, usualCell: number): RasterGrid {
  const { axes, cell = usualCell, within = seen } = layout;
  const [left, bottom] = [0, 1].map((axis) => Math.floor(Math.max(seen.min[axis], within.min[axis]) / cell + SLACK));
  const [right, top] = [0, 1].map((axis) => Math.ceil(Math.min(seen.max[axis], within.max[axis]) / cell - SLACK));
  const dims: Pair = [Math.max(1, right - left), Math.max(1, top - bottom)];
  const mostCells = MAX_RASTER_TILES * TILE_CELLS;
  if (!(Math.max(...dims) <= MAX_RASTER_SIDE && Math.min(dims[0] * dims[1], area / cell ** 2) <= mostCells))
    throw new InputError(
      `cells of ${rounded(cell)} make a raster of ${dims.map(grouped).join(' by ')}, and the limits are ${grouped(MAX_RASTER_SIDE)} a side and ${grouped(mostCells)} with data; give a larger ${mention('cell')}`,
    );
  return { dims, corner: [left * cell, top * cell], cellSize: [cell, cell], axes };
}
