import * as z from 'zod';
import { brickCounts, bricksPerSlab, MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import { allHold, attribute, blob, bounds, count, SIZE_MISMATCH, triple, vector } from './shared.ts';

export const materials = z.array(
  z.object({
    label: count,
    name: z.string(),
    color: vector.optional(),
    overlapOf: z.array(count).optional(),
    segment: z
      .object({ layer: count, value: count, id: z.string().optional(), tags: z.string().optional() })
      .optional(),
  }),
);

const layout = z.object({
  fileAxes: triple(z.int().min(0).max(2)).refine((axes) => new Set(axes).size === 3, 'an axis is repeated'),
  isReversed: triple(z.boolean()),
  isInMicrons: z.boolean().optional(),
  nrrdSpace: z.enum(['RAS', 'LAS']).optional(),
  niftiSpace: count.optional(),
  timeStep: z.object({ size: z.number(), unitCode: count }).optional(),
});

export const voxels = z
  .object({
    kind: z.literal('voxels'),
    dims: triple(z.int().min(1).max(MAX_GRID_SIDE)),
    origin: vector,
    voxelSize: triple(z.number().positive()),
    axes: triple(vector).optional(),
    layout: layout.optional(),
    voxelCount: count,
    bounds: bounds.nullable(),
    slabs: z.array(blob),
    slabVoxels: z.array(count).optional(),
    attributes: z.array(attribute).optional(),
    materials: materials.optional(),
    maskValue: z.number().optional(),
    isEmptyNaN: z.boolean().optional(),
    isEmptyZero: z.boolean().optional(),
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
