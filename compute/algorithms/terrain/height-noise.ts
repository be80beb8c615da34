// Tells the noise in a raster's heights from their shape.
import { median } from '../../core/quantile.ts';
import type { StoreReader } from '../../core/store.ts';
import { type RasterData, TILE_SIDE, windowOfTile } from '../../geometry/raster/raster.ts';
import { readValues } from '../../geometry/raster/read-cells.ts';

const SAMPLED_TILES = 12;
/** Neighbouring cells share points, and so noise. Those this far apart do not. */
const APART = 2;
/** The median size of a fourth difference of noise, in its standard deviations. */
const MEDIAN_DIFFERENCE = 0.6745 * Math.sqrt(70);
/** For each scale, from one cell up by doubling: detail of less than this many times the noise is taken out. */
const THRESHOLDS = [3, 1.5, 0.8, 0.4];
/** How many cells round one `withoutNoise` looks at. */
export const NOISE_MARGIN = 2 ** THRESHOLDS.length;

/** The standard deviation of the noise in the first band, from fourth differences, which slopes and curves do not move. */
export async function noiseOfHeights(store: StoreReader, raster: RasterData): Promise<number> {
  const differences: number[] = [];
  for (let slot = 0; slot < raster.tiles.length; slot += Math.ceil(raster.tiles.length / SAMPLED_TILES)) {
    const z = await readValues(store, raster, raster.attributes[0], windowOfTile(raster, raster.tiles[slot]));
    for (let row = 0; row < TILE_SIDE; row += 3) {
      for (let at = row * TILE_SIDE; at < (row + 1) * TILE_SIDE - 4 * APART; at += 5) {
        const difference = z[at] + z[at + 4 * APART] - 4 * (z[at + APART] + z[at + 3 * APART]) + 6 * z[at + 2 * APART];
        if (!Number.isNaN(difference)) differences.push(Math.abs(difference));
      }
    }
  }
  return median(differences) / MEDIAN_DIFFERENCE;
}

/**
 * Wavelet shrinkage, à trous: each scale's detail is kept where it stands out from the noise, so flats become smooth
 * while ridges and walls stay as they are. No height moves by much more than twice the noise.
 */
export function withoutNoise(heights: Float64Array, width: number, noise: number): Float64Array {
  if (noise === 0) return heights;
  const kept = heights.slice();
  const between = new Float64Array(heights.length);
  let [finer, coarser] = [heights.slice(), between.slice()];
  for (const [scale, threshold] of THRESHOLDS.entries()) {
    blur(finer, between, 2 ** scale);
    blur(between, coarser, 2 ** scale * width);
    const inverse = 1 / (threshold * noise);
    for (let at = 0; at < kept.length; at++) {
      const detail = finer[at] - coarser[at];
      const squared = detail * inverse * detail * inverse;
      kept[at] -= detail / (1 + squared * squared);
    }
    [finer, coarser] = [coarser, finer];
  }
  return kept;
}

/** A cell with no data on one side is left as it is, since the mean of the other side would follow the slope. */
function blur(from: Float64Array, to: Float64Array, step: number): void {
  to.set(from);
  for (let at = step; at < from.length - step; at++) {
    const sides = from[at - step] + from[at + step];
    if (!Number.isNaN(sides)) to[at] = 0.5 * from[at] + 0.25 * sides;
  }
}
