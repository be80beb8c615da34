import * as z from 'zod';
import { CRITICAL_TYPES } from '../../../geometry/curves.ts';
import { allHold, attribute, blob, bounds, count, SIZE_MISMATCH, triple, vector } from './shared.ts';

const extent = {
  bounds,
  nodeCount: count,
  measures: z.object({
    components: count,
    loops: count,
    ends: count,
    branches: count,
    edges: count,
    length: z.number(),
  }),
};

const criticalPoints = z
  .object({ positions: blob, counts: z.array(count).length(CRITICAL_TYPES.length) })
  .refine(({ positions, counts }) => positions.bytes === 12 * counts.reduce((a, b) => a + b, 0), SIZE_MISMATCH);

const field = z
  .object({ dims: triple(count), origin: vector, voxelSize: vector, axes: triple(vector).optional(), values: blob })
  .refine(({ dims, values }) => values.bytes === 4 * dims[0] * dims[1] * dims[2], SIZE_MISMATCH);

export const curves = z
  .object({
    kind: z.literal('curves'),
    origin: vector,
    ...extent,
    positions: blob,
    edges: blob,
    attributes: z.array(attribute),
    detail: z
      .object({ percent: z.number(), steps: z.array(z.object({ percent: z.number(), ...extent })).min(1) })
      .optional(),
    criticalPoints: criticalPoints.optional(),
    field: field.optional(),
  })
  .refine(
    (data) =>
      allHold(data.attributes, data.positions.bytes / 12) &&
      [data, ...(data.detail?.steps ?? [])].every(
        ({ nodeCount, measures }) => 12 * nodeCount <= data.positions.bytes && 8 * measures.edges <= data.edges.bytes,
      ),
    SIZE_MISMATCH,
  );
