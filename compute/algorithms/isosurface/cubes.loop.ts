// Marching cubes over a sparse grid of bits, a layer at a time. Cube x, y, z joins the centres of the voxels from
// x - 1, y - 1, z - 1 to x, y, z, and owns the vertices on the three low faces of voxel x, y, z.
import { countBits, lowestBit } from '../../core/bits.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../geometry/cube-cases.ts';
import { BRICK_SIDE, BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { BitGrid, type SharedBricks } from '../morphology/bit-grid.ts';

/** A tile's rows in one layer, with the row before them. */
const ROWS = BRICK_SIDE + 1;
const CASE_TRIANGLES = Uint8Array.from(CUBE_CASES, (edges) => edges.length / 3);
/** Room in a flat table for the corners of one case's triangles. */
const CASE_CORNERS = 16;

/** The rows of voxels round a tile of 32 x 32 cubes in one layer. */
class Tile {
  /** The lower layer's rows and then the upper's: from the tile's first x, and from the voxel before it. */
  readonly high = new Int32Array(2 * ROWS);
  readonly low = new Int32Array(2 * ROWS);
  private readonly emptyBrick = new Uint32Array(BRICK_WORDS);
  private slab = -1;
  private busy: { x: number; y: number }[] = [];

  constructor(private readonly bits: BitGrid) {}

  /** The first x and y of each tile of layer `z` that may hold some surface. */
  busyIn(z: number): { x: number; y: number }[] {
    const { bits } = this;
    if (this.slab === z >> 5) return this.busy;
    [this.slab, this.busy] = [z >> 5, []];
    const first = z & ~31;
    for (let y = 0; y <= bits.dims[1]; y += BRICK_SIDE)
      for (let x = 0; x <= bits.dims[0]; x += BRICK_SIDE)
        if (bits.fillOf([x - 1, y - 1, first - 1], [x + 31, y + 31, first + 31]) === 'mixed') this.busy.push({ x, y });
    return this.busy;
  }

  load(x: number, y: number, z: number): void {
    this.loadLayer(x, y, z - 1, 0);
    this.loadLayer(x, y, z, ROWS);
  }

  private loadLayer(x: number, y: number, z: number, at: number): void {
    const { high, low } = this;
    const first = (z & 31) << 5;
    high[at] = this.brick(x, y - 1, z)[first + 31];
    low[at] = (high[at] << 1) | (this.brick(x - 1, y - 1, z)[first + 31] >>> 31);
    const own = this.brick(x, y, z);
    const before = this.brick(x - 1, y, z);
    for (let row = 0; row < BRICK_SIDE; row++) {
      const word = own[first + row] | 0;
      high[at + 1 + row] = word;
      low[at + 1 + row] = (word << 1) | (before[first + row] >>> 31);
    }
  }

  private brick(x: number, y: number, z: number): Uint32Array {
    const { bits } = this;
    return (bits.holds(x, y, z) && bits.bricks[bits.brickOf(x, y, z)]) || this.emptyBrick;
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
      for (let z = first; z < end; z++) {
        const sums = new Int32Array(2);
        for (const { x, y } of tile.busyIn(z)) {
          tile.load(x, y, z);
          countTile(tile, sums);
        }
        [vertices[z + 1], triangles[z + 1]] = sums;
      }
    };
  },
);

/** Adds the tile's vertices and triangles to two sums. */
function countTile(tile: Tile, sums: Int32Array): void {
  const { high, low } = tile;
  for (let row = 0; row < BRICK_SIDE; row++) {
    let rest = tile.crossed(row);
    if (rest === 0) continue;
    const own = high[ROWS + row + 1];
    sums[0] +=
      countBits(own ^ low[ROWS + row + 1]) + countBits(own ^ high[ROWS + row]) + countBits(own ^ high[row + 1]);
    for (; rest !== 0; rest &= rest - 1) sums[1] += CASE_TRIANGLES[tile.caseOf(row, lowestBit(rest))];
  }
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

export class LayerMesher {
  private readonly tile: Tile;
  private readonly stride: number;
  /** For the last two layers, the vertices on the three low faces of each voxel. */
  private readonly vertexAt: Uint32Array;
  /** For a layer of each parity and each case, where its triangles' corners are in `vertexAt`. */
  private readonly cornerOffsets = new Int32Array(2 * CUBE_CASES.length * CASE_CORNERS);
  private lastLayer = -1;
  private vertex = 0;
  private triangle = 0;

  constructor(
    bits: BitGrid,
    private readonly arrays: Omit<CubeArrays, 'bricks'>,
  ) {
    const [width, height] = bits.dims;
    this.tile = new Tile(bits);
    this.stride = width + 1;
    const planeSize = 3 * this.stride * (height + 1);
    this.vertexAt = new Uint32Array(2 * planeSize);
    for (const parity of [0, 1]) {
      const offsets = CUBE_EDGES.map(({ axis, high }) => {
        const plane = high & 4 ? parity : 1 - parity;
        return plane * planeSize + 3 * ((high & 1) - 1 + this.stride * (((high >> 1) & 1) - 1)) + axis;
      });
      for (const [inside, edges] of CUBE_CASES.entries())
        this.cornerOffsets.set(
          Array.from(edges, (edge) => offsets[edge]),
          (parity * CUBE_CASES.length + inside) * CASE_CORNERS,
        );
    }
  }

  mesh(first: number, end: number): void {
    const { tile } = this;
    // A layer's triangles use the vertices of the one below, which another thread may have made just the same.
    for (let z = first > 0 && this.lastLayer !== first - 1 ? first - 1 : first; z < end; z++) {
      this.vertex = this.arrays.vertices[z] | 0;
      this.triangle = this.arrays.triangles[z] | 0;
      for (const { x, y } of tile.busyIn(z)) {
        tile.load(x, y, z);
        this.meshTile(x, y, z, z >= first);
      }
    }
    this.lastLayer = end - 1;
  }

  private meshTile(x: number, y: number, z: number, hasTriangles: boolean): void {
    for (let row = 0; row < BRICK_SIDE; row++) {
      const crossed = this.tile.crossed(row);
      if (crossed === 0) continue;
      this.addVertices(row, x, y + row, z);
      if (hasTriangles) this.addTriangles(row, crossed, 3 * (x + this.stride * (y + row)), z & 1);
    }
  }

  private addVertices(row: number, firstX: number, y: number, z: number): void {
    const { vertexAt } = this;
    const { high, low } = this.tile;
    const { anchors } = this.arrays;
    const start = (z & 1) * (vertexAt.length >> 1) + 3 * this.stride * y;
    const own = high[ROWS + row + 1];
    const onX = own ^ low[ROWS + row + 1];
    const onY = own ^ high[ROWS + row];
    const onZ = own ^ high[row + 1];
    let { vertex } = this;
    for (let rest = onX | onY | onZ; rest !== 0; rest &= rest - 1) {
      const bit = lowestBit(rest);
      const x = firstX + bit;
      const axes = ((onX >>> bit) & 1) | (((onY >>> bit) & 1) << 1) | (((onZ >>> bit) & 1) << 2);
      for (let left = axes; left !== 0; left &= left - 1, vertex++) {
        const axis = lowestBit(left);
        vertexAt[start + 3 * x + axis] = vertex;
        anchors[3 * vertex] = x + (axis === 0 ? 0 : 0.5);
        anchors[3 * vertex + 1] = y + (axis === 1 ? 0 : 0.5);
        anchors[3 * vertex + 2] = z + (axis === 2 ? 0 : 0.5);
      }
    }
    this.vertex = vertex;
  }

  private addTriangles(row: number, crossed: number, firstCell: number, parity: number): void {
    const { tile, vertexAt, cornerOffsets } = this;
    const { indices, cases } = this.arrays;
    let { triangle } = this;
    for (let rest = crossed; rest !== 0; rest &= rest - 1) {
      const bit = lowestBit(rest);
      const inside = tile.caseOf(row, bit);
      const cell = firstCell + 3 * bit;
      let at = ((parity << 8) + inside) * CASE_CORNERS;
      for (const end = triangle + CASE_TRIANGLES[inside]; triangle < end; triangle++, at += 3) {
        indices[3 * triangle] = vertexAt[cell + cornerOffsets[at]];
        indices[3 * triangle + 1] = vertexAt[cell + cornerOffsets[at + 1]];
        indices[3 * triangle + 2] = vertexAt[cell + cornerOffsets[at + 2]];
        cases[triangle] = inside;
      }
    }
    this.triangle = triangle;
  }
}

export const MESH_CUBES = defineLoop('cubes:mesh', (arrays: CubeArrays) => {
  const mesher = new LayerMesher(BitGrid.ofShared(arrays.bricks), arrays);
  return (first, end) => mesher.mesh(first, end);
});
