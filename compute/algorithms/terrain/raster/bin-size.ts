import type { RasterGrid } from '../../../geometry/raster/raster.ts';
import { type BinGrain, reachOfTopLayer } from './top-layer.ts';

/** In bins: how far apart the points of a sparse region may be. */
export const REACH = 14;

/** Bins are the cells, unless those are so small that most would be empty. `margin` is the bins that a tile needs round it. */
export function binsFor({ cellSize: [cell] }: RasterGrid, { spacing }: BinGrain): { bin: number; margin: number } {
  const bin = Math.max(cell, spacing / 2);
  return { bin, margin: REACH + reachOfTopLayer(spacing / bin) };
}
