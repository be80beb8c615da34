import { countBits } from '../../core/bits.ts';
import { asNumbers, MEGABYTE, type NumberArray } from '../../core/scalars.ts';
import type { StoreReader } from '../../core/store.ts';
import { type Attribute, elementBytes, readColumn } from '../../geometry/attribute.ts';
import { type GridFrame, gridToWorld, worldToGrid } from '../../geometry/grid-frame.ts';
import { subtract } from '../../geometry/vector.ts';
import {
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  loadSlab,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { brickStarts, slabCounts } from '../../geometry/voxel-slab.ts';

/** Room for the bricks under three slices of a 512 x 512 x 600 scan, about twice over. */
const CACHE_BYTES = 128 * MEGABYTE;
const READS_AT_ONCE = 32;
const OUTSIDE = -1;

interface Brick {
  words: Uint32Array;
  /** The values of the set voxels, and the place among them of each row's first. A plain mask has neither. */
  values?: NumberArray;
  rowStarts?: Uint16Array;
}

/** Reads slices of stored grids. It loads only the bricks that a slice crosses, so a grid may be of any size. */
export class GridSampler {
  /** From the least recently used. */
  private readonly cache = new Map<string, { value: Promise<unknown>; bytes: number }>();
  private cachedBytes = 0;

  constructor(
    private readonly store: StoreReader,
    private readonly capacity = CACHE_BYTES,
  ) {}

  /**
   * The grid's value at the centre of each of a slice's voxels, row by row, or 1 without an attribute. It is NaN where
   * the grid has no voxel. The slice may lie anywhere. Time is linear in its voxels, plus the bricks that are read.
   */
  sample(grid: VoxelData, attribute: Attribute | undefined, slice: GridFrame): Promise<Float32Array> {
    const key = JSON.stringify([grid.slabs, grid.origin, grid.voxelSize, grid.axes, attribute, slice]);
    return this.cached(key, 4 * slice.dims[0] * slice.dims[1], async () => {
      const { brickIds, places } = locate(grid, slice);
      const ids = [...new Set(brickIds.filter((id, at) => id !== OUTSIDE && id !== brickIds[at - 1]))];
      const bricks: (Brick | undefined)[] = new Array(grid.slabs.length * bricksPerSlab(grid.dims));
      for (let first = 0; first < ids.length; first += READS_AT_ONCE) {
        const reads = ids.slice(first, first + READS_AT_ONCE).map(async (id) => {
          bricks[id] = await this.brickOf(grid, attribute, id);
        });
        await Promise.all(reads);
      }
      const [gain, offset] = [attribute?.scaling?.scale[0] ?? 1, attribute?.scaling?.offset[0] ?? 0];
      const empty = grid.isEmptyZero && attribute ? 0 : Number.NaN;
      const samples = new Float32Array(places.length).fill(Number.NaN);
      for (let at = 0; at < samples.length; at++) {
        if (brickIds[at] === OUTSIDE) continue;
        const brick = bricks[brickIds[at]];
        const row = places[at] >> 5;
        const bit = places[at] & 31;
        const word = brick ? brick.words[row] | 0 : 0;
        if (((word >>> bit) & 1) === 0) samples[at] = empty;
        else if (!brick?.values || !brick.rowStarts) samples[at] = 1;
        else samples[at] = gain * brick.values[brick.rowStarts[row] + countBits(word & ~(-1 << bit))] + offset;
      }
      return samples;
    });
  }

  private async brickOf(grid: VoxelData, attribute: Attribute | undefined, id: number): Promise<Brick | undefined> {
    const { store } = this;
    const [slab, brick] = [Math.floor(id / bricksPerSlab(grid.dims)), id % bricksPerSlab(grid.dims)];
    const { blob, bytes } = grid.slabs[slab];
    const brickAt: BrickLookup = await this.cached(blob, bytes, () => loadSlab(store, grid, slab));
    const words = brickAt(brick);
    if (!words || !attribute) return words && { words };
    const starts = await this.cached(`starts ${blob}`, 4 * bricksPerSlab(grid.dims), async () =>
      brickStarts(grid.dims, brickAt),
    );
    const counts = await this.cached(`counts ${attribute.values.blob}`, 8 * grid.slabs.length, () =>
      slabCounts(store, grid),
    );
    const first = counts.slice(0, slab).reduce((sum, count) => sum + count, starts[brick]);
    const count = starts[brick + 1] - starts[brick];
    return this.cached(
      `${attribute.values.blob} ${blob} ${id}`,
      count * elementBytes(attribute) + 2 * BRICK_WORDS,
      async () => {
        const rowStarts = new Uint16Array(BRICK_WORDS);
        for (let row = 1; row < BRICK_WORDS; row++) rowStarts[row] = rowStarts[row - 1] + countBits(words[row - 1] | 0);
        const column = await readColumn(store, attribute, first, count);
        return { words, rowStarts, values: asNumbers(column.type, column.bytes) };
      },
    );
  }

  private cached<Value>(key: string, bytes: number, load: () => Promise<Value>): Promise<Value> {
    const entry = this.cache.get(key) ?? { bytes, value: load() };
    if (!this.drop(key)) entry.value.catch(() => this.drop(key));
    this.cache.set(key, entry);
    this.cachedBytes += entry.bytes;
    for (const oldest of this.cache.keys()) {
      if (this.cachedBytes <= this.capacity) break;
      this.drop(oldest);
    }
    return entry.value as Promise<Value>;
  }

  private drop(key: string): boolean {
    this.cachedBytes -= this.cache.get(key)?.bytes ?? 0;
    return this.cache.delete(key);
  }
}

/** For each voxel of a slice, the brick of the grid that holds its centre, and its bit there. */
function locate(grid: GridFrame, slice: GridFrame): { brickIds: Int32Array; places: Uint16Array } {
  const [width, height] = slice.dims;
  const [start, nextColumn, nextRow] = [
    [0.5, 0.5],
    [1.5, 0.5],
    [0.5, 1.5],
  ].map(([u, v]) => worldToGrid(grid, gridToWorld(slice, [u, v, 0.5])));
  const [along, across] = [subtract(nextColumn, start), subtract(nextRow, start)];
  const [[dx, dy, dz], [alongX, alongY]] = [grid.dims, brickCounts(grid.dims)];
  const [brickIds, places] = [new Int32Array(width * height), new Uint16Array(width * height)];
  for (let v = 0, at = 0; v < height; v++) {
    for (let u = 0; u < width; u++, at++) {
      const x = start[0] + u * along[0] + v * across[0];
      const y = start[1] + u * along[1] + v * across[1];
      const z = start[2] + u * along[2] + v * across[2];
      const isInside = x >= 0 && y >= 0 && z >= 0 && x < dx && y < dy && z < dz;
      brickIds[at] = isInside ? (y >> 5) + alongY * ((x >> 5) + alongX * (z >> 5)) : OUTSIDE;
      places[at] = (x & 31) | ((y & 31) << 5) | ((z & 31) << 10);
    }
  }
  return { brickIds, places };
}
