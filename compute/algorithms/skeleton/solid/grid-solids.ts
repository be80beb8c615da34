import { lowestBit } from '../../../core/bits.ts';
import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { columnValues } from '../../../geometry/attribute.ts';
import { type Bounds, sizeOf, unionOf } from '../../../geometry/bounds.ts';
import { frameOf, type GridFrame, gridToWorld } from '../../../geometry/grid-frame.ts';
import { type Vec3, vec3 } from '../../../geometry/vector.ts';
import { BRICK_SIDE, MATERIAL, type VoxelData } from '../../../geometry/voxel-grid.ts';
import { attributeNamed, forEachRow, readSlab } from '../../../geometry/voxel-slab.ts';
import type { ComputeContext } from '../../context.ts';
import { MARGIN, MAX_FACTOR } from '../fine-solid.ts';
import { RunList } from '../run-grid.ts';
import { emptyMask, type MaskGrid } from '../voxel-loops.ts';
import { paddedDims, VoxelSizeLimits, withinLimits } from './limits.ts';
import { resample } from './resample.ts';
import { makeSolid, type SkeletonSolid, type SolidOptions } from './solid.ts';

/** The runs of each label in turn, or of all the voxels if they have none. What segments share is part of each. */
async function runsByLabel(job: Job, grid: VoxelData): Promise<RunList[]> {
  const attribute = attributeNamed(grid, MATERIAL);
  const owners = new Map(grid.materials?.map(({ label, overlapOf }) => [label, overlapOf]));
  const lists = new Map<number, RunList>();
  const addRun = (label: number, from: number, end: number, y: number, z: number): void => {
    for (const owner of owners.get(label) ?? [label]) {
      const list = lists.get(owner) ?? new RunList();
      lists.set(owner, list);
      list.add(from, end, y, z);
    }
  };
  for (const slab of grid.slabs.keys()) {
    const { brickAt, columns } = await readSlab(job.store, grid, slab, attribute ? [attribute] : []);
    const labels = attribute && columnValues(columns[0]);
    forEachRow(grid.dims, brickAt, (word, x, y, z, first) => {
      for (let bits = word, place = first; bits !== 0; ) {
        const from = lowestBit(bits);
        const gaps = ~bits & (-1 << from);
        let end = gaps === 0 ? BRICK_SIDE : lowestBit(gaps);
        for (let bit = from + 1; labels && bit < end; bit++)
          if (labels[place + bit - from] !== labels[place]) end = bit;
        addRun(labels?.[place] ?? 1, x + from, x + end, y, BRICK_SIDE * slab + z);
        place += end - from;
        bits = end === BRICK_SIDE ? 0 : bits & (-1 << end);
      }
    });
    await job.advance('Reading the grid', slab / grid.slabs.length);
  }
  return [...lists].sort(([a], [b]) => a - b).map(([, list]) => list);
}

function extentOfBox({ voxelSize }: GridFrame, box: Bounds): Vec3 {
  return vec3((axis) => sizeOf(box)[axis] * voxelSize[axis]);
}

/** Cubes round a box of the grid's voxels, with a margin. */
function frameAround(grid: GridFrame, box: Bounds, size: number): GridFrame {
  const corner = vec3((axis) => box.min[axis] - (MARGIN * size) / grid.voxelSize[axis]);
  const dims = paddedDims(extentOfBox(grid, box), size);
  return { ...frameOf(grid), dims, origin: gridToWorld(grid, corner), voxelSize: vec3(() => size) };
}

/** A solid for each label, valid until the next. One that is too large at the grid's finest spacing is coarsened by a whole factor. */
export async function* gridSolids(
  context: ComputeContext,
  grid: VoxelData,
  options: SolidOptions,
): AsyncGenerator<SkeletonSolid> {
  const { job, clock } = context;
  if (grid.voxelCount === 0) throw new InputError('the grid has no set voxel');
  const lists = await clock.time('load', () => runsByLabel(job, grid));
  const wholeBox = unionOf(lists.map(({ box }) => box));
  const side = Math.max(...extentOfBox(grid, wholeBox));
  const spacing = Math.min(...grid.voxelSize);
  const ratiosAt = (size: number): Vec3 => vec3((axis) => size / grid.voxelSize[axis]);
  let spent: MaskGrid | undefined;

  for (let list = lists.shift(); list; list = lists.shift()) {
    const { box } = list;
    const runs = list.toGrid();
    const limits = new VoxelSizeLimits(extentOfBox(grid, box), job.memoryBudget);
    const solidAt = async (size: number): Promise<SkeletonSolid> => {
      const frame = frameAround(grid, box, size);
      const factor = Math.min(MAX_FACTOR, Math.ceil(size / spacing - 1e-6));
      const source = await clock.time('load', async () =>
        factor > 1
          ? { runs: runs.resized(ratiosAt(size / factor)), factor, joinsCorners: true }
          : resample(job, runs, ratiosAt(size), await emptyMask(frame.dims, spent)),
      );
      const solid = await makeSolid(context, frame, source, options);
      spent = solid.grid;
      return { ...solid, whole: frameAround(grid, wholeBox, size) };
    };
    if (options.resolution) {
      yield await withinLimits(limits, side / options.resolution, side, solidAt);
      continue;
    }
    let solid: SkeletonSolid | undefined;
    while (!solid || limits.passedAt(solid.voxelSize, solid)) {
      const least = limits.fitting(solid?.voxelSize ?? spacing, solid);
      solid = await solidAt(spacing * Math.ceil(least / spacing - 1e-6));
    }
    yield solid;
  }
}
