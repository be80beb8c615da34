import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { type Attribute, COLOR, type ColumnFormat, columnValues, readColumn } from '../../../geometry/attribute.ts';
import { boundsOfPoints, sizeOf } from '../../../geometry/bounds.ts';
import { holdsClasses } from '../../../geometry/cloud/point-fields.ts';
import { trianglesOfBody } from '../../../geometry/extent.ts';
import { loadCoordinates, loadMeshShape, type Mesh, type MeshData } from '../../../geometry/mesh.ts';
import {
  bandFormat,
  CELL_BYTES,
  type RasterData,
  type RasterGrid,
  TILE_CELLS,
  TILE_SIDE,
  tileCounts,
} from '../../../geometry/raster/raster.ts';
import { RasterWriter } from '../../../geometry/raster/raster-writer.ts';
import { opaque } from '../../../geometry/raster/read-cells.ts';
import type { Spots } from '../../../geometry/spots.ts';
import { parallelFor } from '../../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../../parallel/shared-arrays.ts';
import { colorsAt, loadColorAppearance, type SurfaceAppearance } from '../../sampling/surface-appearance.ts';
import { bandsFor } from './bands.ts';
import { MESH_TILES, type MeshTiles } from './mesh-tiles.loop.ts';
import { type GridRequest, nearestRoundLength, planGrid } from './plan-grid.ts';

const TILES_AT_ONCE = 16;
/** By default even a mesh of a few triangles gets about this many cells. */
const LEAST_CELLS = 2 ** 18;

type Hits = Pick<Spots, 'triangles' | 'weights'>;
/** A tile of a band, from what was hit in each of `cells`. */
type Painter = (hits: Hits, cells: Uint32Array) => Uint32Array | Float32Array;

/**
 * A mesh as seen along the third axis: each cell has the nearest triangle at its middle, through a z-buffer for each
 * tile. `shown` is its colours, textures included, or an attribute. Time is linear in the triangles and the cells.
 */
export async function rasterizeMesh(
  job: Job,
  data: MeshData,
  layout: GridRequest,
  shown?: Attribute | typeof COLOR,
): Promise<RasterData> {
  const mesh = await loadMeshShape(job.store, data);
  const places = toShared(await loadCoordinates(job.store, data));
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = layout.axes;
  for (let at = 0; at < places.length; at += 3) {
    const x = places[at];
    const y = places[at + 1];
    const z = places[at + 2];
    places[at] = xx * x + xy * y + xz * z;
    places[at + 1] = yx * x + yy * y + yz * z;
    places[at + 2] = zx * x + zy * y + zz * z;
  }
  const seen = boundsOfPoints(places, trianglesOfBody(mesh));
  const [width, height] = sizeOf(seen);
  const area = width * height;
  if (!(area > 1e-6 * Math.max(width, height) ** 2))
    throw new InputError('the mesh is seen edge on, and covers no area');
  const appearance = shown === COLOR ? await loadColorAppearance(job, data, mesh) : undefined;
  const texels = [...new Set(appearance?.textures.map((texture) => texture?.data))].reduce(
    (sum, bytes) => sum + (bytes?.length ?? 0) / 4,
    0,
  );
  const grid = planGrid(
    layout,
    seen,
    area,
    nearestRoundLength(Math.sqrt(area / Math.max(LEAST_CELLS, data.triangleCount, texels))),
  );
  const attribute = shown === COLOR ? undefined : shown;
  const formats = [...(appearance ? [bandFormat(COLOR)] : []), ...bandsFor(seen, attribute)];
  const paint = appearance
    ? colorPainter(appearance)
    : attribute && (await valuePainter(job, mesh, attribute, formats[0]));
  const lift = formats[formats.length - 1].scaling?.offset[0] ?? 0;
  for (let at = 0; at < places.length; at += 3) {
    places[at] = (places[at] - grid.corner[0]) / grid.cellSize[0];
    places[at + 1] = (grid.corner[1] - places[at + 1]) / grid.cellSize[1];
    places[at + 2] -= lift;
  }

  const { tiles: all, members } = trianglesByTile(grid, places, mesh.indices);
  await job.store.needRoom(all.length * formats.length * TILE_CELLS * CELL_BYTES);
  const size = Math.min(all.length, TILES_AT_ONCE) * TILE_CELLS;
  const [heights, triangles, weights] = [
    sharedArray(Float32Array, size),
    sharedArray(Uint32Array, size),
    sharedArray(Float64Array, 3 * size),
  ];
  const args = { grid, places, indices: toShared(mesh.indices), members, heights, triangles, weights };
  const writer = new RasterWriter(job.store, grid, formats);
  for (let first = 0; first < all.length; first += TILES_AT_ONCE) {
    const tiles = all.slice(first, first + TILES_AT_ONCE);
    await parallelFor(
      job,
      MESH_TILES,
      tiles.length,
      { ...args, tiles },
      {
        stage: 'Rasterizing',
        progress: [first / all.length, (first + tiles.length) / all.length],
        grain: 1,
      },
    );
    for (const [slot, { tile }] of tiles.entries()) {
      const own = heights.slice(slot * TILE_CELLS, (slot + 1) * TILE_CELLS);
      const hits = {
        triangles: triangles.subarray(slot * TILE_CELLS),
        weights: weights.subarray(3 * slot * TILE_CELLS),
      };
      await writer.add(tile, paint ? [paint(hits, cellsWithData(own)), own] : [own]);
    }
  }
  return writer.finish();
}

function cellsWithData(heights: Float32Array): Uint32Array {
  const cells = new Uint32Array(heights.length);
  let count = 0;
  for (let at = 0; at < heights.length; at++) if (!Number.isNaN(heights[at])) cells[count++] = at;
  return cells.subarray(0, count);
}

function colorPainter(appearance: SurfaceAppearance): Painter {
  return (hits, cells) => {
    const [colors, band] = [colorsAt(appearance, hits, cells), new Uint32Array(TILE_CELLS)];
    for (let at = 0; at < cells.length; at++)
      band[cells[at]] = opaque(colors[3 * at], colors[3 * at + 1], colors[3 * at + 2]);
    return band;
  };
}

async function valuePainter(
  { store }: Job,
  { indices, positions }: Mesh,
  attribute: Attribute,
  { scaling }: ColumnFormat,
): Promise<Painter> {
  const values = columnValues(await readColumn(store, attribute, 0, positions.length / 3));
  const [isClass, offset] = [holdsClasses(attribute), scaling?.offset[0] ?? 0];
  return ({ triangles, weights }, cells) => {
    const band = new Float32Array(TILE_CELLS).fill(Number.NaN);
    for (const cell of cells) {
      let blended = 0;
      let nearest = 0;
      for (let corner = 0; corner < 3; corner++) {
        blended += weights[3 * cell + corner] * values[indices[3 * triangles[cell] + corner]];
        if (weights[3 * cell + corner] > weights[3 * cell + nearest]) nearest = corner;
      }
      band[cell] = (isClass ? values[indices[3 * triangles[cell] + nearest]] : blended) - offset;
    }
    return band;
  };
}

/** A counting sort of the triangles into the tiles that their boxes meet. */
function trianglesByTile(
  grid: RasterGrid,
  places: Float64Array,
  indices: Uint32Array,
): Pick<MeshTiles, 'tiles' | 'members'> {
  const [across, down] = tileCounts(grid);
  const eachMeeting = (visit: (tile: number, triangle: number) => void): void => {
    for (let at = 0; at < indices.length; at += 3) {
      const a = 3 * indices[at];
      const b = 3 * indices[at + 1];
      const c = 3 * indices[at + 2];
      const left = Math.max(0, Math.floor(Math.min(places[a], places[b], places[c]) / TILE_SIDE));
      const right = Math.min(across - 1, Math.max(places[a], places[b], places[c]) / TILE_SIDE);
      const top = Math.max(0, Math.floor(Math.min(places[a + 1], places[b + 1], places[c + 1]) / TILE_SIDE));
      const bottom = Math.min(down - 1, Math.max(places[a + 1], places[b + 1], places[c + 1]) / TILE_SIDE);
      for (let row = top; row <= bottom; row++)
        for (let column = left; column <= right; column++) visit(row * across + column, at / 3);
    }
  };
  const next = new Uint32Array(across * down);
  eachMeeting((tile) => next[tile]++);
  const tiles: MeshTiles['tiles'] = [];
  let total = 0;
  for (let tile = 0; tile < next.length; tile++) {
    const count = next[tile];
    if (count > 0) tiles.push({ tile, first: total, end: total + count });
    next[tile] = total;
    total += count;
  }
  const members = sharedArray(Uint32Array, total);
  eachMeeting((tile, triangle) => {
    members[next[tile]++] = triangle;
  });
  return { tiles, members };
}
