// Marching cubes over a sparse grid of bits, a layer at a time. Cube x, y, z joins the centres of the voxels from
// x - 1, y - 1, z - 1 to x, y, z, and owns the vertices on the three low faces of voxel x, y, z.
import { countBits, lowestBit } from '../../core/bits.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../geometry/cube-cases.ts';
import { BRICK_SIDE } from '../../geometry/voxel-grid.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { BitGrid, type SharedBricks } from '../morphology/bit-grid.ts';

/** A tile's rows in one layer, with the row before them. */
const ROWS = BRICK_SIDE + 1;
const CASE_TRIANGLES = Uint8Array.from(CUBE_CASES, (edges) => edges.length / 3);

/** The rows of voxels round a tile of 32 x 32 cubes in one layer. */
class Tile {
  /** The lower layer's rows and then the upper's: from the tile's first x, and from the voxel before it. */
  readonly high = new Int32Array(2 * ROWS);
  readonly low = new Int32Array(2 * ROWS);
  private slab = -1;
  private busy: [number, number][] = [];

  constructor(private readonly bits: BitGrid) {}

  /** The first x and y of each tile of layer `z` that may hold some surface. */
  busyIn(z: number): [number, number][] {
    const { bits } = this;
    if (this.slab === z >> 5) return this.busy;
    [this.slab, this.busy] = [z >> 5, []];
    const first = z & ~31;
    for (let y = 0; y <= bits.dims[1]; y += BRICK_SIDE)
      for (let x = 0; x <= bits.dims[0]; x += BRICK_SIDE)
        if (bits.fillOf([x - 1, y - 1, first - 1], [x + 31, y + 31, first + 31]) === 'mixed') this.busy.push([x, y]);
    return this.busy;
  }

  load(x: number, y: number, z: number): void {
    const { bits, high, low } = this;
    for (let layer = z - 1, at = 0; layer <= z; layer++) {
      high[at] = bits.row(x, y - 1, layer);
      low[at] = (high[at++] << 1) | (bits.row(x - 1, y - 1, layer) >>> 31);
      const own = bits.holds(x, y, layer) ? bits.bricks[bits.brickOf(x, y, layer)] : undefined;
      const before = bits.holds(x - 1, y, layer) ? bits.bricks[bits.brickOf(x - 1, y, layer)] : undefined;
      for (let row = (layer & 31) << 5, end = row + BRICK_SIDE; row < end; row++, at++) {
        const word = own === undefined ? 0 : own[row] | 0;
        high[at] = word;
        low[at] = (word << 1) | (before === undefined ? 0 : before[row] >>> 31);
      }
    }
  }

  /** A bit for each cube of a row that the surface passes through. */
  crossed(row: number): number {
    const { high, low } = this;
    const last = high[ROWS + row + 1];
    return (
      (low[row] ^ last) |
      (high[row] ^ last) |
      (low[row + 1] ^ last) |
      (high[row + 1] ^ last) |
      (low[ROWS + row] ^ last) |
      (high[ROWS + row] ^ last) |
      (low[ROWS + row + 1] ^ last)
    );
  }

  /** The cube's entry in `CUBE_CASES`. */
  caseOf(row: number, bit: number): number {
    const { high, low } = this;
    return (
      ((low[row] >>> bit) & 1) |
      (((high[row] >>> bit) & 1) << 1) |
      (((low[row + 1] >>> bit) & 1) << 2) |
      (((high[row + 1] >>> bit) & 1) << 3) |
      (((low[ROWS + row] >>> bit) & 1) << 4) |
      (((high[ROWS + row] >>> bit) & 1) << 5) |
      (((low[ROWS + row + 1] >>> bit) & 1) << 6) |
      (((high[ROWS + row + 1] >>> bit) & 1) << 7)
    );
  }
}

/** Entry `z + 1` of each array gets the count of layer `z`. */
export const COUNT_CUBES = defineLoop(
  'cubes:count',
  ({ bricks, vertices, triangles }: { bricks: SharedBricks; vertices: Float64Array; triangles: Float64Array }) => {
    const tile = new Tile(BitGrid.ofShared(bricks));
    return (first, end) => {
      for (let z = first; z < end; z++) [vertices[z + 1], triangles[z + 1]] = countLayer(tile, z);
    };
  },
);

function countLayer(tile: Tile, z: number): [number, number] {
  const { high, low } = tile;
  let vertices = 0;
  let triangles = 0;
  for (const [x, y] of tile.busyIn(z)) {
    tile.load(x, y, z);
    for (let row = 0; row < BRICK_SIDE; row++) {
      let rest = tile.crossed(row);
      if (rest === 0) continue;
      const own = high[ROWS + row + 1];
      vertices +=
        countBits(own ^ low[ROWS + row + 1]) + countBits(own ^ high[ROWS + row]) + countBits(own ^ high[row + 1]);
      for (; rest !== 0; rest &= rest - 1) triangles += CASE_TRIANGLES[tile.caseOf(row, lowestBit(rest))];
    }
  }
  return [vertices, triangles];
}

export interface CubeArrays {
  bricks: SharedBricks;
  /** The first vertex and the first triangle of each layer. */
  vertices: Float64Array;
  triangles: Float64Array;
  anchors: Float32Array;
  indices: Uint32Array;
  /** Each triangle's entry in `CUBE_CASES`. */
  cases: Uint8Array;
}

class LayerMesher {
  private readonly tile: Tile;
  private readonly stride: number;
  /** For the last two layers, the vertices on the three low faces of each voxel. */
  private readonly vertexAt: Uint32Array;
  /** For a layer of each parity, where each of a cube's edges is in `vertexAt`. */
  private readonly edgeOffsets: Int32Array[];
  private lastLayer = -1;

  constructor(private readonly arrays: CubeArrays) {
    const [width, height] = arrays.bricks.dims;
    this.tile = new Tile(BitGrid.ofShared(arrays.bricks));
    this.stride = width + 1;
    const planeSize = 3 * this.stride * (height + 1);
    this.vertexAt = new Uint32Array(2 * planeSize);
    this.edgeOffsets = [0, 1].map((parity) =>
      Int32Array.from(CUBE_EDGES, ({ axis, high }) => {
        const plane = high & 4 ? parity : 1 - parity;
        return plane * planeSize + 3 * ((high & 1) - 1 + this.stride * (((high >> 1) & 1) - 1)) + axis;
      }),
    );
  }

  mesh(first: number, end: number): void {
    // A layer's triangles use the vertices of the one below, which another thread may have numbered.
    if (first > 0 && this.lastLayer !== first - 1) this.layer(first - 1, false);
    for (let z = first; z < end; z++) this.layer(z, true);
    this.lastLayer = end - 1;
  }

  private layer(z: number, writes: boolean): void {
    const { tile, stride, vertexAt } = this;
    const { anchors, indices, cases } = this.arrays;
    const offsets = this.edgeOffsets[z & 1];
    const plane = (z & 1) * (vertexAt.length >> 1);
    let vertex = this.arrays.vertices[z] | 0;
    let triangle = this.arrays.triangles[z] | 0;
    for (const [firstX, firstY] of tile.busyIn(z)) {
      tile.load(firstX, firstY, z);
      for (let row = 0, y = firstY; row < BRICK_SIDE; row++, y++) {
        for (let rest = tile.crossed(row); rest !== 0; rest &= rest - 1) {
          const x = firstX + lowestBit(rest);
          const inside = tile.caseOf(row, x - firstX);
          const cell = 3 * (x + stride * y);
          for (let axis = 0; axis < 3; axis++) {
            if (inside >> 7 === ((inside >> (7 - (1 << axis))) & 1)) continue;
            if (writes) {
              anchors[3 * vertex] = axis === 0 ? x : x + 0.5;
              anchors[3 * vertex + 1] = axis === 1 ? y : y + 0.5;
              anchors[3 * vertex + 2] = axis === 2 ? z : z + 0.5;
            }
            vertexAt[plane + cell + axis] = vertex++;
          }
          if (!writes) continue;
          const edges = CUBE_CASES[inside];
          for (let at = 0; at < edges.length; at += 3, triangle++) {
            indices[3 * triangle] = vertexAt[cell + offsets[edges[at]]];
            indices[3 * triangle + 1] = vertexAt[cell + offsets[edges[at + 1]]];
            indices[3 * triangle + 2] = vertexAt[cell + offsets[edges[at + 2]]];
            cases[triangle] = inside;
          }
        }
      }
    }
  }
}

export const MESH_CUBES = defineLoop('cubes:mesh', (arrays: CubeArrays) => {
  const mesher = new LayerMesher(arrays);
  return (first, end) => mesher.mesh(first, end);
});
