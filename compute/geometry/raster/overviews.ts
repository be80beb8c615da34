import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { type Attribute, COLOR, formatOf } from '../attribute.ts';
import { holdsClasses } from '../cloud/point-fields.ts';
import { type RasterData, type RasterGrid, TILE_CELLS, TILE_SIDE, tileCounts, windowOfTile } from './raster.ts';
import { RasterWriter } from './raster-writer.ts';
import { asFloats, opaque, readCells } from './read-cells.ts';

const WIDE = 2 * TILE_SIDE;

/** The raster at half its resolution. Each cell is the mean of those of its four that have data, or one of their classes. */
export async function halved(job: Job, raster: RasterData): Promise<RasterData> {
  const { dims, cellSize, attributes } = raster;
  const grid: RasterGrid = {
    ...raster,
    dims: [Math.ceil(dims[0] / 2), Math.ceil(dims[1] / 2)],
    cellSize: [2 * cellSize[0], 2 * cellSize[1]],
  };
  const [[across], [halfAcross]] = [tileCounts(raster), tileCounts(grid)];
  const parents = raster.tiles.map((tile) => (Math.floor(tile / across) >> 1) * halfAcross + ((tile % across) >> 1));
  const tiles = [...new Set(parents)].sort((a, b) => a - b);
  const writer = new RasterWriter(job.store, grid, attributes.map(formatOf));
  for (const [index, tile] of tiles.entries()) {
    await job.advance('Making overviews', index / tiles.length);
    const { left, top } = windowOfTile(grid, tile);
    const window = { left: 2 * left, top: 2 * top, width: WIDE, height: WIDE };
    const bands = [];
    for (const band of attributes) bands.push(halve(band, await readCells(job.store, raster, band, window)));
    await writer.add(tile, bands);
  }
  return writer.finish(raster.level);
}

export async function removeRaster({ store }: Job, { attributes }: RasterData): Promise<void> {
  for (const { values } of attributes) await store.remove(values.blob);
}

function halve(band: Attribute, cells: Uint32Array): Uint32Array | Float32Array {
  return band.name === COLOR ? halveColors(bytesOf(cells)) : halveNumbers(asFloats(cells), holdsClasses(band) ? 1 : 4);
}

function halveNumbers(cells: Float32Array, most: number): Float32Array {
  const half = new Float32Array(TILE_CELLS);
  for (let at = 0; at < TILE_CELLS; at++) {
    const first = 2 * (WIDE * Math.floor(at / TILE_SIDE) + (at % TILE_SIDE));
    let sum = 0;
    let count = 0;
    for (let corner = 0; corner < 4 && count < most; corner++) {
      const value = cells[first + (corner >> 1) * WIDE + (corner & 1)];
      if (Number.isNaN(value)) continue;
      sum += value;
      count++;
    }
    half[at] = count > 0 ? sum / count : Number.NaN;
  }
  return half;
}

function halveColors(bytes: Uint8Array): Uint32Array {
  const half = new Uint32Array(TILE_CELLS);
  for (let at = 0; at < TILE_CELLS; at++) {
    const first = 2 * (WIDE * Math.floor(at / TILE_SIDE) + (at % TILE_SIDE));
    let red = 0;
    let green = 0;
    let blue = 0;
    let count = 0;
    for (let corner = 0; corner < 4; corner++) {
      const from = 4 * (first + (corner >> 1) * WIDE + (corner & 1));
      if (bytes[from + 3] === 0) continue;
      red += bytes[from];
      green += bytes[from + 1];
      blue += bytes[from + 2];
      count++;
    }
    if (count > 0) half[at] = opaque(red / count, green / count, blue / count);
  }
  return half;
}
