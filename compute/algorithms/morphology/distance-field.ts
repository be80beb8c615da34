import type { Job } from '../../core/job.ts';
import { listed } from '../../core/wording.ts';
import { DISTANCE } from '../../geometry/attribute.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { packLayers, withDenseAttribute } from '../../geometry/voxel-dense.ts';
import { BRICK_SIDE, type GridFrame, type VoxelData } from '../../geometry/voxel-grid.ts';
import { attributeNamed } from '../../geometry/voxel-slab.ts';
import type { Computed } from '../context.ts';
import { BitGrid } from './bit-grid.ts';
import { DistancePlanes, distanceUnitOf, PLANE_BYTES } from './distance-planes.ts';
import { brickBytes, checkMemory } from './limits.ts';
import { frameWithMargin, grow, onLatticePart } from './morphology.ts';

/**
 * The exact Euclidean distance transform on both sides of the surface, a plane at a
 * time: linear in the voxels, with memory for one slab. `isFull` gives a value to every voxel of the grid and its margin.
 */
export async function distanceField(
  job: Job,
  grid: VoxelData,
  margin: number,
  isFull: boolean,
): Promise<Omit<Computed<VoxelData>, 'extras'>> {
  const frame = frameWithMargin(grid, margin);
  const perColumn = 2 * PLANE_BYTES + 8 * Math.min(BRICK_SIDE, frame.dims[2]);
  checkMemory(job, grid, { byArea: 2 * brickBytes(grid) + frame.dims[0] * frame.dims[1] * perColumn });
  let field = grid;
  if (isFull) field = await everyVoxel(job, frame, grid);
  else if (margin > 0) field = await grow(job, grid, margin);
  await job.store.needRoom(4 * field.voxelCount);

  const solid = onLatticePart(await BitGrid.load(job, grid), grid, field);
  const inside = new DistancePlanes(solid, field, { to: 'unset' });
  const outside = field !== grid ? new DistancePlanes(solid, field, { to: 'set' }) : undefined;
  const unit = distanceUnitOf(grid);
  const area = inside.squared.length;
  const values = new Float32Array(area * Math.min(BRICK_SIDE, field.dims[2]));
  const format = { name: DISTANCE, type: 'float32', components: 1 } as const;
  const data = await withDenseAttribute(job.store, field, format, async (firstZ, endZ) => {
    for (let z = firstZ; z < endZ; z++) {
      await job.advance('Measuring distances', z / field.dims[2]);
      inside.next();
      outside?.next();
      signDistances(inside.squared, outside?.squared, unit, values.subarray((z - firstZ) * area));
    }
    return values;
  });
  const [least, greatest] = attributeNamed(data, DISTANCE)?.range ?? [0, 0];
  return { data, report: { leastDistance: least, greatestDistance: greatest } };
}

async function everyVoxel(job: Job, frame: GridFrame, { attributes = [] }: VoxelData): Promise<VoxelData> {
  const names = attributes.map(({ name }) => name).filter((name) => name !== DISTANCE);
  if (names.length > 0) job.warn(`a field that fills the grid does not keep the voxels' ${listed(names, 'and')}`);
  const [width, height, depth] = frame.dims;
  const writer = new GridWriter(job.store, frame);
  for (let z = 0; z < depth; z += BRICK_SIDE) {
    await job.advance('Filling the grid', z / depth);
    await packLayers(writer, new Uint8Array(width * height * Math.min(BRICK_SIDE, depth - z)).fill(1));
  }
  return writer.finish();
}

/** The surface lies half a voxel short of the nearest centre on its other side. */
function signDistances(
  inside: Float32Array,
  outside: Float32Array | undefined,
  unit: number,
  into: Float32Array,
): void {
  for (let cell = 0; cell < inside.length; cell++) {
    if (inside[cell] > 0) into[cell] = unit * (0.5 - Math.sqrt(inside[cell]));
    else if (outside) into[cell] = unit * (Math.sqrt(outside[cell]) - 0.5);
  }
}
