import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import type { Advance } from '../../spatial/nearest-triangles.ts';
import { type GridContext, type GridPart, type GridTriangles, SUBVOXELS, TRIANGLE_WORDS } from '../grid-space.ts';
import { CpuCrossingFinder } from './cpu.ts';
import {
  CROSSING_WORDS,
  type CrossingFinder,
  firstCentreFrom,
  ROW_BITS,
  type TakeCrossings,
} from './crossing-finder.ts';
import { GpuCrossingFinder } from './gpu.ts';

const MAX_BATCH_ROWS = 2 ** 18;
/** A row's share of the batch's arrays, here and on the device. */
const BYTES_PER_ROW = 256;

/** For rays along x, y and z: the axes that are their u and v. */
export const ACROSS = [
  [1, 2],
  [0, 2],
  [0, 1],
];

/** Sends a ray through every line of voxel centres, in batches of triangles. */
export class RayCaster {
  private readonly finder: CrossingFinder;
  private readonly corners: Int32Array;
  private readonly rows: Uint32Array;
  /** The place among all the triangles of each one in the batch. */
  private readonly triangles: Uint32Array;
  private triangleCount = 0;
  private rowCount = 0;

  constructor(
    private readonly context: GridContext,
    private readonly placed: GridTriangles,
  ) {
    const affordable = Math.floor(context.job.memoryBudget / 4 / BYTES_PER_ROW);
    const batchRows = 2 * MAX_GRID_SIDE + Math.min(MAX_BATCH_ROWS, affordable, 4 * placed.indices.length);
    this.finder = context.gpu ? new GpuCrossingFinder(context.gpu, batchRows) : new CpuCrossingFinder();
    this.corners = new Int32Array(TRIANGLE_WORDS * batchRows);
    this.rows = new Uint32Array(batchRows);
    this.triangles = new Uint32Array(batchRows);
  }

  /** Gives the crossings within `part`. Rays along z may bring some from beyond it too. */
  async cast(axis: number, part: GridPart, take: TakeCrossings, advance: Advance): Promise<void> {
    const { clock } = this.context;
    const total = this.placed.indices.length / 3;
    const takeRenumbered: TakeCrossings = (crossings) => {
      for (let at = 2; at < crossings.length; at += CROSSING_WORDS) crossings[at] = this.triangles[crossings[at]];
      take(crossings);
    };
    for (let next = 0; next < total; ) {
      next = await clock.time('prepare', () => this.gather(axis, part, next));
      const [corners, rows] = [
        this.corners.subarray(0, TRIANGLE_WORDS * this.triangleCount),
        this.rows.subarray(0, this.rowCount),
      ];
      await clock.time('cast rays', () => this.finder.find(corners, rows, takeRenumbered, () => advance(next / total)));
    }
  }

  release(): void {
    this.finder.release?.();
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
