import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { mention } from '../../../core/mentions.ts';
import { putBlob } from '../../../core/store.ts';
import { coordinate, grouped, rounded } from '../../../core/wording.ts';
import { scaledRange } from '../../../geometry/attribute.ts';
import { type CurveData, extentOf, graphOfPoints, MAJOR, nodeAttribute } from '../../../geometry/curves.ts';
import { pointOfCell, type RasterData, windowOfTile } from '../../../geometry/raster/raster.ts';
import { readValues } from '../../../geometry/raster/read-cells.ts';
import { NOISE_MARGIN, noiseOfHeights, withoutNoise } from '../height-noise.ts';
import { nearestRoundLength } from '../raster/plan-grid.ts';
import { cornersCut, joinPieces, lengthOf, simplifiedLine } from './lines.ts';
import { type ContourPiece, traceTile } from './trace-tile.ts';

/** Before the lines are thinned. */
const MAX_CONTOUR_POINTS = 8_000_000;
const USUAL_LEVELS = 25;
/** In cells. A shorter line is a speck, unless the raster is little larger. */
const LEAST_LENGTH = 4;
/** A line is noise if what it goes round rises by less than this many times the noise. */
const LEAST_RISE = 3;
/** In cells: how far a thinned line may stray, where its neighbours are not close. */
const TOLERANCE = 0.03;
/** Lines are traced this much of the noise above their level, or a yard graded to a round level would be all lines. */
const DEAD_BAND = 0.4;

export interface Contours {
  data: CurveData;
  lines: number;
  interval: number;
}

/**
 * The contours of a raster of heights, at every multiple of `interval`. Noise is taken out of the heights first, so the
 * lines are smooth and never cross. One tile is in memory at a time, and time is linear in the cells and the lines.
 */
export async function contourLines(
  job: Job,
  raster: RasterData,
  options: { interval?: number; majorEvery: number; heightUnit?: number },
): Promise<Contours> {
  const [band] = raster.attributes;
  const [least, greatest] = scaledRange(band);
  if (!(greatest > least)) throw new InputError(`the surface is level, at ${coordinate(least)}, so it has no contours`);
  const noise = await noiseOfHeights(job.store, raster);
  const { heightUnit = 1 } = options;
  const interval =
    options.interval ??
    heightUnit * nearestRoundLength(Math.max((greatest - least) / USUAL_LEVELS, 8 * noise) / heightUnit);
  const shift = Math.min(DEAD_BAND * noise, 0.02 * interval) + 1e-5 * interval;
  let total = 0;
  const admit = (points: number): void => {
    total += points;
    if (!(total <= MAX_CONTOUR_POINTS))
      throw new InputError(
        `contours every ${rounded(interval)} would have over ${grouped(MAX_CONTOUR_POINTS)} points; give a larger ${mention('interval')} or ${mention('cell')}`,
      );
  };
  const pieces: ContourPiece[][] = [];
  for (const tile of raster.tiles) {
    await job.advance('Tracing contours', pieces.length / raster.tiles.length);
    const window = windowOfTile(raster, tile, NOISE_MARGIN);
    const heights = withoutNoise(
      await readValues(job.store, raster, band, window),
      window.width,
      Math.min(noise, interval / 4),
    );
    for (let at = 0; at < heights.length; at++) heights[at] = (heights[at] - shift) / interval;
    pieces.push(traceTile({ ...windowOfTile(raster, tile), heights, margin: NOISE_MARGIN }, admit));
  }
  const leastLength = Math.min(LEAST_LENGTH, Math.min(...raster.dims) / 8);
  const leastRise = Math.min((LEAST_RISE * noise) / interval, 1 / 3);
  const lines = joinPieces(pieces.flat()).filter((line) => {
    const length = lengthOf(line);
    return length >= leastLength && (line.crowding * length) / (2 * Math.PI) >= leastRise;
  });
  if (lines.length === 0)
    throw new InputError(
      `the heights run from ${coordinate(least)} to ${coordinate(greatest)}, and have no contour at multiples of ${rounded(interval)}; give a smaller ${mention('interval')}`,
    );
  for (const [index, line] of lines.sort((a, b) => a.level - b.level).entries()) {
    await job.advance('Smoothing contours', index / lines.length);
    line.points = simplifiedLine(cornersCut(line.points, !line.ends), Math.min(TOLERANCE, 0.25 / line.crowding));
  }
  return { data: await storeLines(job, raster, lines, interval, options.majorEvery), lines: lines.length, interval };
}

async function storeLines(
  { store }: Job,
  raster: RasterData,
  lines: ContourPiece[],
  interval: number,
  majorEvery: number,
): Promise<CurveData> {
  const count = lines.reduce((sum, { points }) => sum + points.length / 2, 0);
  const [positions, edges, majors] = [new Float64Array(3 * count), new Uint32Array(2 * count), new Float32Array(count)];
  let [node, end] = [0, 0];
  for (const { level, points, ends } of lines) {
    const [first, height] = [node, Number((level * interval).toPrecision(12))];
    majors.fill(Number(level % majorEvery === 0), first, first + points.length / 2);
    for (let at = 0; at < points.length; at += 2, node++) {
      positions.set(pointOfCell(raster, points[at], points[at + 1], height), 3 * node);
      const isLast = at + 2 === points.length;
      if (isLast && ends) continue;
      edges[end++] = node;
      edges[end++] = isLast ? first : node + 1;
    }
  }
  const graph = graphOfPoints(positions, edges.subarray(0, end), new Float32Array(count));
  return {
    kind: 'curves',
    origin: graph.origin,
    ...extentOf(graph),
    positions: await putBlob(store, graph.positions),
    edges: await putBlob(store, graph.edges),
    attributes: [await nodeAttribute(store, MAJOR, majors)],
  };
}
