import { InputError } from '../../core/errors.ts';
import { type Attribute, COLOR, type ColumnFormat, scaledRange } from '../attribute.ts';
import { type Bounds, boundsOfPoints, boxCorners } from '../bounds.ts';
import { HEIGHT } from '../cloud/point-fields.ts';
import type { Axes } from '../grid-frame.ts';
import { isMirroring, type Similarity, turned } from '../motion/similarity.ts';
import type { Report } from '../report.ts';
import { dot, type Vec3, vec3 } from '../vector.ts';

export const TILE_SIDE = 256;
export const TILE_CELLS = TILE_SIDE * TILE_SIDE;
/** Every band takes this much for a cell. */
export const CELL_BYTES = 4;
export const MAX_RASTER_SIDE = 2 ** 20;
/** Of the tiles that hold data: 32 GB for each band. */
export const MAX_RASTER_TILES = 2 ** 17;
/** The band of a cut and fill map: how far the surface lies above its base. */
export const DIFFERENCE = 'difference';

export type Pair = [number, number];

/** Where a raster lies. A point's u, v and height are its dot products with the three `axes`. */
export interface RasterGrid {
  /** Columns and rows. The first row is the top one. */
  dims: Pair;
  /** u and v of the top left corner. */
  corner: Pair;
  cellSize: Pair;
  /** To the image's right, to its top, and towards the viewer. Those of a map are x, y and z. */
  axes: Axes;
}

export interface RasterData extends RasterGrid {
  kind: 'raster';
  bounds: Bounds;
  /** The tiles that hold data, in rising order. They are numbered row by row from the top left. */
  tiles: number[];
  /**
   * The bands, each with those tiles one after another. `color` is red, green, blue and opacity bytes, and any other is
   * float32 with NaN for no data. The first is what the raster is of; a `height` band gives it its shape.
   */
  attributes: Attribute[];
  /** The cells in which the first band has data. */
  cellCount: number;
  /** The height at which it lies if it has no `height` band. */
  level: number;
}

/** A rectangle of cells. It may reach past the raster. */
export interface CellWindow {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** `offset` is taken from values before they are rounded to float32. */
export function bandFormat(name: string, offset = 0): ColumnFormat {
  if (name === COLOR) return { name, type: 'uint8', components: 4 };
  return { name, type: 'float32', components: 1, ...(offset !== 0 && { scaling: { scale: [1], offset: [offset] } }) };
}

export function rasterGridOf({ dims, corner, cellSize, axes }: RasterGrid): RasterGrid {
  return { dims, corner, cellSize, axes };
}

export function heightBandOf({ attributes }: Pick<RasterData, 'attributes'>): Attribute | undefined {
  return attributes.find(({ name }) => name === HEIGHT);
}

/** Tiles across and down. */
export function tileCounts({ dims }: Pick<RasterGrid, 'dims'>): Pair {
  return [Math.ceil(dims[0] / TILE_SIDE), Math.ceil(dims[1] / TILE_SIDE)];
}

/** A whole tile, with `margin` cells more on every side. */
export function windowOfTile(grid: RasterGrid, tile: number, margin = 0): CellWindow {
  const [across] = tileCounts(grid);
  const side = TILE_SIDE + 2 * margin;
  const [left, top] = [tile % across, Math.floor(tile / across)].map((index) => index * TILE_SIDE - margin);
  return { left, top, width: side, height: side };
}

/** The numbers of the tiles that a window meets, in rising order. */
export function tilesInWindow(grid: RasterGrid, { left, top, width, height }: CellWindow): number[] {
  const [across, down] = tileCounts(grid);
  const tiles: number[] = [];
  for (let row = Math.max(0, Math.floor(top / TILE_SIDE)); row < Math.min(down, (top + height) / TILE_SIDE); row++) {
    const end = Math.min(across, (left + width) / TILE_SIDE);
    for (let column = Math.max(0, Math.floor(left / TILE_SIDE)); column < end; column++)
      tiles.push(row * across + column);
  }
  return tiles;
}

/** Columns and rows count from the top left corner, so the first cell's middle is at 0.5, 0.5. */
export function pointOfCell({ corner, cellSize, axes }: RasterGrid, column: number, row: number, height: number): Vec3 {
  const [u, v] = [corner[0] + column * cellSize[0], corner[1] - row * cellSize[1]];
  return vec3((axis) => u * axes[0][axis] + v * axes[1][axis] + height * axes[2][axis]);
}

/** The inverse of `pointOfCell`. */
export function cellOfPoint({ corner, cellSize, axes }: RasterGrid, point: Vec3): Vec3 {
  const [u, v, height] = axes.map((axis) => dot(axis, point));
  return [(u - corner[0]) / cellSize[0], (corner[1] - v) / cellSize[1], height];
}

export function withRasterBounds(raster: Omit<RasterData, 'bounds'>): RasterData {
  const band = heightBandOf(raster);
  const [low, high] = band ? scaledRange(band) : [raster.level, raster.level];
  const corners = boxCorners([0, 0, low], [...raster.dims, high]).flatMap((at) => pointOfCell(raster, ...at));
  return { ...raster, bounds: boundsOfPoints(corners) };
}

export function rasterReport({ dims, cellSize, cellCount, attributes: [band] }: RasterData): Report {
  return { dims, cellSize, cells: cellCount, ...(band.name !== COLOR && { range: scaledRange(band) }) };
}

/** Lengths along each of the raster's own axes are multiplied and then shifted. No cell is rewritten. */
function rescaled(raster: RasterData, factors: Vec3, shift: Vec3): RasterData {
  const attributes = raster.attributes.map((band) => {
    if (band.name !== HEIGHT && band.name !== DIFFERENCE) return band;
    const { scale = [1], offset = [0] } = band.scaling ?? {};
    const lift = band.name === HEIGHT ? shift[2] : 0;
    return { ...band, scaling: { scale: [scale[0] * factors[2]], offset: [offset[0] * factors[2] + lift] } };
  });
  return withRasterBounds({
    ...raster,
    corner: [raster.corner[0] * factors[0] + shift[0], raster.corner[1] * factors[1] + shift[1]],
    cellSize: [raster.cellSize[0] * factors[0], raster.cellSize[1] * factors[1]],
    level: raster.level * factors[2] + shift[2],
    attributes,
  });
}

export function moveRaster(raster: RasterData, motion: Similarity): RasterData {
  if (isMirroring(motion)) throw new InputError('a raster cannot be mirrored');
  const { rotation, scale, shift } = motion;
  const axes = raster.axes.map((axis) => turned(rotation, axis)) as Axes;
  return rescaled({ ...raster, axes }, [scale, scale, scale], turned(axes, shift));
}

/** Multiplies every z. */
export function stretchRaster(raster: RasterData, factor: number): RasterData {
  const upright = raster.axes.findIndex(([, , z]) => Math.abs(z) > 1 - 1e-12);
  if (upright < 0) throw new InputError('a tilted raster cannot be stretched in height');
  return rescaled(
    raster,
    vec3((axis) => (axis === upright ? factor : 1)),
    [0, 0, 0],
  );
}
