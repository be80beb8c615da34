import * as z from 'zod';
import { brickCounts, bricksPerSlab, MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { allHold, attribute, blob, bounds, count, SIZE_MISMATCH, triple, vec3 } from './shared.ts';

export const voxels = z
  .object({
    kind: z.literal('voxels'),
    dims: triple(z.int().min(1).max(MAX_GRID_SIDE)),
    origin: vec3,
    voxelSize: triple(z.number().positive()),
    axes: triple(vec3).optional(),
    voxelCount: count,
    bounds: bounds.nullable(),
    slabs: z.array(blob),
    slabVoxels: z.array(count).optional(),
    attributes: z.array(attribute).optional(),
    materials: z
      .array(z.object({ label: count, name: z.string(), color: vec3.optional(), overlapOf: z.array(count).optional() }))
      .optional(),
  })
  .refine(
    ({ dims, slabs, slabVoxels, voxelCount, attributes = [] }) =>
      slabs.length === brickCounts(dims)[2] &&
      slabs.every(({ bytes }) => bytes >= 4 * bricksPerSlab(dims)) &&
      (!slabVoxels ||
        (slabVoxels.length === slabs.length && slabVoxels.reduce((sum, some) => sum + some) === voxelCount)) &&
      allHold(attributes, voxelCount),
    SIZE_MISMATCH,
  );
