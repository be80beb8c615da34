import * as z from 'zod';
import { brickCounts, bricksPerSlab, MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { blob, bounds, count, SIZE_MISMATCH, triple, vec3 } from './shared.ts';

export const voxels = z
  .object({
    kind: z.literal('voxels'),
    dims: triple(z.int().min(1).max(MAX_GRID_SIDE)),
    origin: vec3,
    voxelSize: triple(z.number().positive()),
    voxelCount: count,
    bounds: bounds.nullable(),
    slabs: z.array(blob),
  })
  .refine(
    ({ dims, slabs }) =>
      slabs.length === brickCounts(dims)[2] && slabs.every(({ bytes }) => bytes >= 4 * bricksPerSlab(dims)),
    SIZE_MISMATCH,
  );
