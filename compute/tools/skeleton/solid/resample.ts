import { lowestBit } from '../../../core/bits.ts';
import type { Job } from '../../../core/job.ts';
import { type Bounds, emptyBounds, sizeOf } from '../../../geometry/bounds.ts';
import { type GridFrame, gridToWorld } from '../../../geometry/grid-frame.ts';
import { type Vec3, vec3 } from '../../../geometry/vector.ts';
import { BRICK_SIDE, type BrickLookup, brickCounts, loadSlab, type VoxelData } from '../../../geometry/voxel-grid.ts';
import { forEachRow } from '../../../geometry/voxel-slab.ts';
import { BLOCK_SIDE } from './volume.ts';

/** Empty voxels on every side, so that no neighbourhood needs a bounds check. */
export const MARGIN = 2;

/** The box of a grid's set voxels, in grid coordinates. */
export async function occupiedBox(job: Job, grid: VoxelData): Promise<Bounds> {
  const { min, max } = emptyBounds();
  for (const slab of grid.slabs.keys()) {
    forEachRow(grid.dims, await loadSlab(job.store, grid, slab), (word, x, y, z) => {
      min[0] = Math.min(min[0], x + lowestBit(word));
      max[0] = Math.max(max[0], x + 32 - Math.clz32(word));
      min[1] = Math.min(min[1], y);
      max[1] = Math.max(max[1], y + 1);
      min[2] = Math.min(min[2], BRICK_SIDE * slab + z);
      max[2] = Math.max(max[2], BRICK_SIDE * slab + z + 1);
    });
    await job.advance('Reading the grid', slab / grid.slabs.length);
  }
  return { min, max };
}

export function extentOfBox({ voxelSize }: GridFrame, box: Bounds): Vec3 {
  return vec3((axis) => sizeOf(box)[axis] * voxelSize[axis]);
}

export function paddedDims(extent: Vec3, voxelSize: number): Vec3 {
  return vec3((axis) => BLOCK_SIDE * Math.ceil((Math.ceil(extent[axis] / voxelSize - 1e-6) + 2 * MARGIN) / BLOCK_SIDE));
}

/** The layers of a grid's box, read from low to high. Each has an empty border of one voxel. */
class LayerReader {
  readonly width: number;
  private readonly layers = new Map<number, Uint8Array>();
  private slab: { index: number; brickAt: BrickLookup } | undefined;

  constructor(
    private readonly job: Job,
    private readonly grid: VoxelData,
    private readonly box: Bounds,
  ) {
    this.width = sizeOf(box)[0] + 2;
  }

  /** Layer 1 is the box's first. */
  async read(index: number): Promise<Uint8Array> {
    const known = this.layers.get(index);
    if (known) return known;
    for (const old of this.layers.keys()) if (old < index - 1) this.layers.delete(old);
    const { min, max } = this.box;
    const layer = new Uint8Array(this.width * (max[1] - min[1] + 2));
    this.layers.set(index, layer);
    const z = min[2] + index - 1;
    if (z < min[2] || z >= max[2]) return layer;
    if (this.slab?.index !== z >> 5)
      this.slab = { index: z >> 5, brickAt: await loadSlab(this.job.store, this.grid, z >> 5) };
    const [alongX, alongY] = brickCounts(this.grid.dims);
    for (let brick = 0; brick < alongX * alongY; brick++) {
      const words = this.slab.brickAt(brick);
      if (!words) continue;
      const [x, y] = [BRICK_SIDE * Math.floor(brick / alongY), BRICK_SIDE * (brick % alongY)];
      for (let row = 0; row < BRICK_SIDE; row++) {
        const start = x - min[0] + 1 + this.width * (y + row - min[1] + 1);
        for (let bits = words[row + BRICK_SIDE * (z & 31)] | 0; bits !== 0; bits &= bits - 1)
          layer[start + lowestBit(bits)] = 1;
      }
    }
    return layer;
  }
}

/** A grid's box as cubic voxels with a margin. A voxel is set where the grid, interpolated, is at least half solid. */
export async function resample(
  job: Job,
  grid: VoxelData,
  box: Bounds,
  voxelSize: number,
): Promise<{ frame: GridFrame; mask: Uint8Array }> {
  const dims = paddedDims(extentOfBox(grid, box), voxelSize);
  const ratios = vec3((axis) => voxelSize / grid.voxelSize[axis]);
  const [xs, ys, zs] = [0, 1, 2].map((axis) =>
    Float64Array.from({ length: dims[axis] - 2 * MARGIN }, (_, i) => (i + 0.5) * ratios[axis] + 0.5).filter(
      (place) => place < sizeOf(box)[axis] + 0.5,
    ),
  );
  const mask = new Uint8Array(dims[0] * dims[1] * dims[2]);
  const reader = new LayerReader(job, grid, box);
  const { width } = reader;
  const isCopy = ratios.every((ratio) => Math.abs(ratio - 1) < 1e-6);
  for (const [k, z] of zs.entries()) {
    const below = await reader.read(isCopy ? k + 1 : Math.floor(z));
    const above = isCopy ? below : await reader.read(Math.floor(z) + 1);
    for (const [j, y] of ys.entries()) {
      const start = MARGIN + dims[0] * (j + MARGIN + dims[1] * (k + MARGIN));
      if (isCopy) mask.set(below.subarray((j + 1) * width + 1, (j + 2) * width - 1), start);
      else blendRow(mask.subarray(start), xs, below, above, width, y, z % 1);
    }
    await job.advance('Reading the grid', k / zs.length);
  }
  const origin = gridToWorld(
    grid,
    vec3((axis) => box.min[axis] - MARGIN * ratios[axis]),
  );
  return { frame: { dims, origin, voxelSize: vec3(() => voxelSize), ...(grid.axes && { axes: grid.axes }) }, mask };
}

function blendRow(
  row: Uint8Array,
  xs: Float64Array,
  below: Uint8Array,
  above: Uint8Array,
  width: number,
  y: number,
  upper: number,
): void {
  const [start, farther] = [width * Math.floor(y), y % 1];
  const inZ = (at: number): number => below[at] + upper * (above[at] - below[at]);
  const inY = (x: number): number => inZ(start + x) * (1 - farther) + inZ(start + width + x) * farther;
  for (let i = 0; i < xs.length; i++) {
    const x = Math.floor(xs[i]);
    row[i] = inY(x) * (x + 1 - xs[i]) + inY(x + 1) * (xs[i] - x) >= 0.5 ? 1 : 0;
  }
}
