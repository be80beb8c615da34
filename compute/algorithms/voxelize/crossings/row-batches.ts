import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { roomsIn, startSimdAlone } from '../../../parallel/simd.ts';
import { type GridContext, type GridPart, type GridTriangles, TRIANGLE_WORDS } from '../grid-space.ts';
import simd from './row-batches.as.ts?simd&alone';

/** The functions of row-batches.as.ts. */
type RowLoops = Record<
  'setBatch' | 'startBatch' | 'gatherRows' | 'trianglesGathered' | 'rowsGathered',
  (...values: number[]) => number
>;

const TRIANGLES_PER_CALL = 2 ** 13;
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

type Gatherer = Omit<RowBatch, 'done'> & { loops: RowLoops; indices: Uint32Array };

/** Cuts the rays through every line of voxel centres into rows across triangles, a batch at a time. */
export class RowBatches {
  readonly capacity: number;
  private started: Promise<Gatherer> | undefined;

  constructor(
    private readonly context: GridContext,
    private readonly placed: GridTriangles,
  ) {
    const affordable = Math.floor(context.job.memoryBudget / 4 / BYTES_PER_ROW);
    this.capacity = 2 * MAX_GRID_SIDE + Math.min(MAX_BATCH_ROWS, affordable, 4 * placed.indices.length);
  }

  /** Of the rays along `axis` within `part`. Rays along z may bring some from beyond it too. */
  async *within(axis: number, part: GridPart): AsyncGenerator<RowBatch> {
    const total = this.placed.indices.length / 3;
    this.started ??= this.context.clock.time('prepare', () => this.start());
    const { loops, indices, corners, rows, triangles } = await this.started;
    for (let next = 0; next < total; ) {
      await this.context.clock.time('prepare', () => {
        loops.startBatch(axis, ...ACROSS[axis], part.firstZ, part.endZ);
        for (let end = next; next === end && end < total; ) {
          end = Math.min(total, next + TRIANGLES_PER_CALL);
          indices.set(this.placed.indices.subarray(3 * next, 3 * end));
          next = loops.gatherRows(indices.byteOffset, next, end);
        }
      });
      yield {
        corners: corners.subarray(0, TRIANGLE_WORDS * loops.trianglesGathered()),
        rows: rows.subarray(0, loops.rowsGathered()),
        triangles,
        done: next / total,
      };
    }
  }

  private async start(): Promise<Gatherer> {
    const { capacity, placed } = this;
    const loops = await startSimdAlone<RowLoops>(simd);
    const words = [placed.vertices.length, TRIANGLE_WORDS * capacity, capacity, capacity, 3 * TRIANGLES_PER_CALL];
    const addresses = roomsIn(
      loops.memory,
      words.map((count) => 4 * count),
    );
    const [vertices, corners, rows, triangles, indices] = addresses.map(
      (at, index) => new Uint32Array(loops.memory.buffer, at, words[index]),
    );
    vertices.set(new Uint32Array(placed.vertices.buffer, placed.vertices.byteOffset, words[0]));
    loops.setBatch(...addresses.slice(0, 4), capacity);
    return {
      loops,
      corners: new Int32Array(corners.buffer, corners.byteOffset, corners.length),
      rows,
      triangles,
      indices,
    };
  }
}
