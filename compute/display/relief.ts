// A raster as it is shown: a coarse mesh of its heights under a finer picture of one band.
import type { Job } from '../core/job.ts';
import { bytesOf } from '../core/scalars.ts';
import { type Attribute, COLOR } from '../geometry/attribute.ts';
import { halved, removeRaster } from '../geometry/raster/overviews.ts';
import { type CellWindow, heightBandOf, type Pair, pointOfCell, type RasterData } from '../geometry/raster/raster.ts';
import { asFloats, readCells, readValues } from '../geometry/raster/read-cells.ts';
import type { Vec3 } from '../geometry/vector.ts';
import { columnColors, PLAIN_COLORS } from './colors.ts';
import { emptyHistogram, tally } from './histogram.ts';

export interface Relief {
  origin: Vec3;
  /** A vertex at each corner of the mesh's cells, relative to `origin`. */
  positions: Float32Array;
  /** Where each vertex lies in the picture, from its top left. */
  uvs: Float32Array;
  indices: Uint32Array;
  /** Red, green, blue and opacity bytes, from the top row down. */
  pixels: Uint8Array;
  size: Pair;
  histogram?: number[];
}

function wholeOf({ dims: [width, height] }: RasterData): CellWindow {
  return { left: 0, top: 0, width, height };
}

/** The picture and the mesh have at most so many cells, and no side over twice that of such a square. */
export async function makeRelief(
  job: Job,
  raster: RasterData,
  colorBy: string | undefined,
  most: { pixels: number; cells: number },
): Promise<Relief> {
  const band = raster.attributes.find(({ name }) => name === colorBy);
  const made: RasterData[] = [];
  const shrunk = async (from: RasterData, cells: number): Promise<RasterData> => {
    const [width, height] = from.dims;
    if (width * height <= cells && Math.max(width, height) <= 2 * Math.sqrt(cells)) return from;
    made.unshift(await halved(job, from));
    return shrunk(made[0], cells);
  };
  const fine = await shrunk(raster, most.pixels);
  const coarse = await shrunk(fine, most.cells);
  const relief = { ...(await pictureOf(job, fine, band)), ...(await meshOf(job, coarse, fine)) };
  for (const overview of made) await removeRaster(job, overview);
  return relief;
}

/** `shown` is the band at full resolution, whose range the legend has. */
async function pictureOf(
  { store }: Job,
  raster: RasterData,
  shown: Attribute | undefined,
): Promise<Pick<Relief, 'pixels' | 'size' | 'histogram'>> {
  const band = raster.attributes.find(({ name }) => name === shown?.name) ?? raster.attributes[0];
  const cells = await readCells(store, raster, band, wholeOf(raster));
  const [pixels, size] = [bytesOf(cells), raster.dims];
  if (shown?.name === COLOR) return { pixels, size };
  const column = { ...band, bytes: pixels };
  const histogram = shown && tally(emptyHistogram(shown), shown, column);
  const colors = shown && columnColors(shown, column);
  const heightBand = heightBandOf(raster);
  const heights = heightBand && (await readValues(store, raster, heightBand, wholeOf(raster)));
  const values = asFloats(cells);
  for (let at = 0; at < cells.length; at++) {
    const hasData = band.name === COLOR ? pixels[4 * at + 3] > 0 : !Number.isNaN(values[at]);
    const light = heights ? hillshade(heights, at, raster) : 1;
    for (let c = 0; c < 3; c++)
      pixels[4 * at + c] = Math.min(255, light * (colors ? colors[3 * at + c] : PLAIN_COLORS.raster[c]));
    pixels[4 * at + 3] = hasData ? 255 : 0;
  }
  return { pixels, size, histogram };
}

/** Lit from the top left at 45 degrees, as maps are. Level ground has a brightness of about 0.9. */
function hillshade(heights: Float64Array, at: number, { dims, cellSize }: RasterData): number {
  const column = at % dims[0];
  const own = heights[at];
  const right = column + 1 < dims[0] ? heights[at + 1] - own || 0 : 0;
  const left = column > 0 ? own - heights[at - 1] || 0 : 0;
  const east = (right + left) / (2 * cellSize[0]);
  const south = ((heights[at + dims[0]] - own || 0) + (own - heights[at - dims[0]] || 0)) / (2 * cellSize[1]);
  return 0.3 + 0.85 * Math.max(0, (Math.SQRT1_2 + (east + south) / 2) / Math.sqrt(1 + east * east + south * south));
}

async function meshOf(
  { store }: Job,
  raster: RasterData,
  picture: RasterData,
): Promise<Pick<Relief, 'origin' | 'positions' | 'uvs' | 'indices'>> {
  const band = heightBandOf(raster);
  const [width, height] = raster.dims;
  const heights = band
    ? await readValues(store, raster, band, wholeOf(raster))
    : new Float64Array(width * height).fill(raster.level);
  const [sums, counts] = [0, 1].map(() => new Float64Array((width + 1) * (height + 1)));
  const indices = new Uint32Array(6 * width * height);
  let end = 0;
  for (let cell = 0; cell < heights.length; cell++) {
    if (Number.isNaN(heights[cell])) continue;
    const above = cell + Math.floor(cell / width);
    const below = above + width + 1;
    for (const corner of [above, above + 1, below, below + 1]) {
      sums[corner] += heights[cell];
      counts[corner]++;
    }
    indices.set([above, below, above + 1, above + 1, below, below + 1], end);
    end += 6;
  }
  const origin = raster.bounds.min;
  const [positions, uvs] = [3, 2].map((components) => new Float32Array(components * sums.length));
  const [perColumn, perRow] = [0, 1].map((axis) => raster.cellSize[axis] / picture.cellSize[axis] / picture.dims[axis]);
  for (let corner = 0; corner < sums.length; corner++) {
    if (counts[corner] === 0) continue;
    // An overview's last cells may reach past the picture.
    const column = Math.min(corner % (width + 1), 1 / perColumn);
    const row = Math.min(Math.floor(corner / (width + 1)), 1 / perRow);
    const point = pointOfCell(raster, column, row, sums[corner] / counts[corner]);
    for (let axis = 0; axis < 3; axis++) positions[3 * corner + axis] = point[axis] - origin[axis];
    uvs[2 * corner] = column * perColumn;
    uvs[2 * corner + 1] = row * perRow;
  }
  return { origin, positions, uvs, indices: indices.subarray(0, end) };
}
