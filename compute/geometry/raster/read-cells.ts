import type { StoreReader } from '../../core/store.ts';
import { type Attribute, COLOR } from '../attribute.ts';
import { vectorAt } from '../vector.ts';
import {
  CELL_BYTES,
  type CellWindow,
  cellOfPoint,
  heightBandOf,
  type RasterData,
  TILE_CELLS,
  TILE_SIDE,
  tileCounts,
  tilesInWindow,
  windowOfTile,
} from './raster.ts';

const NAN_BITS = 0x7fc00000;

/** Cells as they are stored, each as one word, with no data in any. */
export function emptyCells({ name }: { name: string }, count = TILE_CELLS): Uint32Array {
  return new Uint32Array(count).fill(name === COLOR ? 0 : NAN_BITS);
}

/** A cell of a `color` band. Each part is from 0 to 255. */
export function opaque(red: number, green: number, blue: number): number {
  return (red + 0.5) | ((green + 0.5) << 8) | ((blue + 0.5) << 16) | (255 << 24);
}

export function asFloats(cells: Uint32Array): Float32Array {
  return new Float32Array(cells.buffer, cells.byteOffset, cells.length);
}

/** A tile's place in the bands, or -1 if it holds no data. */
export function slotOfTile({ tiles }: Pick<RasterData, 'tiles'>, tile: number): number {
  let [low, high] = [0, tiles.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tiles[middle] < tile) low = middle + 1;
    else high = middle;
  }
  return tiles[low] === tile ? low : -1;
}

/** A window of one band as it is stored, row by row. */
export async function readCells(
  store: StoreReader,
  raster: RasterData,
  band: Attribute,
  window: CellWindow,
): Promise<Uint32Array> {
  const { left, top, width, height } = window;
  const cells = emptyCells(band, width * height);
  const rows = new Uint32Array(TILE_CELLS);
  for (const tile of tilesInWindow(raster, window)) {
    const slot = slotOfTile(raster, tile);
    if (slot < 0) continue;
    const own = windowOfTile(raster, tile);
    const [from, to] = [Math.max(left, own.left), Math.min(left + width, own.left + TILE_SIDE)];
    const [first, end] = [Math.max(top, own.top), Math.min(top + height, own.top + TILE_SIDE)];
    const start = CELL_BYTES * (slot * TILE_CELLS + (first - own.top) * TILE_SIDE);
    await store.read(band.values.blob, start, rows.subarray(0, (end - first) * TILE_SIDE));
    for (let row = first, at = from - own.left; row < end; row++, at += TILE_SIDE)
      cells.set(rows.subarray(at, at + to - from), (row - top) * width + from - left);
  }
  return cells;
}

/** A window of a band of numbers, with its scaling applied and NaN for no data. */
export async function readValues(
  store: StoreReader,
  raster: RasterData,
  band: Attribute,
  window: CellWindow,
): Promise<Float64Array> {
  const values = new Float64Array(asFloats(await readCells(store, raster, band, window)));
  if (!band.scaling) return values;
  const [[scale], [offset]] = [band.scaling.scale, band.scaling.offset];
  for (let at = 0; at < values.length; at++) values[at] = values[at] * scale + offset;
  return values;
}

/**
 * The value at a place in a window, counted in cells from its top left corner: bilinear between the middles of the four
 * cells round it. NaN if the cell that it lies in has no data.
 */
export function interpolate(values: ArrayLike<number>, width: number, column: number, row: number): number {
  const own = values[Math.floor(row) * width + Math.floor(column)];
  const left = Math.floor(column - 0.5);
  const top = Math.floor(row - 0.5);
  const x = column - 0.5 - left;
  const y = row - 0.5 - top;
  let sum = 0;
  let total = 0;
  for (let corner = 0; corner < 4; corner++) {
    const value = values[(top + (corner >> 1)) * width + left + (corner & 1)];
    if (Number.isNaN(value)) continue;
    const weight = (corner & 1 ? x : 1 - x) * (corner >> 1 ? y : 1 - y);
    sum += weight * (value - own);
    total += weight;
  }
  return own + sum / total;
}

/**
 * The raster's height under each of some absolute x, y, z triples, along its third axis: for a map, its z at that x
 * and y. NaN where it has no data. Each tile that holds a point is read once.
 */
export async function heightsAt(
  store: StoreReader,
  raster: RasterData,
  points: ArrayLike<number>,
): Promise<Float64Array> {
  const band = heightBandOf(raster);
  const heights = new Float64Array(points.length / 3).fill(Number.NaN);
  if (!band) return heights;
  const [across] = tileCounts(raster);
  const places = new Float64Array(2 * heights.length);
  const byTile = new Map<number, number[]>();
  for (let point = 0; point < heights.length; point++) {
    const [column, row] = cellOfPoint(raster, vectorAt(points, point));
    if (!(column >= 0 && row >= 0 && column < raster.dims[0] && row < raster.dims[1])) continue;
    places[2 * point] = column;
    places[2 * point + 1] = row;
    const tile = Math.floor(row / TILE_SIDE) * across + Math.floor(column / TILE_SIDE);
    if (!byTile.get(tile)?.push(point)) byTile.set(tile, [point]);
  }
  for (const [tile, held] of byTile) {
    const window = windowOfTile(raster, tile, 1);
    const values = await readValues(store, raster, band, window);
    for (const point of held)
      heights[point] = interpolate(
        values,
        window.width,
        places[2 * point] - window.left,
        places[2 * point + 1] - window.top,
      );
  }
  return heights;
}
