import { type Bounds, boundsOfPoints, boxCorners, sizeOf } from '../../geometry/bounds.ts';
import { rotationOfQuaternion } from '../../geometry/camera.ts';
import { gridToWorld, voxelVolume, worldToGrid } from '../../geometry/grid-frame.ts';
import { vec3 } from '../../geometry/vector.ts';
import { FULL_BRICK_WORDS, type GridFrame, MAX_GRID_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { countInBrick } from '../../geometry/voxel-slab.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { combineBricks } from '../morphology/combine-bricks.ts';
import { brickBytes, checkMemory } from '../morphology/limits.ts';
import { type Remover, uncutSlab } from '../morphology/remove-voxels.ts';
import { bricksOfSlab, Resampler } from '../morphology/resample.ts';
import type { GridContext } from '../voxelize/grid-space.ts';
import { closedGrid } from '../voxelize/solid-grid.ts';
import type { VoxelSolid } from './solid-of.ts';

const SAMPLES = 2 ** 23;
/** A mesh of up to this many is sampled itself. A larger one is slow to clip, and its grid stands for it. */
const MOST_TRIANGLES = 100_000;
/** A few degrees about an axis that no design favours. */
const TILT = rotationOfQuaternion([1, 0.0437, -0.0611, 0.0523]);
/** A count of voxels that is this near the measure is taken to be exact. */
const AGREEMENT = 0.01;

/**
 * The true volume that a cutter takes from a solid. A flat cut along a grid is counted in whole layers, which for a thin
 * one may be none or twice too many. On a tilted lattice its faces pass the points at every phase, so the count is fair.
 */
export async function measureRemoval(
  context: GridContext,
  { grid: before, closed, thin }: VoxelSolid,
  after: VoxelData,
  cutterBounds: Bounds,
  removerOn: (frame: GridFrame) => Remover | Promise<Remover>,
): Promise<number | undefined> {
  const { job } = context;
  const mesh = closed && closed.indices.length <= 3 * MOST_TRIANGLES ? closed : undefined;
  const bounds = mesh?.bounds ?? before.bounds;
  const frame = bounds && tiltedFrame(bounds, cutterBounds);
  if (!frame) return undefined;
  const source = mesh ? await closedGrid(context, mesh, frame) : before;
  checkMemory(job, before, { byArea: brickBytes(source) });
  const solid = new Resampler(await BitGrid.load(job, source), source, frame);
  const [remove, uncut] = [await removerOn(frame), new BitGrid(frame.dims)];
  let count = 0;
  for (let slab = 0; slab < uncut.slabCount; slab++) {
    const edit = uncutSlab(job, 'Measuring the cut', uncut, slab);
    await remove(edit);
    uncut.tidy(slab);
    for (const [brick, low] of bricksOfSlab(uncut, slab)) {
      if (uncut.bricks[brick] === FULL_BRICK_WORDS) continue;
      count += countInBrick(combineBricks('subtract', solid.brick(low), uncut.bricks[brick]));
      await edit.advance(1);
    }
    uncut.setSlab(slab);
  }
  const counted = (before.voxelCount - after.voxelCount) * voxelVolume(before);
  const excess = thin ? (await thin.excessIn(job, before)) - (await thin.excessIn(job, after)) : 0;
  const measured = count * voxelVolume(frame) * (mesh || counted === 0 ? 1 : 1 - excess / counted);
  return Math.abs(measured - (counted - excess)) <= AGREEMENT * measured ? undefined : measured;
}

/** Round what two boxes share, if they meet. */
function tiltedFrame(one: Bounds, other: Bounds): GridFrame | undefined {
  const min = vec3((axis) => Math.max(one.min[axis], other.min[axis]));
  const max = vec3((axis) => Math.min(one.max[axis], other.max[axis]));
  if (min.some((low, axis) => !(low < max[axis]))) return undefined;
  const unit: GridFrame = { dims: [1, 1, 1], origin: min, voxelSize: [1, 1, 1], axes: TILT };
  const box = boundsOfPoints(boxCorners(min, max).flatMap((corner) => worldToGrid(unit, corner)));
  const sides = sizeOf(box);
  const step = Math.max(
    Math.cbrt((sides[0] * sides[1] * sides[2]) / SAMPLES),
    Math.max(...sides) / (MAX_GRID_SIDE - 1),
  );
  const dims = vec3((axis) => Math.ceil(sides[axis] / step));
  return { dims, origin: gridToWorld(unit, box.min), voxelSize: [step, step, step], axes: TILT };
}
