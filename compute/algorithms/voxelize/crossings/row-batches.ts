import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { type GridContext, type GridPart, type GridTriangles, SUBVOXELS, TRIANGLE_WORDS } from '../grid-space.ts';
import { firstCentreFrom, ROW_BITS } from './crossing-finder.ts';

const MAX_BATCH_ROWS = 2 ** 18;
/** A row's share of the batch's arrays, here and on the device. */
const BYTES_PER_ROW = 256;

/** For rays along x, y and z: the axes that are their u and v. */
export const ACROSS = [
  [1, 2],
  [0, 2],
  [0, 1],
];

/** Rows of rays across triangles, as `CrossingFinder` takes them. Valid until the next batch. */
export interface RowBatch {
  corners: Int32Array;
  rows: Uint32Array;
  /** The place among all the triangles of each one in the batch. */
  triangles: Uint32Array;
  /** The fraction of the triangles that has been gone through. */
  done: number;
}

/** Cuts the rays through every line of voxel centres into rows across triangles, a batch at a time. */
export class RowBatches {
  readonly capacity: number;
  private readonly corners: Int32Array;
  private readonly rows: Uint32Array;
  private readonly triangles: Uint32Array;
  private triangleCount = 0;
  private rowCount = 0;

  constructor(
    private readonly context: GridContext,
    private readonly placed: GridTriangles,
  ) {
    const affordable = Math.floor(context.job.memoryBudget / 4 / BYTES_PER_ROW);
    this.capacity = 2 * MAX_GRID_SIDE + Math.min(MAX_BATCH_ROWS, affordable, 4 * placed.indices.length);
    this.corners = new Int32Array(TRIANGLE_WORDS * this.capacity);
    this.rows = new Uint32Array(this.capacity);
    this.triangles = new Uint32Array(this.capacity);
  }

  /** Of the rays along `axis` within `part`. Rays along z may bring some from beyond it too. */
  async *within(axis: number, part: GridPart): AsyncGenerator<RowBatch> {
    const total = this.placed.indices.length / 3;
    for (let next = 0; next < total; ) {
      next = await this.context.clock.time('prepare', () => this.gather(axis, part, next));
      yield {
        corners: this.corners.subarray(0, TRIANGLE_WORDS * this.triangleCount),
        rows: this.rows.subarray(0, this.rowCount),
        triangles: this.triangles,
        done: next / total,
      };
    }
  }

  /** Fills the batch with triangles that a ray may meet, and returns the first that it had no room for. */
  private gather(axis: number, { firstZ, endZ }: GridPart, from: number): number {
    const { corners, rows, triangles } = this;
    const { vertices, indices } = this.placed;
    const u = ACROSS[axis][0] | 0;
    const v = ACROSS[axis][1] | 0;
    const lowestRow = v === 2 ? firstZ : 0;
    const rowLimit = v === 2 ? endZ : MAX_GRID_SIDE;
    let triangle = from;
    let count = 0;
    let rowCount = 0;
    for (; 3 * triangle < indices.length && rowCount + MAX_GRID_SIDE <= rows.length; triangle++) {
      const a = 3 * indices[3 * triangle];
      const b = 3 * indices[3 * triangle + 1];
      const c = 3 * indices[3 * triangle + 2];
      // Where rows run along z, their limits do the same.
      if (v !== 2 && Math.max(vertices[a + 2], vertices[b + 2], vertices[c + 2]) < firstZ * SUBVOXELS) continue;
      if (v !== 2 && Math.min(vertices[a + 2], vertices[b + 2], vertices[c + 2]) >= endZ * SUBVOXELS) continue;
      const firstRow = Math.max(
        lowestRow,
        firstCentreFrom(Math.min(vertices[a + v], vertices[b + v], vertices[c + v])),
      );
      const endRow = Math.min(rowLimit, firstCentreFrom(Math.max(vertices[a + v], vertices[b + v], vertices[c + v])));
      if (firstRow >= endRow) continue;
      const firstColumn = firstCentreFrom(Math.min(vertices[a + u], vertices[b + u], vertices[c + u]));
      if (firstColumn === firstCentreFrom(Math.max(vertices[a + u], vertices[b + u], vertices[c + u]))) continue;
      for (let corner = 0, to = TRIANGLE_WORDS * count; corner < 3; corner++) {
        const vertex = 3 * indices[3 * triangle + corner];
        corners[to++] = vertices[vertex + axis];
        corners[to++] = vertices[vertex + u];
        corners[to++] = vertices[vertex + v];
      }
      for (let row = firstRow; row < endRow; row++) rows[rowCount++] = row | (count << ROW_BITS);
      triangles[count++] = triangle;
    }
    this.triangleCount = count;
    this.rowCount = rowCount;
    return triangle;
  }
}
