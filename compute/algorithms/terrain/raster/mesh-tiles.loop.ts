import { type RasterGrid, TILE_CELLS, TILE_SIDE, windowOfTile } from '../../../geometry/raster/raster.ts';
import { defineLoop } from '../../../parallel/parallel-for.ts';

/** A cell's middle that lies on an edge belongs to both triangles, whatever the rounding. */
const ON_EDGE = -1e-9;

export interface MeshTiles {
  grid: RasterGrid;
  /** Each vertex's column, row and height. */
  places: Float64Array;
  indices: Uint32Array;
  /** A tile's triangles are those of `members` from its `first` up to its `end`. */
  tiles: { tile: number; first: number; end: number }[];
  members: Uint32Array;
  /** For each cell of each tile: the greatest height or NaN, the triangle that has it, and its corners' weights. */
  heights: Float32Array;
  triangles: Uint32Array;
  weights: Float64Array;
}

export const MESH_TILES = defineLoop('mesh-tiles', (args: MeshTiles) => (first, end) => {
  for (let slot = first; slot < end; slot++) drawTile(args, slot);
});

function drawTile(
  { grid, places, indices, tiles, members, heights, triangles, weights }: MeshTiles,
  slot: number,
): void {
  const { tile, first, end } = tiles[slot];
  const { left, top } = windowOfTile(grid, tile);
  heights.fill(Number.NaN, slot * TILE_CELLS, (slot + 1) * TILE_CELLS);
  for (let member = first; member < end; member++) {
    const triangle = members[member];
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const x = places[a] - left - 0.5;
    const y = places[a + 1] - top - 0.5;
    const bx = places[b] - places[a];
    const by = places[b + 1] - places[a + 1];
    const cx = places[c] - places[a];
    const cy = places[c + 1] - places[a + 1];
    const inverse = 1 / (bx * cy - by * cx);
    if (!Number.isFinite(inverse)) continue;
    const firstColumn = Math.max(0, Math.ceil(x + Math.min(0, bx, cx) + ON_EDGE));
    const lastColumn = Math.min(TILE_SIDE - 1, x + Math.max(0, bx, cx) - ON_EDGE);
    const lastRow = Math.min(TILE_SIDE - 1, y + Math.max(0, by, cy) - ON_EDGE);
    for (let row = Math.max(0, Math.ceil(y + Math.min(0, by, cy) + ON_EDGE)); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const ofB = ((column - x) * cy - (row - y) * cx) * inverse;
        const ofC = ((row - y) * bx - (column - x) * by) * inverse;
        const ofA = 1 - ofB - ofC;
        if (ofA < ON_EDGE || ofB < ON_EDGE || ofC < ON_EDGE) continue;
        const at = slot * TILE_CELLS + row * TILE_SIDE + column;
        const height = ofA * places[a + 2] + ofB * places[b + 2] + ofC * places[c + 2];
        if (height <= heights[at]) continue;
        heights[at] = height;
        triangles[at] = triangle;
        weights[3 * at] = ofA;
        weights[3 * at + 1] = ofB;
        weights[3 * at + 2] = ofC;
      }
    }
  }
}
