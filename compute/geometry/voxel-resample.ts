// A grid on another frame, for what cannot take its own.
import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { grouped } from '../core/wording.ts';
import { elementBytes } from './attribute.ts';
import { type Bounds, boundsOfPoints, boxCorners } from './bounds.ts';
import { type Axes, frameOf, type GridFrame, gridToWorld, isSheared, worldToGrid } from './grid-frame.ts';
import { GridWriter } from './grid-writer.ts';
import { cross, dot, normalize, subtract, type Vec3, vec3 } from './vector.ts';
import { BRICK_SIDE, BRICK_WORDS, brickCounts, MAX_GRID_SIDE, type VoxelData } from './voxel-grid.ts';
import { readSlab, type Slab, SlabPlaces } from './voxel-slab.ts';

/** Decides for centres that lie on the source's faces, which rounding would scatter to either side. */
const NUDGE = 1e-6;

/**
 * A sheared grid on square axes; any other as it is. Each row of voxels slides by a whole number of voxels, so the
 * count and the volume stay exactly, and no voxel is moved by more than half of one along an axis.
 */
export async function withSquareAxes(job: Job, grid: VoxelData): Promise<VoxelData> {
  const { axes: sheared } = grid;
  if (!sheared || !isSheared(grid)) return grid;
  const z = normalize(cross(sheared[0], sheared[1]));
  const axes: Axes = [sheared[0], cross(z, sheared[0]), z];
  const voxelSize = vec3((axis) => grid.voxelSize[axis] * dot(sheared[axis], axes[axis]));
  const isOblique = axes.some((axis, index) => axis[index] < 1 - 1e-15);
  return resampled(job, grid, { ...frameOf(grid), voxelSize, axes: isOblique ? axes : undefined });
}

/** The grid with cubes along the world's axes, as small as its voxels' shortest side. Quarter turns are exact. */
export async function asUprightCubes(job: Job, grid: VoxelData): Promise<VoxelData> {
  const side = Math.min(...grid.voxelSize);
  if (!grid.axes && grid.voxelSize.every((size) => size / side - 1 < 1e-6)) return grid;
  return resampled(job, grid, { dims: grid.dims, origin: grid.origin, voxelSize: [side, side, side] });
}

/** The grid on as much of `lattice` as holds it. Each voxel takes the one that its centre lies in. */
export async function resampled(job: Job, grid: VoxelData, lattice: GridFrame): Promise<VoxelData> {
  const frame = frameAround(grid, lattice);
  const { attributes = [] } = grid;
  await job.store.needRoom(grid.voxelCount * attributes.reduce((sum, one) => sum + elementBytes(one), 0));
  const source = new Source(grid, frame);
  const writer = new GridWriter(job.store, frame, attributes);
  const [alongX, alongY, alongZ] = brickCounts(frame.dims);
  for (let slab = 0; slab < alongZ; slab++) {
    await source.load(job, BRICK_SIDE * slab);
    const sampled: (Brick | undefined)[] = [];
    for (let brick = 0; brick < alongX * alongY; brick++) {
      await job.advance('Resampling', (slab + brick / (alongX * alongY)) / alongZ);
      sampled.push(source.brick(vec3((axis) => BRICK_SIDE * [Math.floor(brick / alongY), brick % alongY, slab][axis])));
    }
    const runs = attributes.map((_, index) => joined(sampled.flatMap((brick) => brick?.runs[index] ?? [])));
    await writer.addSlab((brick) => sampled[brick]?.words, runs);
  }
  const result = writer.finish();
  // The range of colours says how many bits they have, so it must not shrink.
  for (const [index, attribute] of result.attributes?.entries() ?? []) attribute.range = attributes[index].range;
  return grid.materials ? { ...result, materials: grid.materials } : result;
}

function frameAround(grid: GridFrame, lattice: GridFrame): GridFrame {
  const { min, max } = boundsOfPoints(
    boxCorners([0, 0, 0], grid.dims).flatMap((corner) => worldToGrid(lattice, gridToWorld(grid, corner))),
  );
  const low = vec3((axis) => Math.round(min[axis] - 2 * NUDGE));
  const dims = vec3((axis) => Math.max(1, Math.round(max[axis] + 2 * NUDGE) - low[axis]));
  if (Math.max(...dims) > MAX_GRID_SIDE)
    throw new InputError(
      `the grid would be resampled to ${dims.map(grouped).join(' x ')} voxels, and the limit is ${grouped(MAX_GRID_SIDE)} a side`,
    );
  return { ...frameOf(lattice), dims, origin: gridToWorld(lattice, low) };
}

function joined(runs: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(runs.reduce((sum, run) => sum + run.length, 0));
  runs.reduce((at, run) => {
    whole.set(run, at);
    return at + run.length;
  }, 0);
  return whole;
}

interface Brick {
  words: Uint32Array;
  /** For each attribute, the bytes of the set voxels. */
  runs: Uint8Array[];
}

/** The slabs of a grid that one slab of another frame lies in. */
class Source {
  private slabs: (Slab & { bricks: (Uint32Array | undefined)[]; places: SlabPlaces })[] = [];
  /** In the source's grid coordinates: the centre of the frame's first voxel, and the step along each of its axes. */
  private readonly start: Vec3;
  private readonly steps: Vec3[];
  private readonly alongY: number;
  /** For each set voxel of the brick in hand, the slab that it comes from and its place there. */
  private readonly fromSlab = new Uint8Array(BRICK_SIDE ** 3);
  private readonly fromPlace = new Uint32Array(BRICK_SIDE ** 3);

  constructor(
    private readonly grid: VoxelData,
    private readonly frame: GridFrame,
  ) {
    const near = { ...frame, origin: subtract(frame.origin, grid.origin) };
    const inSource = (point: Vec3): Vec3 => worldToGrid({ ...grid, origin: [0, 0, 0] }, gridToWorld(near, point));
    const start = inSource([0.5, 0.5, 0.5]);
    this.steps = [0, 1, 2].map((axis) => subtract(inSource(vec3((c) => (c === axis ? 1.5 : 0.5))), start));
    this.start = vec3((axis) => start[axis] + NUDGE);
    this.alongY = brickCounts(grid.dims)[1];
  }

  async load(job: Job, firstZ: number): Promise<void> {
    const { grid, frame } = this;
    const { min, max } = this.bricksUnder([0, 0, firstZ], [frame.dims[0], frame.dims[1], firstZ + BRICK_SIDE]);
    const kept = this.slabs;
    this.slabs = [];
    for (let index = min[2]; index <= max[2]; index++) {
      if (kept[index]) this.slabs[index] = kept[index];
      else {
        const slab = await readSlab(job.store, grid, index);
        const bricks = Array.from({ length: brickCounts(grid.dims)[0] * this.alongY }, (_, at) => slab.brickAt(at));
        const places = new SlabPlaces(grid.dims, slab.columns.length > 0 ? slab.brickAt : () => undefined);
        this.slabs[index] = { ...slab, bricks, places };
      }
    }
  }

  /** The frame's brick whose first voxel is `low`. */
  brick(low: Vec3): Brick | undefined {
    const end = vec3((axis) => Math.min(this.frame.dims[axis], low[axis] + BRICK_SIDE));
    if (this.isEmpty(this.bricksUnder(low, end))) return undefined;
    const { slabs, alongY, fromSlab, fromPlace } = this;
    const { dims, attributes = [] } = this.grid;
    const [stepX, stepY, stepZ] = this.steps[0];
    const words = new Uint32Array(BRICK_WORDS);
    let count = 0;
    for (let layer = low[2]; layer < end[2]; layer++) {
      for (let row = low[1]; row < end[1]; row++) {
        const [firstX, firstY, firstZ] = this.centreOf([low[0], row, layer]);
        for (let bit = 0; bit < end[0] - low[0]; bit++) {
          const x = Math.floor(firstX + bit * stepX);
          const y = Math.floor(firstY + bit * stepY);
          const z = Math.floor(firstZ + bit * stepZ);
          if (x < 0 || y < 0 || z < 0 || x >= dims[0] || y >= dims[1] || z >= dims[2]) continue;
          const slab = slabs[z >> 5];
          const brick = slab?.bricks[(x >> 5) * alongY + (y >> 5)];
          if (!brick || !((brick[(y & 31) + BRICK_SIDE * (z & 31)] >>> (x & 31)) & 1)) continue;
          words[(row & 31) + BRICK_SIDE * (layer & 31)] |= 1 << bit;
          if (attributes.length === 0) continue;
          fromSlab[count] = z >> 5;
          fromPlace[count++] = slab.places.of(x, y, z & 31);
        }
      }
    }
    const runs = attributes.map((attribute, index) => {
      const size = elementBytes(attribute);
      const run = new Uint8Array(count * size);
      for (let voxel = 0; voxel < count; voxel++) {
        const { bytes } = slabs[fromSlab[voxel]].columns[index];
        for (let byte = 0; byte < size; byte++) run[voxel * size + byte] = bytes[fromPlace[voxel] * size + byte];
      }
      return run;
    });
    return { words, runs };
  }

  private centreOf([x, y, z]: Vec3): Vec3 {
    const { start, steps } = this;
    return vec3((c) => start[c] + x * steps[0][c] + y * steps[1][c] + z * steps[2][c]);
  }

  /** The first and last of the source's bricks that the frame's voxels from `low` up to `end` can lie in. */
  private bricksUnder(low: Vec3, end: Vec3): Bounds {
    const { min, max } = boundsOfPoints(boxCorners(low, subtract(end, [1, 1, 1])).flatMap((at) => this.centreOf(at)));
    const counts = brickCounts(this.grid.dims);
    return {
      min: vec3((axis) => Math.max(0, Math.floor(min[axis] / BRICK_SIDE))),
      max: vec3((axis) => Math.min(counts[axis] - 1, Math.floor(max[axis] / BRICK_SIDE))),
    };
  }

  private isEmpty({ min, max }: Bounds): boolean {
    for (let z = min[2]; z <= max[2]; z++)
      for (let x = min[0]; x <= max[0]; x++)
        for (let y = min[1]; y <= max[1]; y++) if (this.slabs[z]?.bricks[x * this.alongY + y]) return false;
    return true;
  }
}
