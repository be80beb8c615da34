// The points of one tile, in the coordinates of its bins.
import type { Job } from '../../../core/job.ts';
import type { NumberArray } from '../../../core/scalars.ts';
import type { BlobRef } from '../../../core/store.ts';
import { type Attribute, columnValues, readColumn } from '../../../geometry/attribute.ts';
import { BLOCK_POINTS, blockCountOf, type Chunk } from '../../../geometry/cloud/cloud.ts';
import type { Axes } from '../../../geometry/grid-frame.ts';
import { dot, scale, type Vec3 } from '../../../geometry/vector.ts';
import { GROUND_CLASS, HIGH_NOISE, LOW_NOISE } from '../ground/classes.ts';

/** What a point does for a raster. One that only `covers` shows that the survey reaches its place. */
export const ROLE = { none: 0, covers: 1, shown: 2 };
/** With model key points, water and roads. */
export const EARTH_CLASSES = [GROUND_CLASS, 8, 9, 11];

export interface PointSource {
  positions: BlobRef;
  blockBounds: BlobRef;
  chunks: (Chunk & { firstBlock: number })[];
  classes?: Attribute;
  isTerrain: boolean;
  attribute?: Attribute;
}

/** A window of square bins. x runs right and y down from `corner`, and z up from it, all in bins. */
export interface BinWindow {
  axes: Axes;
  /** Its u, v and height. */
  corner: Vec3;
  bin: number;
  width: number;
  height: number;
}

export interface PointRun {
  points: Float32Array;
  roles: Uint8Array;
  values?: NumberArray;
}

/** Reads only the blocks that meet the window, a run of them at a time. A point outside it has no role. */
export async function* pointsInWindow(
  job: Job,
  source: PointSource,
  window: BinWindow,
  roomFor: (count: number) => Float32Array,
): AsyncGenerator<PointRun> {
  const { store } = job;
  const { axes, corner, bin } = window;
  const signs = [1, -1, 1];
  const rows = axes.map((axis, at) => scale(axis, signs[at] / bin)) as Axes;
  const roleOfClass = new Uint8Array(256).fill(source.isTerrain ? ROLE.covers : ROLE.shown);
  for (const earth of EARTH_CLASSES) roleOfClass[earth] = ROLE.shown;
  roleOfClass[LOW_NOISE] = roleOfClass[HIGH_NOISE] = ROLE.none;
  for (const chunk of source.chunks) {
    await job.advance('Rasterizing', 0);
    const shift = axes.map((axis, at) => (signs[at] * (dot(axis, chunk.origin) - corner[at])) / bin) as Vec3;
    const boxes = new Float32Array(6 * blockCountOf(chunk));
    await store.read(source.blockBounds.blob, 24 * chunk.firstBlock, boxes);
    const meets = (block: number): boolean =>
      6 * block < boxes.length &&
      spans(boxes, block, rows[0], shift[0], window.width) &&
      spans(boxes, block, rows[1], shift[1], window.height);
    for (let block = 0; 6 * block < boxes.length; block++) {
      const start = block * BLOCK_POINTS;
      while (meets(block)) block++;
      const [first, count] = [chunk.first + start, Math.min(chunk.count, block * BLOCK_POINTS) - start];
      if (count <= 0) continue;
      const valuesOf = async (attribute?: Attribute): Promise<NumberArray | undefined> =>
        attribute && columnValues(await readColumn(store, attribute, first, count));
      const points = roomFor(count);
      await store.read(source.positions.blob, 12 * first, points);
      const roles = new Uint8Array((await valuesOf(source.classes)) ?? new Uint8Array(count));
      place(points, roles, roleOfClass, Float64Array.of(...rows.flat(), ...shift, window.width, window.height));
      yield { points, roles, values: await valuesOf(source.attribute) };
    }
  }
}

/** Whether a block's box reaches between 0 and `end` along `row`. */
function spans(boxes: Float32Array, block: number, row: Vec3, shift: number, end: number): boolean {
  let least = shift;
  let greatest = shift;
  for (let axis = 0; axis < 3; axis++) {
    const low = row[axis] * boxes[6 * block + axis];
    const high = row[axis] * boxes[6 * block + 3 + axis];
    least += Math.min(low, high);
    greatest += Math.max(low, high);
  }
  return greatest >= 0 && least <= end;
}

/**
 * Turns positions into places among the bins, and classes into roles. A repeated point, which sorts next to its twin, has
 * none. `matrix` holds three rows, a shift and the window's size.
 */
function place(points: Float32Array, roles: Uint8Array, roleOfClass: Uint8Array, matrix: Float64Array): void {
  const xx = matrix[0];
  const xy = matrix[1];
  const xz = matrix[2];
  const yx = matrix[3];
  const yy = matrix[4];
  const yz = matrix[5];
  const zx = matrix[6];
  const zy = matrix[7];
  const zz = matrix[8];
  const shiftX = matrix[9];
  const shiftY = matrix[10];
  const shiftZ = matrix[11];
  const width = matrix[12];
  const height = matrix[13];
  for (let point = 0, at = 0, before = 0; point < roles.length; point++, at += 3) {
    const a = points[at];
    const b = points[at + 1];
    const c = points[at + 2];
    const x = Math.fround(xx * a + xy * b + xz * c + shiftX);
    const y = Math.fround(yx * a + yy * b + yz * c + shiftY);
    const z = Math.fround(zx * a + zy * b + zz * c + shiftZ);
    const role = roleOfClass[roles[point]];
    const isRepeat =
      point > 0 && x === points[at - 3] && y === points[at - 2] && z === points[at - 1] && role === before;
    points[at] = x;
    points[at + 1] = y;
    points[at + 2] = z;
    roles[point] = x >= 0 && x < width && y >= 0 && y < height && !isRepeat ? role : ROLE.none;
    before = role;
  }
}
