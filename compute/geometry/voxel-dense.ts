// Between stored grids and dense arrays, whose element `x + dx * (y + dy * z)` is a voxel.
import { lowestBit } from '../core/bits.ts';
import { asNumbers, isNumberType, type NumberArray, type NumberType, newNumbers } from '../core/scalars.ts';
import type { Store, StoreReader } from '../core/store.ts';
import { type Attribute, type ColumnFormat, withAttribute } from './attribute.ts';
import { AttributeWriter } from './attribute-writer.ts';
import { GridWriter } from './grid-writer.ts';
import type { Vec3 } from './vector.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  FULL_BRICK_WORDS,
  type GridFrame,
  loadSlab,
  type VoxelData,
} from './voxel-grid.ts';
import { brickStarts, forEachRow, readSlab } from './voxel-slab.ts';

/** `components` stored values for every voxel, set or not. They are converted to the format's type. */
export interface DenseColumn {
  format: ColumnFormat;
  values: NumberArray;
}

function numberType({ type }: ColumnFormat): NumberType {
  return isNumberType(type) ? type : 'float64';
}

function slabsBetween(grid: VoxelData, firstZ: number, endZ: number): number[] {
  return [...grid.slabs.keys()].filter((slab) => BRICK_SIDE * slab < endZ && BRICK_SIDE * (slab + 1) > firstZ);
}

/** 1 for each set voxel of the layers from `firstZ` up to `endZ`. Layers outside the grid are empty. */
export async function unpackMask(
  store: StoreReader,
  grid: VoxelData,
  firstZ = 0,
  endZ = grid.dims[2],
): Promise<Uint8Array> {
  const [dx, dy] = grid.dims;
  const mask = new Uint8Array(dx * dy * (endZ - firstZ));
  for (const slab of slabsBetween(grid, firstZ, endZ)) {
    forEachRow(grid.dims, await loadSlab(store, grid, slab), (word, x, y, zInSlab) => {
      const z = BRICK_SIDE * slab + zInSlab;
      if (z < firstZ || z >= endZ) return;
      const start = x + dx * (y + dy * (z - firstZ));
      if (word === -1) mask.fill(1, start, start + BRICK_SIDE);
      else for (let bits = word; bits !== 0; bits &= bits - 1) mask[start + lowestBit(bits)] = 1;
    });
  }
  return mask;
}

/** As `unpackMask`, for an attribute's stored values. Voxels that are not set have zeros. */
export async function unpackValues(
  store: StoreReader,
  grid: VoxelData,
  attribute: Attribute,
  firstZ = 0,
  endZ = grid.dims[2],
): Promise<NumberArray> {
  const [dx, dy] = grid.dims;
  const { components } = attribute;
  const dense = newNumbers(numberType(attribute), components * dx * dy * (endZ - firstZ));
  for (const slab of slabsBetween(grid, firstZ, endZ)) {
    const { brickAt, columns } = await readSlab(store, grid, slab, [attribute]);
    const run = asNumbers(attribute.type, columns[0].bytes);
    forEachRow(grid.dims, brickAt, (word, x, y, zInSlab, first) => {
      const z = BRICK_SIDE * slab + zInSlab;
      if (z < firstZ || z >= endZ) return;
      const start = x + dx * (y + dy * (z - firstZ));
      for (let bits = word, from = components * first; bits !== 0; bits &= bits - 1) {
        const to = components * (start + lowestBit(bits));
        for (let c = 0; c < components; c++) dense[to + c] = run[from++];
      }
    });
  }
  return dense;
}

/** The bricks of one slab, from a mask of its layers, 32 at most. Any value but zero sets a voxel. */
export function packBricks(dims: Vec3, mask: Uint8Array): BrickLookup {
  const [dx, dy] = dims;
  const alongY = brickCounts(dims)[1];
  const bricks: (Uint32Array | undefined)[] = [];
  for (let line = 0; line < mask.length / dx; line++) {
    const [y, z] = [line % dy, Math.floor(line / dy)];
    for (let x = 0; x < dx; x += BRICK_SIDE) {
      const start = line * dx + x;
      let word = 0;
      for (let bit = Math.min(BRICK_SIDE, dx - x) - 1; bit >= 0; bit--)
        word = (word << 1) | ((mask[start + bit] + 255) >> 8);
      if (word === 0) continue;
      const brick = (x >> 5) * alongY + (y >> 5);
      bricks[brick] ??= new Uint32Array(BRICK_WORDS);
      bricks[brick][(y & 31) + BRICK_SIDE * z] = word;
    }
  }
  return (brick) => bricks[brick];
}

/** The values of a slab's set voxels, in the order that is stored, from dense values of its layers. */
export function packRun(dims: Vec3, brickAt: BrickLookup, { format, values }: DenseColumn): NumberArray {
  const [dx, dy] = dims;
  const { components } = format;
  const run = newNumbers(numberType(format), components * (brickStarts(dims, brickAt).at(-1) ?? 0));
  // Whole rows go as words: a loop that meets every type of array is several times slower than one over a single type.
  const voxelBytes = components * values.BYTES_PER_ELEMENT;
  const isWordy = values.constructor === run.constructor && values.byteOffset % 4 === 0;
  const [source, target] = [values, run].map(({ buffer, byteOffset, byteLength }) =>
    isWordy ? new Int32Array(buffer, byteOffset, byteLength >>> 2) : new Int32Array(),
  );
  forEachRow(dims, brickAt, (word, x, y, z, first) => {
    const start = x + dx * (y + dy * z);
    if (word === -1 && isWordy && (((start * voxelBytes) | (first * voxelBytes)) & 3) === 0) {
      const from = (start * voxelBytes) >>> 2;
      const to = (first * voxelBytes) >>> 2;
      for (let at = 0; at < (BRICK_SIDE * voxelBytes) >> 2; at++) target[to + at] = source[from + at];
      return;
    }
    if (word === -1 && components === 1) {
      for (let bit = 0; bit < BRICK_SIDE; bit++) run[first + bit] = values[start + bit];
      return;
    }
    for (let bits = word, to = components * first; bits !== 0; bits &= bits - 1) {
      const from = components * (start + lowestBit(bits));
      for (let c = 0; c < components; c++) run[to++] = values[from + c];
    }
  });
  return run;
}

function slabOfColumn([dx, dy]: Vec3, { format, values }: DenseColumn, slab: number): DenseColumn {
  const size = BRICK_SIDE * dx * dy * format.components;
  return { format, values: values.subarray(slab * size, (slab + 1) * size) };
}

/** Adds the next layers, which are whole slabs unless they are the grid's last. `columns` follow the writer's formats. */
export async function packLayers(
  writer: GridWriter,
  mask: Uint8Array,
  columns: readonly DenseColumn[] = [],
): Promise<void> {
  const { dims } = writer.frame;
  const size = BRICK_SIDE * dims[0] * dims[1];
  for (let slab = 0; slab * size < mask.length; slab++) {
    const brickAt = packBricks(dims, mask.subarray(slab * size, (slab + 1) * size));
    const runs = columns.map((column) => packRun(dims, brickAt, slabOfColumn(dims, column, slab)));
    await writer.addSlab(brickAt, runs);
  }
}

/** As `packLayers`, for layers in which every voxel is set, as a scan's are. */
export async function packFullLayers(
  writer: GridWriter,
  layers: number,
  columns: readonly DenseColumn[],
): Promise<void> {
  const { dims } = writer.frame;
  const [alongX, alongY] = brickCounts(dims);
  for (let slab = 0; slab * BRICK_SIDE < layers; slab++) {
    const bricks = Array.from({ length: alongX * alongY }, (_, brick) =>
      boxInBrick(
        dims[0] - BRICK_SIDE * Math.floor(brick / alongY),
        dims[1] - BRICK_SIDE * (brick % alongY),
        layers - BRICK_SIDE * slab,
      ),
    );
    const brickAt: BrickLookup = (brick) => bricks[brick];
    const runs = columns.map((column) => packRun(dims, brickAt, slabOfColumn(dims, column, slab)));
    await writer.addSlab(brickAt, runs);
  }
}

/** A brick with a box set from its first corner. */
function boxInBrick(...sides: Vec3): Uint32Array {
  const [width, height, depth] = sides.map((side) => Math.min(side, BRICK_SIDE));
  if (width * height * depth === BRICK_SIDE ** 3) return FULL_BRICK_WORDS;
  const words = new Uint32Array(BRICK_WORDS);
  for (let z = 0; z < depth; z++) words.fill(2 ** width - 1, BRICK_SIDE * z, BRICK_SIDE * z + height);
  return words;
}

/** Stores a whole grid. */
export async function packGrid(
  store: Store,
  frame: GridFrame,
  mask: Uint8Array,
  columns: readonly DenseColumn[] = [],
): Promise<VoxelData> {
  const formats = columns.map(({ format }) => format);
  const writer = new GridWriter(store, frame, formats);
  await packLayers(writer, mask, columns);
  return writer.finish();
}

/** The same voxels with one more attribute. `valuesOf` gives dense values for one slab's layers at a time. */
export async function withDenseAttribute(
  store: Store,
  grid: VoxelData,
  format: ColumnFormat,
  valuesOf: (firstZ: number, endZ: number) => NumberArray | Promise<NumberArray>,
): Promise<VoxelData> {
  const writer = new AttributeWriter(store, format);
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    const values = await valuesOf(BRICK_SIDE * slab, Math.min(grid.dims[2], BRICK_SIDE * (slab + 1)));
    await writer.append(packRun(grid.dims, await loadSlab(store, grid, slab), { format, values }));
  }
  return { ...grid, attributes: withAttribute(grid.attributes ?? [], writer.finish(grid.voxelCount)) };
}
