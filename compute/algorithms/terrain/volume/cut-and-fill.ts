import type { Job } from '../../../core/job.ts';
import { formatOf } from '../../../geometry/attribute.ts';
import {
  bandFormat,
  type CellWindow,
  DIFFERENCE,
  type RasterData,
  TILE_CELLS,
  TILE_SIDE,
  windowOfTile,
} from '../../../geometry/raster/raster.ts';
import { RasterWriter } from '../../../geometry/raster/raster-writer.ts';
import { readCells, readValues } from '../../../geometry/raster/read-cells.ts';
import { boxOfRing } from '../../../geometry/ring.ts';
import { NOISE_MARGIN, withoutNoise } from '../height-noise.ts';
import { coverageOfTile, type Polygon } from './regions.ts';
import type { BaseHeight } from './rim-base.ts';
import type { SurveyHeights } from './survey-heights.ts';

/** A difference is a change if, with the noise taken out, it is still this many times the noise. */
const SIGNIFICANT = 0.75;

/** An area to measure: a region in columns and rows, or else all that both sides cover. */
export interface Part {
  region?: Polygon;
  /** A survey is on the surface's grid. */
  base: BaseHeight | SurveyHeights;
}

/** In cells, and in cells times height. */
export interface CutAndFill {
  above: number;
  below: number;
  /** The sum of the differences that may be noise. */
  level: number;
  /** The area with a height on both sides, and the part of it that had one before holes were filled. */
  covered: number;
  measured: number;
}

/**
 * Sums the surface's height above each part's base, cell by cell, weighted by how much of a cell the part covers.
 * Noise on level ground would add to both sides, so differences within it are only netted. Also makes the map of them.
 */
export async function cutAndFill(
  job: Job,
  surface: SurveyHeights,
  parts: Part[],
  noise: number,
): Promise<{ tallies: CutAndFill[]; map: RasterData }> {
  const { filled } = surface;
  const valuesOf = (raster: RasterData, window: CellWindow): Promise<Float64Array> =>
    readValues(job.store, raster, raster.attributes[0], window);
  const tallies = parts.map((): CutAndFill => ({ above: 0, below: 0, level: 0, covered: 0, measured: 0 }));
  const boxes = parts.map(({ region }) => region && boxOfRing(region[0]));
  const writer = new RasterWriter(job.store, filled, [bandFormat(DIFFERENCE), formatOf(filled.attributes[0])]);
  for (const [index, tile] of filled.tiles.entries()) {
    await job.advance('Measuring', index / filled.tiles.length);
    const [own, window] = [windowOfTile(filled, tile), windowOfTile(filled, tile, NOISE_MARGIN)];
    const map = new Float32Array(TILE_CELLS).fill(Number.NaN);
    for (const [part, { region, base }] of parts.entries()) {
      const box = boxes[part];
      if (box && [own.left, own.top].some((start, axis) => box[1][axis] < start || box[0][axis] > start + TILE_SIDE))
        continue;
      const differences = await valuesOf(filled, window);
      const measured = await valuesOf(surface.measured, own);
      if (typeof base === 'function') subtractBase(differences, window, base);
      else {
        subtract(differences, await valuesOf(base.filled, window));
        subtract(measured, await valuesOf(base.measured, own));
      }
      const coverage = region && coverageOfTile(region, own.left, own.top);
      const smooth = withoutNoise(differences, window.width, noise);
      addTile(tallies[part], map, { differences, smooth, measured, coverage }, SIGNIFICANT * noise);
    }
    await writer.add(tile, [map, await readCells(job.store, filled, filled.attributes[0], own)]);
  }
  return { tallies, map: await writer.finish() };
}

function subtract(values: Float64Array, others: Float64Array): void {
  for (let at = 0; at < values.length; at++) values[at] -= others[at];
}

function subtractBase(values: Float64Array, { left, top, width, height }: CellWindow, base: BaseHeight): void {
  for (let row = 0, at = 0; row < height; row++)
    for (let column = 0; column < width; column++, at++)
      if (!Number.isNaN(values[at])) values[at] -= base(left + column + 0.5, top + row + 0.5);
}

/** The first two have the margin round the tile. */
interface TileValues {
  differences: Float64Array;
  smooth: Float64Array;
  measured: Float64Array;
  coverage?: Float64Array;
}

function addTile(
  tally: CutAndFill,
  map: Float32Array,
  { differences, smooth, measured, coverage }: TileValues,
  least: number,
): void {
  for (let row = 0, at = 0; row < TILE_SIDE; row++) {
    let from = (row + NOISE_MARGIN) * (TILE_SIDE + 2 * NOISE_MARGIN) + NOISE_MARGIN;
    for (let column = 0; column < TILE_SIDE; column++, at++, from++) {
      const share = coverage ? coverage[at] : 1;
      const difference = differences[from];
      if (share === 0 || Number.isNaN(difference)) continue;
      tally.covered += share;
      if (!Number.isNaN(measured[at])) tally.measured += share;
      if (smooth[from] > least) tally.above += share * difference;
      else if (smooth[from] < -least) tally.below -= share * difference;
      else tally.level += share * difference;
      map[at] = difference;
    }
  }
}
