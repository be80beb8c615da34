import type { Job } from '../../core/job.ts';
import { emptyBounds, unionOf } from '../../geometry/bounds.ts';
import type { GridFrame } from '../../geometry/grid-frame.ts';
import { vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE } from '../../geometry/voxel-grid.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { combineGrids } from '../morphology/combine-bricks.ts';
import { DistancePlanes, distanceUnitOf, PLANE_BYTES, setByDistance } from '../morphology/distance-planes.ts';
import { checkMemory, checkSide } from '../morphology/limits.ts';
import { onLatticePart } from '../morphology/morphology.ts';
import { bricksOfSlab, reframed } from '../morphology/resample.ts';

/** Dilates by a ball if `to` is `set`, and otherwise erodes. */
async function byBall(
  job: Job,
  bits: BitGrid,
  frame: GridFrame,
  radius: number,
  to: 'set' | 'unset',
): Promise<BitGrid> {
  const reach = (radius / distanceUnitOf(frame)) * (1 + 1e-6);
  const planes = new DistancePlanes(bits, frame, { to, limit: reach });
  const result = new BitGrid(frame.dims);
  for (let z = 0; z < frame.dims[2]; z++) {
    await job.advance(to === 'set' ? 'Dilating' : 'Eroding', z / frame.dims[2]);
    planes.next();
    setByDistance(result, z, planes.squared, reach, to === 'set' ? 'within' : 'beyond');
  }
  return result;
}

/**
 * Opening removes what a ball cannot reach from inside, and closing fills what it cannot reach from outside. Both use the
 * exact distance transform, so the time is linear in the box round the set voxels, whatever the radius.
 */
export async function openOrClose(
  job: Job,
  bits: BitGrid,
  frame: GridFrame,
  radius: number,
  operation: 'open' | 'close',
): Promise<BitGrid> {
  let box = emptyBounds();
  for (let slab = 0; slab < bits.slabCount; slab++)
    for (const [brick, min] of bricksOfSlab(bits, slab))
      if (bits.bricks[brick])
        box = unionOf([box, { min, max: vec3((axis) => Math.min(frame.dims[axis], min[axis] + BRICK_SIDE)) }]);
  if (box.min[0] > box.max[0]) return bits;
  const margin = vec3((axis) => (operation === 'close' ? Math.ceil(radius / frame.voxelSize[axis]) + 1 : 0));
  const part = reframed(
    frame,
    vec3((axis) => box.min[axis] - margin[axis]),
    vec3((axis) => box.max[axis] + margin[axis]),
  );
  checkSide(frame, part);
  checkMemory(job, frame, { byArea: PLANE_BYTES * part.dims[0] * part.dims[1] });
  let result = onLatticePart(bits, frame, part);
  for (const to of operation === 'open' ? (['unset', 'set'] as const) : (['set', 'unset'] as const))
    result = await byBall(job, result, part, radius, to);
  return combineGrids(operation === 'open' ? 'intersect' : 'union', bits, onLatticePart(result, part, frame));
}
