// Growing and shrinking a solid by a distance.
import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { type Bounds, unionOf } from '../../geometry/bounds.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { add, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, type GridFrame, type VoxelData } from '../../geometry/voxel-grid.ts';
import { brickStarts, forEachRow, occupiedBox } from '../../geometry/voxel-slab.ts';
import { BitGrid } from './bit-grid.ts';
import { DistancePlanes, distanceUnitOf, PLANE_BYTES, setByDistance, spacingOf } from './distance-planes.ts';
import { brickBytes, bytesPerVoxel, checkMemory, checkSide } from './limits.ts';
import { gatherRanked, RANK_OVERHEAD, Ranks } from './ranks.ts';
import { inherit, removalBytes } from './remove-voxels.ts';
import { bricksOfSlab, Resampler, reframed } from './resample.ts';

/**
 * How far the outermost centres are taken to lie within the surface, in units. It is a half behind a face along the
 * grid, but the nearest centre behind a slanting or curved one is almost on it.
 */
const CENTRE_DEPTH = 0.25;

function reachOf(frame: GridFrame, distance: number): number {
  return distance / distanceUnitOf(frame) + CENTRE_DEPTH;
}

/** Bytes for a grid's bricks, its core's, and for removing voxels from it. */
export function shrinkingBytes(grid: VoxelData): number {
  return 2 * brickBytes(grid) + PLANE_BYTES * grid.dims[0] * grid.dims[1] + removalBytes(grid);
}

/** The voxels that lie deeper than `depth`. */
export async function coreOf(job: Job, bits: BitGrid, frame: GridFrame, depth: number): Promise<BitGrid> {
  const reach = reachOf(frame, depth);
  const planes = new DistancePlanes(bits, frame, { to: 'unset', limit: reach });
  const core = new BitGrid(bits.dims);
  for (let z = 0; z < bits.dims[2]; z++) {
    await job.advance('Measuring depth', z / bits.dims[2]);
    planes.next();
    setByDistance(core, z, planes.squared, reach, 'beyond');
  }
  return core;
}

/** A grid's voxels on another part of its lattice. */
export function onLatticePart(bits: BitGrid, from: GridFrame, to: GridFrame): BitGrid {
  const resampler = new Resampler(bits, from, to);
  const result = new BitGrid(to.dims);
  for (let slab = 0; slab < result.slabCount; slab++) {
    for (const [brick, low] of bricksOfSlab(result, slab)) result.bricks[brick] = resampler.brick(low);
    result.tidy(slab);
  }
  return result;
}

/** The frame with room on each side for all that lies within `distance` of it, or of the box `held` in its voxels. */
export function frameWithMargin(grid: GridFrame, distance: number, held?: Bounds): GridFrame {
  const margin = vec3((axis) => Math.floor(reachOf(grid, distance) / spacingOf(grid)[axis]));
  const whole: Bounds = { min: [0, 0, 0], max: grid.dims };
  const { min, max } = held ?? whole;
  const box = unionOf([whole, { min: subtract(min, margin), max: add(max, margin) }]);
  const frame = reframed(grid, box.min, box.max);
  checkSide(grid, frame);
  return frame;
}

/**
 * Adds the voxels within `distance`, on a frame with room for them. Each has the attributes of the nearest old one. It
 * thresholds the exact distance transform, so time is linear in the voxels, whatever the distance.
 */
export async function grow(job: Job, grid: VoxelData, distance: number): Promise<VoxelData> {
  const { attributes = [] } = grid;
  const reach = reachOf(grid, distance);
  // A grid from a file keeps that file's box as far as it can, so that it still lies on its scan index by index.
  const held = grid.layout && (await occupiedBox(job, grid));
  const frame = frameWithMargin(grid, distance, held);
  const margin = vec3((axis) => Math.round(worldToGrid(frame, grid.origin)[axis]));
  const [width, height, depth] = frame.dims;
  const perVoxel = attributes.length > 0 ? 16 + bytesPerVoxel(attributes) : 0;
  const slabBytes = width * height * (PLANE_BYTES + 8 + Math.min(depth, BRICK_SIDE) * perVoxel);
  checkMemory(job, grid, { byArea: (3 + RANK_OVERHEAD) * brickBytes(grid) + slabBytes });
  await job.store.needRoom(2 * brickBytes(grid) + grid.voxelCount * bytesPerVoxel(attributes));

  const original = await BitGrid.load(job, grid);
  const donors = attributes.length > 0 ? new Donors(new Ranks(original), frame.dims, margin) : undefined;
  const options = { to: 'set', limit: reach, tracksNearest: donors !== undefined } as const;
  const planes = new DistancePlanes(onLatticePart(original, grid, frame), frame, options);
  const grown = new BitGrid(frame.dims);
  const writer = new GridWriter(job.store, frame, attributes);
  for (let slab = 0; slab < grown.slabCount; slab++) {
    for (let z = BRICK_SIDE * slab; z < Math.min(depth, BRICK_SIDE * (slab + 1)); z++) {
      await job.advance('Growing', z / depth);
      planes.next();
      setByDistance(grown, z, planes.squared, reach, 'within');
      donors?.note(planes, z, reach);
    }
    const ranks = donors?.inStoredOrder(grown, slab);
    const runs: Uint8Array[] = [];
    for (const attribute of attributes) if (ranks) runs.push(await gatherRanked(job, attribute, ranks));
    await writer.addSlab(grown.slab(slab), runs);
    grown.setSlab(slab);
  }
  return inherit(writer.finish(), grid);
}

/** For each voxel of a slab, the rank of the old voxel that is nearest. */
class Donors {
  private readonly dense: Float64Array;

  constructor(
    private readonly ranks: Ranks,
    private readonly dims: Vec3,
    private readonly margin: Vec3,
  ) {
    this.dense = new Float64Array(dims[0] * dims[1] * Math.min(dims[2], BRICK_SIDE));
  }

  note(planes: DistancePlanes, z: number, reach: number): void {
    const { squared, nearestCell } = planes;
    const [width] = this.dims;
    const [marginX, marginY, marginZ] = this.margin;
    const start = (z % BRICK_SIDE) * squared.length;
    for (let cell = 0; nearestCell && cell < squared.length; cell++) {
      if (squared[cell] > reach * reach) continue;
      const column = nearestCell[cell];
      const y = Math.floor(column / width);
      this.dense[start + cell] = this.ranks.of(
        column - width * y - marginX,
        y - marginY,
        planes.nearestLayer(column) - marginZ,
      );
    }
  }

  inStoredOrder(bits: BitGrid, slab: number): Float64Array {
    const [width, height] = this.dims;
    const ranks = new Float64Array(brickStarts(this.dims, bits.slab(slab))[bits.perSlab]);
    forEachRow(this.dims, bits.slab(slab), (word, x, y, z, first) => {
      const start = x + width * (y + height * z);
      for (let rest = word, at = first; rest !== 0; rest &= rest - 1) ranks[at++] = this.dense[start + lowestBit(rest)];
    });
    return ranks;
  }
}
