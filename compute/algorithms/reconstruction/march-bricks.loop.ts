import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../geometry/cube-cases.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import { AROUND, FIRST_NODE, NO_BRICK, ROW, SIDE, SLAB, TILE } from './brick-tree.ts';
import type { Indicator } from './indicator.ts';

/** A vertex keeps this far from a node, in cells, so that no two coincide when they are saved as float32. */
const NODE_CLEARANCE = 0.02;
const STRIDES = [1, ROW, SLAB];

export interface MarchedSurface {
  points: Float64Array;
  indices: Uint32Array;
}

interface Bricks {
  field: Float32Array;
  bricks: Int32Array;
  /** The first vertex of each of `bricks`. */
  starts: Uint32Array;
}

interface Vertices extends Bricks {
  /** For each vertex, three times its edge's lower node plus its axis. They rise within a brick. */
  edges: Uint16Array;
}

/** Counts each brick's vertices into the start of the next, or, once those are added up, writes them. */
export const findVertices = defineLoop(
  'march-bricks:vertices',
  (args: Bricks & { places: Int32Array; corner: Vec3; cell: number; edges?: Uint16Array; points?: Float64Array }) => {
    const { field, bricks, starts, places, corner, cell, edges, points } = args;
    return (first, end) => {
      for (let i = first; i < end; i++) {
        const tile = TILE * bricks[i];
        const place = 4 * bricks[i];
        let vertex = edges ? starts[i] : 0;
        for (let cube = 0; cube < SIDE ** 3; cube++) {
          const node = FIRST_NODE + (cube & 7) + ROW * ((cube >> 3) & 7) + SLAB * (cube >> 6);
          const low = field[tile + node];
          for (let axis = 0; axis < 3; axis++) {
            const high = field[tile + node + STRIDES[axis]];
            if (low < 0 === high < 0) continue;
            if (edges && points) {
              edges[vertex] = 3 * node + axis;
              const along = Math.max(NODE_CLEARANCE, Math.min(1 - NODE_CLEARANCE, low / (low - high)));
              for (let c = 0; c < 3; c++) {
                const cells = SIDE * places[place + c] + ((cube >> (3 * c)) & 7) + (c === axis ? along : 0);
                points[3 * vertex + c] = corner[c] + cell * (cells + 0.5);
              }
            }
            vertex++;
          }
        }
        if (!edges) starts[i + 1] = vertex;
      }
    };
  },
);

/** `neighbours` are places in `bricks`. */
export const findTriangles = defineLoop(
  'march-bricks:triangles',
  ({ field, bricks, starts, edges, neighbours }: Vertices & { neighbours: Int32Array }) => {
    const vertexOn = (brick: number, cube: number, cubeEdge: number): number => {
      const { axis, low } = CUBE_EDGES[cubeEdge];
      const x = (cube & 7) + (low & 1);
      const y = ((cube >> 3) & 7) + ((low >> 1) & 1);
      const z = (cube >> 6) + (low >> 2);
      const owner = neighbours[AROUND * brick + 13 + (x >> 3) + 3 * (y >> 3) + 9 * (z >> 3)];
      if (owner === NO_BRICK) return -1;
      const edge = 3 * (FIRST_NODE + (x & 7) + ROW * (y & 7) + SLAB * (z & 7)) + axis;
      let first = starts[owner];
      for (let last = starts[owner + 1] - 1; first < last; ) {
        const middle = (first + last) >>> 1;
        if (edges[middle] < edge) first = middle + 1;
        else last = middle;
      }
      return first;
    };
    const columnAt = (at: number): number =>
      +(field[at] < 0) |
      (+(field[at + ROW] < 0) << 2) |
      (+(field[at + SLAB] < 0) << 4) |
      (+(field[at + SLAB + ROW] < 0) << 6);
    return (first, end) => {
      const triangles = new TripleList(Uint32Array);
      for (let i = first; i < end; i++) {
        for (let row = 0; row < SIDE * SIDE; row++) {
          const at = TILE * bricks[i] + FIRST_NODE + ROW * (row & 7) + SLAB * (row >> 3);
          for (let x = 0, low = columnAt(at); x < SIDE; x++) {
            const high = columnAt(at + x + 1);
            const corners = CUBE_CASES[low | (high << 1)];
            low = high;
            for (let corner = 0; corner < corners.length; corner += 3) {
              const a = vertexOn(i, SIDE * row + x, corners[corner]);
              const b = vertexOn(i, SIDE * row + x, corners[corner + 1]);
              const c = vertexOn(i, SIDE * row + x, corners[corner + 2]);
              if ((a | b | c) >= 0) triangles.push(a, b, c);
            }
          }
        }
      }
      return triangles.toArray().slice();
    };
  },
);

/** Marching cubes over some of an indicator's finest bricks. */
export async function marchBricks(job: Job, indicator: Indicator, list: number[]): Promise<MarchedSurface> {
  const { tree, field, depth, corner, cell } = indicator;
  const options = { stage: 'Making triangles', grain: 64 };
  const bricks = { field, bricks: toShared(Int32Array.from(list)), starts: sharedArray(Uint32Array, list.length + 1) };
  const placed = { ...bricks, places: tree.places, corner, cell };
  await parallelFor(job, findVertices, list.length, placed, { ...options, progress: [0, 0.2] });
  const { starts } = bricks;
  for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
  const count = starts[list.length];
  const [edges, points] = [sharedArray(Uint16Array, count), sharedArray(Float64Array, 3 * count)];
  await parallelFor(job, findVertices, list.length, { ...placed, edges, points }, { ...options, progress: [0.2, 0.5] });

  const placeOf = new Int32Array(tree.count).fill(NO_BRICK);
  for (const [place, brick] of list.entries()) placeOf[brick] = place;
  const neighbours = tree.neighboursOf(depth, list);
  for (let at = 0; at < neighbours.length; at++)
    if (neighbours[at] !== NO_BRICK) neighbours[at] = placeOf[neighbours[at]];
  const args = { ...bricks, edges, neighbours };
  const runs = await parallelFor(job, findTriangles, list.length, args, { ...options, progress: [0.5, 1] });
  const indices = new Uint32Array(runs.reduce((sum, run) => sum + run.length, 0));
  for (let run = 0, at = 0; run < runs.length; at += runs[run++].length) indices.set(runs[run], at);
  return { points, indices };
}
