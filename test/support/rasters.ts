import type { Job } from '../../compute/core/job.ts';
import type { StoreReader } from '../../compute/core/store.ts';
import { WORLD_AXES } from '../../compute/geometry/grid-frame.ts';
import {
  bandFormat,
  heightBandOf,
  type Pair,
  pointOfCell,
  type RasterData,
  TILE_CELLS,
  TILE_SIDE,
  tilesInWindow,
  windowOfTile,
} from '../../compute/geometry/raster/raster.ts';
import { RasterWriter } from '../../compute/geometry/raster/raster-writer.ts';
import { readValues } from '../../compute/geometry/raster/read-cells.ts';

const wholeOf = ({ dims: [width, height] }: { dims: Pair }) => ({ left: 0, top: 0, width, height });

/** A map whose top left is at `corner`, with `lift` plus `heightAt` the middle of each cell. */
export async function rasterOf(
  job: Job,
  { dims, corner, cell, lift = 0 }: { dims: Pair; corner: Pair; cell: number; lift?: number },
  heightAt: (x: number, y: number) => number,
): Promise<RasterData> {
  const grid = { dims, corner, cellSize: [cell, cell] as Pair, axes: WORLD_AXES };
  const writer = new RasterWriter(job.store, grid, [bandFormat('height', lift)]);
  for (const tile of tilesInWindow(grid, wholeOf(grid))) {
    const { left, top } = windowOfTile(grid, tile);
    const heights = new Float32Array(TILE_CELLS);
    for (let row = 0; row < Math.min(TILE_SIDE, dims[1] - top); row++)
      for (let column = 0; column < Math.min(TILE_SIDE, dims[0] - left); column++)
        heights[row * TILE_SIDE + column] = heightAt(
          corner[0] + (left + column + 0.5) * cell,
          corner[1] - (top + row + 0.5) * cell,
        );
    await writer.add(tile, [heights]);
  }
  return writer.finish();
}

/** The middle of every cell that has a height. */
export async function cellPoints(store: StoreReader, raster: RasterData): Promise<number[][]> {
  const [width] = raster.dims;
  const heights = await readValues(store, raster, heightBandOf(raster) ?? raster.attributes[0], wholeOf(raster));
  return [...heights].flatMap((height, at) =>
    Number.isNaN(height) ? [] : [pointOfCell(raster, (at % width) + 0.5, Math.floor(at / width) + 0.5, height)],
  );
}
