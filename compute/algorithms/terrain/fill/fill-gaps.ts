import type { Job } from '../../../core/job.ts';
import { type Attribute, formatOf } from '../../../geometry/attribute.ts';
import {
  type CellWindow,
  heightBandOf,
  type RasterData,
  TILE_CELLS,
  TILE_SIDE,
  tileCounts,
  windowOfTile,
} from '../../../geometry/raster/raster.ts';
import { RasterWriter } from '../../../geometry/raster/raster-writer.ts';
import { asFloats, readCells } from '../../../geometry/raster/read-cells.ts';
import { parallelFor } from '../../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../../parallel/shared-arrays.ts';
import { enclosedCells } from './enclosed.ts';
import { FILL_TILES } from './fill-tiles.loop.ts';
import { dropFringe, FRINGE_MARGIN } from './fringe.ts';
import { PyramidLevel, solveSpline } from './spline.ts';

const STAGE = 'Filling gaps';
/** The whole site is solved in memory at a resolution with about so many cells, and so many more round it. */
const [WHOLE_CELLS, WHOLE_MARGIN] = [2 ** 19, 8];
const BATCH_CELLS = 2 ** 23;
const MOST_FRINGE_CELLS = 12;

/** Both are lengths. */
export interface Filling {
  /** How far slopes and curves carry on into a gap. */
  stiffness: number;
  /** How much of a gap's rim is too doubtful to fill it from. */
  fringe: number;
}

/**
 * The raster's heights with their gaps filled: wherever its first band has data, and in the holes that those cells
 * enclose. The site is solved whole at a coarse resolution, and each tile is refined from that, so time is linear in the
 * cells and memory does not grow with them.
 */
export async function fillGaps(job: Job, raster: RasterData, filling: Filling): Promise<RasterData> {
  const band = heightBandOf(raster) as Attribute;
  const { dims } = raster;
  const read = async (wanted: Attribute, window: CellWindow): Promise<Float32Array> =>
    asFloats(await readCells(job.store, raster, wanted, window));
  const step = Math.max(1, Math.ceil(Math.log2((dims[0] * dims[1]) / WHOLE_CELLS) / 2));
  const stiffness = filling.stiffness / raster.cellSize[0];
  const fringe = Math.min(MOST_FRINGE_CELLS, Math.round(filling.fringe / raster.cellSize[0]));
  const site = await surveyWhole(job, raster, step, fringe);
  const solved = solveSpline(site.level, step, stiffness);
  const whole = { ...solved, values: toShared(solved.values), step };

  const margin = Math.min(TILE_SIDE, Math.max(16, 4 * 2 ** step) + FRINGE_MARGIN * fringe);
  const stride = (TILE_SIDE + 2 * margin) ** 2;
  const batchSize = Math.min(site.tiles.length, Math.floor(BATCH_CELLS / stride));
  const cells = sharedArray(Float32Array, batchSize * stride);
  const writer = new RasterWriter(job.store, raster, [formatOf(band)]);
  for (let first = 0; first < site.tiles.length; first += batchSize) {
    const tiles = site.tiles.slice(first, first + batchSize);
    const windows = tiles.map((tile) => {
      const { left, top, width, height } = windowOfTile(raster, tile, margin);
      return {
        left,
        top,
        width: Math.min(width, dims[0] + margin - left),
        height: Math.min(height, dims[1] + margin - top),
      };
    });
    for (const [index, window] of windows.entries()) cells.set(await read(band, window), index * stride);
    await parallelFor(
      job,
      FILL_TILES,
      tiles.length,
      { windows, cells, stride, stiffness, fringe, whole },
      {
        stage: STAGE,
        progress: [first / site.tiles.length, (first + tiles.length) / site.tiles.length],
        grain: 1,
      },
    );
    for (const [index, tile] of tiles.entries()) {
      const own = windowOfTile(raster, tile);
      const heights = await read(raster.attributes[0], own);
      const { width, height } = windows[index];
      for (let row = 0; row < height - 2 * margin; row++) {
        const from = index * stride + (row + margin) * width + margin;
        for (let column = 0, at = row * TILE_SIDE; column < width - 2 * margin; column++, at++)
          if (!Number.isNaN(heights[at]) || site.encloses(own.left + column, own.top + row))
            heights[at] = cells[from + column];
      }
      await writer.add(tile, [heights]);
    }
  }
  return writer.finish();
}

interface Site {
  level: PyramidLevel;
  /** Those that have data or lie in a hole, in rising order. */
  tiles: number[];
  encloses(column: number, row: number): boolean;
}

/** The raster at the resolution of `step`. */
async function surveyWhole(job: Job, raster: RasterData, step: number, fringe: number): Promise<Site> {
  const [width, height] = raster.dims.map((side) => ((side - 1) >> step) + 1 + 2 * WHOLE_MARGIN);
  const level = new PyramidLevel({ left: -WHOLE_MARGIN, top: -WHOLE_MARGIN, width, height });
  const cellOf = (column: number, row: number): number =>
    ((row >> step) + WHOLE_MARGIN) * width + (column >> step) + WHOLE_MARGIN;
  const covered = new Uint8Array(width * height);
  const margin = FRINGE_MARGIN * fringe;
  for (const [index, tile] of raster.tiles.entries()) {
    await job.advance('Finding gaps', index / raster.tiles.length);
    const [window, wide] = [windowOfTile(raster, tile), windowOfTile(raster, tile, margin)];
    const heights = asFloats(await readCells(job.store, raster, heightBandOf(raster) as Attribute, wide));
    dropFringe(heights, wide.width, fringe);
    for (let row = 0, from = margin * (wide.width + 1); row < TILE_SIDE; row++, from += wide.width)
      heights.copyWithin(row * TILE_SIDE, from, from + TILE_SIDE);
    level.add(PyramidLevel.of({ ...window, values: heights.subarray(0, TILE_CELLS) }), step);
    const footprint = asFloats(await readCells(job.store, raster, raster.attributes[0], window));
    for (let row = 0; row < TILE_SIDE; row++)
      markCovered(
        footprint.subarray(row * TILE_SIDE, (row + 1) * TILE_SIDE),
        window.left,
        step,
        covered,
        cellOf(0, window.top + row),
      );
  }
  const enclosed = enclosedCells(covered, width);
  const tiles = new Set(raster.tiles);
  const [across] = tileCounts(raster);
  const stride = Math.min(TILE_SIDE, 2 ** step);
  for (let row = 0; row < raster.dims[1]; row += stride)
    for (let column = 0; column < raster.dims[0]; column += stride)
      if (enclosed[cellOf(column, row)])
        tiles.add(Math.floor(row / TILE_SIDE) * across + Math.floor(column / TILE_SIDE));
  return {
    level,
    tiles: [...tiles].sort((a, b) => a - b),
    encloses: (column, row) => enclosed[cellOf(column, row)] === 1,
  };
}

/** `row` begins at column `left`, and its row of coarse cells at `first`. */
function markCovered(row: Float32Array, left: number, step: number, covered: Uint8Array, first: number): void {
  for (let at = 0; at < row.length; at++) if (!Number.isNaN(row[at])) covered[first + ((left + at) >> step)] = 1;
}
