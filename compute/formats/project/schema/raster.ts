import * as z from 'zod';
import { COLOR } from '../../../geometry/attribute.ts';
import { MAX_RASTER_SIDE, TILE_CELLS, tileCounts } from '../../../geometry/raster/raster.ts';
import { allHold, attribute, bounds, count, pair, SIZE_MISMATCH, triple, vector } from './shared.ts';

const side = z.int().min(1).max(MAX_RASTER_SIDE);
const band = attribute.refine(
  ({ name, type, components }) => `${components} ${type}` === (name === COLOR ? '4 uint8' : '1 float32'),
  'a band is neither colours nor float32',
);

export const raster = z
  .object({
    kind: z.literal('raster'),
    dims: z.tuple([side, side]),
    corner: pair,
    cellSize: z.tuple([z.number().positive(), z.number().positive()]),
    axes: triple(vector),
    bounds,
    tiles: z.array(count),
    attributes: z.array(band).min(1),
    cellCount: count,
    level: z.number(),
  })
  .refine(({ dims, tiles, attributes }) => {
    const [across, down] = tileCounts({ dims });
    const isRising = tiles.every((tile, at) => tile < (tiles[at + 1] ?? across * down));
    return isRising && allHold(attributes, tiles.length * TILE_CELLS);
  }, SIZE_MISMATCH);
