import type { Job } from '../../../core/job.ts';
import type { BlobRef, StoreReader } from '../../../core/store.ts';
import { type Attribute, columnValues, readColumn } from '../../../geometry/attribute.ts';
import { CHUNK_POINTS, type Chunk } from '../../../geometry/cloud/cloud.ts';
import { HIGH_NOISE, LOW_NOISE } from './classes.ts';
import { findGroundCells } from './ground-cells.ts';
import { LowPoints } from './low-points.ts';
import { TerrainPlanes } from './terrain-planes.ts';
import type { GroundLattice, Tile } from './tiles.ts';

const MOST_LOW_POINTS = 8;
const SAMPLED_CHUNKS = 16;
const SAMPLES = 20_000;
/** Ground lies within this many of its standard deviations, or within this many metres if that is more. */
const [DEVIATIONS, LEAST_TOLERANCE] = [3, 0.1];

export interface GroundTileRequest {
  tile: Tile;
  lattice: GroundLattice;
  metre: number;
  spacing: number;
  tolerance?: number;
  positions: BlobRef;
  classes?: Attribute;
  returns?: [number: Attribute, count: Attribute];
}

/**
 * Finds the cells whose lowest points are ground, lays a plane through those round each cell, and takes the points
 * that lie within the ground's own scatter of it. Returns, for each of the tile's chunks, a bit for each point of ground.
 */
export async function classifyTile(job: Job, request: GroundTileRequest): Promise<Uint32Array[]> {
  const { store } = job;
  const { tile, lattice, spacing, tolerance } = request;
  const { window, core, chunks } = tile;
  const metre = request.metre / lattice.cell;
  const depth = Math.min(MOST_LOW_POINTS, Math.ceil(1 + (lattice.cell / spacing) ** 2));
  const lows = new LowPoints(window.column[1] - window.column[0], window.row[1] - window.row[0], depth, metre);
  const room = new Float32Array(3 * CHUNK_POINTS);
  for (const chunk of chunks) {
    await job.advance('Finding the ground', 0);
    lows.add(await readCandidates(store, request, chunk, room));
  }
  lows.chooseLowest();
  const planes = new TerrainPlanes(lows, findGroundCells(lows));

  const sampled = chunks.filter((_, index) => index % Math.ceil(chunks.length / SAMPLED_CHUNKS) === 0);
  const stride = 3 * Math.ceil(sampled.reduce((sum, { count }) => sum + count, 0) / SAMPLES);
  const heights: number[] = [];
  for (const chunk of sampled) {
    const points = await readCandidates(store, request, chunk, room);
    for (let at = 0; at < points.length; at += stride) {
      const height = points[at] < 0 ? Number.NaN : planes.heightAbove(points[at], points[at + 1], points[at + 2]);
      if (Math.abs(height) < metre) heights.push(height);
    }
  }
  const { middle, scatter } = groundPeak(Float64Array.from(heights).sort());
  const reach =
    tolerance === undefined ? Math.max(LEAST_TOLERANCE * metre, DEVIATIONS * scatter) : tolerance / lattice.cell;

  const [left, right] = core.column.map((column) => Math.max(0, column - window.column[0]));
  const [top, bottom] = core.row.map((row) => row - window.row[0]);
  const masks: Uint32Array[] = [];
  for (const chunk of chunks) {
    await job.advance('Finding the ground', 0);
    const points = await readCandidates(store, request, chunk, room);
    masks.push(maskOf(points, planes, Float64Array.of(left, right, top, bottom, middle, reach)));
  }
  return masks;
}

/** A bit for each point of the tile's core that is ground. */
function maskOf(points: Float32Array, planes: TerrainPlanes, limits: Float64Array): Uint32Array {
  const [left, right, top, bottom, middle, reach] = [limits[0], limits[1], limits[2], limits[3], limits[4], limits[5]];
  const mask = new Uint32Array(Math.ceil(points.length / 96));
  for (let i = 0; 3 * i < points.length; i++) {
    const x = points[3 * i];
    const y = points[3 * i + 1];
    if (x < left || x >= right || y < top || y >= bottom) continue;
    if (planes.holds(x, y, points[3 * i + 2] - middle, reach)) mask[i >> 5] |= 1 << i;
  }
  return mask;
}

/** The middle and the standard deviation of the peak in sorted heights, from its lower half, which no plant widens. */
function groundPeak(sorted: Float64Array): { middle: number; scatter: number } {
  let [middle, scatter, count] = [0, 0, sorted.length];
  for (let round = 0; round < 4 && count > 0; round++) {
    middle = sorted[count >> 1];
    scatter = middle - sorted[Math.floor(0.16 * count)];
    while (sorted[count - 1] > middle + 3 * scatter) count--;
  }
  return { middle, scatter };
}

/**
 * A chunk's points in cells from the window's corner, with z up. x is -1 for one that is outside the window or cannot
 * be ground: noise, and a return that had another after it.
 */
async function readCandidates(
  store: StoreReader,
  request: GroundTileRequest,
  chunk: Chunk,
  room: Float32Array,
): Promise<Float32Array> {
  const { tile, lattice, positions, classes, returns } = request;
  const { cell, northAxis, upAxis } = lattice;
  const { column, row } = tile.window;
  const points = room.subarray(0, 3 * chunk.count);
  await store.read(positions.blob, 12 * chunk.first, points);
  const east = (chunk.origin[0] - lattice.east) / cell - column[0];
  const north = (chunk.origin[northAxis] - lattice.north) / cell - row[0];
  const base = (chunk.origin[upAxis] - lattice.level) / cell;
  toCells(points, Float64Array.of(east, north, base, 1 / cell), lattice, column[1] - column[0], row[1] - row[0]);
  const valuesOf = async (attribute: Attribute): Promise<ArrayLike<number>> =>
    columnValues(await readColumn(store, attribute, chunk.first, chunk.count));
  if (classes && classes.range[1] >= LOW_NOISE) {
    const values = await valuesOf(classes);
    for (let i = 0; i < chunk.count; i++) if (values[i] === LOW_NOISE || values[i] === HIGH_NOISE) points[3 * i] = -1;
  }
  if (returns) {
    const [numbers, counts] = [await valuesOf(returns[0]), await valuesOf(returns[1])];
    for (let i = 0; i < chunk.count; i++) if (numbers[i] > 0 && numbers[i] < counts[i]) points[3 * i] = -1;
  }
  return points;
}

/** `motion` is a shift, and the scale that comes before it. */
function toCells(
  points: Float32Array,
  motion: Float64Array,
  { northAxis, upAxis }: GroundLattice,
  width: number,
  height: number,
): void {
  const [east, north, base, scale] = [motion[0], motion[1], motion[2], motion[3]];
  for (let at = 0; at < points.length; at += 3) {
    const x = Math.fround(east + scale * points[at]);
    const y = Math.fround(north + scale * points[at + northAxis]);
    points[at + 2] = base + scale * points[at + upAxis];
    points[at + 1] = y;
    points[at] = x >= 0 && x < width && y >= 0 && y < height ? x : -1;
  }
}
