import type { Job } from '../../../core/job.ts';
import { MEGABYTE } from '../../../core/scalars.ts';
import { counted } from '../../../core/wording.ts';
import { type Attribute, COLOR } from '../../../geometry/attribute.ts';
import { type Bounds, sizeOf, unionOf } from '../../../geometry/bounds.ts';
import { blockCountOf, type Chunk, type CloudData, readChunkPositions } from '../../../geometry/cloud/cloud.ts';
import { holdsClasses } from '../../../geometry/cloud/point-fields.ts';
import { extentOfCloud } from '../../../geometry/extent.ts';
import type { Axes } from '../../../geometry/grid-frame.ts';
import {
  bandFormat,
  CELL_BYTES,
  type CellWindow,
  cellOfPoint,
  type RasterData,
  type RasterGrid,
  TILE_CELLS,
  TILE_SIDE,
  tilesInWindow,
} from '../../../geometry/raster/raster.ts';
import { RasterWriter } from '../../../geometry/raster/raster-writer.ts';
import { add, vectorAt } from '../../../geometry/vector.ts';
import { inOrder, workersFor } from '../../../parallel/tasks.ts';
import { bandsFor } from './bands.ts';
import { binsFor } from './bin-size.ts';
import type { CloudGrain } from './cloud-grain.ts';
import type { RasterTileRequest } from './cloud-tile.ts';
import { boundsInView, type GridRequest, nearestRoundLength, planGrid } from './plan-grid.ts';
import { RASTERIZE_TILE } from './tasks.ts';
import type { PointSource } from './tile-points.ts';

const TASK_BYTES = 48 * MEGABYTE;
/** A cloud whose box is this many times the area that it covers may have strays. */
const ROOMY = 4;
/** A chunk whose box meets more tiles than this is looked into. */
const MOST_BOXED_TILES = 64;

export interface CloudRasterOptions extends GridRequest {
  attribute?: Attribute;
  /** Takes only the bare earth's classes. The first band then marks the cells that any class covers. */
  isTerrain?: boolean;
  averagesSteps?: boolean;
}

/**
 * A cloud as seen along the third axis. Each cell takes the top layer of its points, and their centroid is carried to
 * its middle along the local plane, so neither noise nor slope lifts it. Cells between points are interpolated.
 * Tiles run on every core and read only their own blocks: time is linear in points and cells, and memory is constant.
 */
export async function rasterizeCloud(
  job: Job,
  cloud: CloudData,
  grain: CloudGrain,
  options: CloudRasterOptions,
): Promise<RasterData> {
  const { attribute, isTerrain = false, averagesSteps = false } = options;
  const area = cloud.pointCount * grain.spacing ** 2;
  const seen = await boundsSeen(job, cloud, options.axes, area);
  const grid = planGrid(options, seen, area, nearestRoundLength((attribute?.name === COLOR ? 1 : 2) * grain.spacing));
  const formats = [...(isTerrain ? [bandFormat('covered')] : []), ...bandsFor(seen, attribute)];
  const { bin, margin } = binsFor(grid, grain);
  const tiles = await chunksByTile(job, cloud, grid, ((margin + 1) * bin) / grid.cellSize[0]);
  await job.store.needRoom(tiles.length * formats.length * TILE_CELLS * CELL_BYTES);
  const { positions, blockBounds, attributes } = cloud;
  const source = { positions, blockBounds, classes: attributes.find(holdsClasses), isTerrain, attribute };
  const requests = tiles.map(
    ([tile, chunks]): RasterTileRequest => ({
      grid,
      tile,
      source: { ...source, chunks },
      grain,
      formats,
      averagesSteps,
    }),
  );
  const writer = new RasterWriter(job.store, grid, formats);
  let done = 0;
  for await (const words of inOrder(
    job,
    RASTERIZE_TILE,
    requests,
    Math.min(tiles.length >> 2, workersFor(job, TASK_BYTES)),
  )) {
    await writer.add(
      tiles[done][0],
      formats.map((_, band) => words.subarray(band * TILE_CELLS)),
    );
    await job.advance('Rasterizing', ++done / tiles.length);
  }
  return writer.finish();
}

/** In u, v and height, and without any strays that would make the raster mostly empty. */
async function boundsSeen(job: Job, cloud: CloudData, axes: Axes, area: number): Promise<Bounds> {
  const whole = unionOf(cloud.chunks.map((chunk) => boundsInView(chunk, axes)));
  const [width, height] = sizeOf(whole);
  if (width * height < ROOMY * area) return whole;
  const { bounds, strays } = await extentOfCloud(job, cloud);
  if (strays === 0) return whole;
  job.warn(`the raster does not reach out to ${counted(strays, 'stray point')} far from the rest`);
  return boundsInView(bounds, axes);
}

/** The tiles that lie within `margin` cells of a point, in rising order, each with the chunks that it needs. */
async function chunksByTile(
  job: Job,
  cloud: CloudData,
  grid: RasterGrid,
  margin: number,
): Promise<[number, PointSource['chunks']][]> {
  const found = new Map<number, PointSource['chunks']>();
  const widened = ({ left, top, width, height }: CellWindow): CellWindow => ({
    left: left - margin,
    top: top - margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
  });
  let firstBlock = 0;
  for (const chunk of cloud.chunks) {
    await job.advance('Dividing the site', chunk.first / cloud.pointCount);
    const { min, max } = boundsInView(chunk, grid.axes);
    const [left, top, width, height] = [
      min[0] - grid.corner[0],
      grid.corner[1] - max[1],
      max[0] - min[0],
      max[1] - min[1],
    ].map((length) => length / grid.cellSize[0]);
    const isCompact = (1 + width / TILE_SIDE) * (1 + height / TILE_SIDE) <= MOST_BOXED_TILES;
    const windows = isCompact
      ? [{ left, top, width, height }]
      : await squaresOfPoints(job, cloud, chunk, grid, Math.max(TILE_SIDE, margin));
    const placed = { ...chunk, firstBlock };
    for (const tile of new Set(windows.flatMap((window) => tilesInWindow(grid, widened(window)))))
      if (!found.get(tile)?.push(placed)) found.set(tile, [placed]);
    firstBlock += blockCountOf(chunk);
  }
  return [...found].sort(([a], [b]) => a - b);
}

/** The squares of `side` cells that hold a chunk's points. */
async function squaresOfPoints(
  job: Job,
  cloud: CloudData,
  chunk: Chunk,
  grid: RasterGrid,
  side: number,
): Promise<CellWindow[]> {
  const positions = await readChunkPositions(job.store, cloud, chunk);
  const squares = new Map<string, CellWindow>();
  for (let point = 0; point < chunk.count; point++) {
    const [left, top] = cellOfPoint(grid, add(chunk.origin, vectorAt(positions, point))).map(
      (at) => side * Math.floor(at / side),
    );
    squares.set(`${left} ${top}`, { left, top, width: side, height: side });
  }
  return [...squares.values()];
}
