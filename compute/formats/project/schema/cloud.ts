import * as z from 'zod';
import { blockCountOf, CHUNK_POINTS } from '../../../geometry/cloud/cloud.ts';
import { allHold, attribute, blob, bounds, count, SIZE_MISMATCH, triple, vector } from './shared.ts';

const scan = z.object({
  first: count,
  name: z.string().optional(),
  pose: z.object({ rotation: triple(vector), position: vector }).optional(),
});

const surfelRun = z.object({ content: blob, chunks: z.array(count), counts: z.array(count.max(CHUNK_POINTS)) });

export const cloud = z
  .object({
    kind: z.literal('cloud'),
    pointCount: count,
    bounds: bounds.nullable(),
    chunks: z.array(bounds.extend({ first: count, count: count.max(CHUNK_POINTS), origin: vector })),
    positions: blob,
    coordinates: attribute.extend({
      sourceGrid: z.object({ scale: z.array(z.number().positive()).length(3), offset: vector }).optional(),
    }),
    sourceIndices: blob,
    blockBounds: blob,
    attributes: z.array(attribute),
    las: z.object({ head: blob, tail: blob, hasSystem: z.boolean().optional() }).optional(),
    scans: z.array(scan).min(1).optional(),
    surfels: z.object({ fittedTo: blob, runs: z.array(surfelRun) }).optional(),
  })
  .refine(
    ({ pointCount, chunks, positions, sourceIndices, blockBounds, coordinates, attributes }) =>
      chunks.reduce((end, chunk) => (chunk.first === end ? end + chunk.count : Number.NaN), 0) === pointCount &&
      positions.bytes === 12 * pointCount &&
      sourceIndices.bytes === 4 * pointCount &&
      blockBounds.bytes === 24 * chunks.reduce((sum, chunk) => sum + blockCountOf(chunk), 0) &&
      allHold([coordinates, ...attributes], pointCount),
    SIZE_MISMATCH,
  );
