import * as z from 'zod';
import { allHold, attribute, blob, bounds, count, SIZE_MISMATCH, vec3 } from './shared.ts';

export const curves = z
  .object({
    kind: z.literal('curves'),
    origin: vec3,
    bounds,
    nodeCount: count,
    positions: blob,
    edges: blob,
    attributes: z.array(attribute),
  })
  .refine(
    ({ nodeCount, positions, edges, attributes }) =>
      positions.bytes === 12 * nodeCount && edges.bytes % 8 === 0 && allHold(attributes, nodeCount),
    SIZE_MISMATCH,
  );
