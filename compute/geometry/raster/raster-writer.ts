import { InputError } from '../../core/errors.ts';
import type { Store } from '../../core/store.ts';
import { grouped } from '../../core/wording.ts';
import { COLOR, type ColumnFormat } from '../attribute.ts';
import { AttributeWriter } from '../attribute-writer.ts';
import {
  MAX_RASTER_TILES,
  type RasterData,
  type RasterGrid,
  rasterGridOf,
  TILE_CELLS,
  TILE_SIDE,
  windowOfTile,
  withRasterBounds,
} from './raster.ts';
import { asFloats, emptyCells } from './read-cells.ts';

/** Stores a raster tile by tile, in rising order. */
export class RasterWriter {
  private readonly bands: AttributeWriter[];
  private readonly tiles: number[] = [];
  private cellCount = 0;

  constructor(
    store: Store,
    private readonly grid: RasterGrid,
    private readonly formats: ColumnFormat[],
  ) {
    this.bands = formats.map((format) => new AttributeWriter(store, format));
  }

  /** Takes one whole tile of each band, and empties its cells that lie past the raster's edge. */
  async add(tile: number, bands: (Uint32Array | Float32Array)[]): Promise<void> {
    const words = bands.map((cells) => new Uint32Array(cells.buffer, cells.byteOffset, TILE_CELLS));
    const { left, top } = windowOfTile(this.grid, tile);
    const [width, height] = [this.grid.dims[0] - left, this.grid.dims[1] - top];
    for (const [band, cells] of words.entries()) {
      const [empty] = emptyCells(this.formats[band], 1);
      for (let row = 0; width < TILE_SIDE && row < TILE_SIDE; row++)
        cells.fill(empty, row * TILE_SIDE + width, (row + 1) * TILE_SIDE);
      cells.fill(empty, height * TILE_SIDE);
    }
    const count = this.formats[0].name === COLOR ? countOpaque(words[0]) : countNumbers(asFloats(words[0]));
    if (count === 0) return;
    if (this.tiles.push(tile) > MAX_RASTER_TILES)
      throw new InputError(`the raster has over ${grouped(MAX_RASTER_TILES * TILE_CELLS)} cells, which is the limit`);
    this.cellCount += count;
    for (const [band, cells] of words.entries()) await this.bands[band].append(cells);
  }

  async finish(level = 0): Promise<RasterData> {
    const { tiles, cellCount } = this;
    for (const band of this.bands) await band.append(new Uint8Array(0));
    const attributes = this.bands.map((band) => band.finish(tiles.length * TILE_CELLS));
    return withRasterBounds({ kind: 'raster', ...rasterGridOf(this.grid), tiles, attributes, cellCount, level });
  }
}

function countOpaque(cells: Uint32Array): number {
  let count = 0;
  for (let at = 0; at < cells.length; at++) if (cells[at] >>> 24) count++;
  return count;
}

function countNumbers(cells: Float32Array): number {
  let count = 0;
  for (let at = 0; at < cells.length; at++) if (!Number.isNaN(cells[at])) count++;
  return count;
}
