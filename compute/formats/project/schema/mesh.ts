import * as z from 'zod';
import { ALPHA_MODES, MAX_MATERIALS, TEXTURE_SLOTS, WRAP_MODES } from '../../../geometry/material.ts';
import { MAX_MESH_ELEMENTS } from '../../../geometry/mesh.ts';
import { MAX_NAMED_PARTS } from '../../../geometry/named-parts.ts';
import { allHold, attribute, blob, bounds, count, SIZE_MISMATCH, vector } from './shared.ts';

const texture = z.object({
  name: z.string(),
  mediaType: z.string(),
  image: blob,
  wrap: z.tuple([z.enum(WRAP_MODES), z.enum(WRAP_MODES)]).optional(),
  isNearest: z.boolean().optional(),
});

const material = z.object({
  name: z.string(),
  color: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  textures: z.partialRecord(z.enum(TEXTURE_SLOTS), texture),
  metallic: z.number().optional(),
  roughness: z.number().optional(),
  emissive: vector.optional(),
  normalScale: z.number().optional(),
  occlusionStrength: z.number().optional(),
  alphaMode: z.enum(ALPHA_MODES).optional(),
  alphaCutoff: z.number().optional(),
  isDoubleSided: z.boolean().optional(),
  isUnlit: z.boolean().optional(),
});

export const mesh = z
  .object({
    kind: z.literal('mesh'),
    origin: vector,
    bounds,
    vertexCount: count.max(MAX_MESH_ELEMENTS),
    triangleCount: count.max(MAX_MESH_ELEMENTS),
    positions: blob,
    coordinates: blob.optional(),
    indices: blob,
    attributes: z.array(attribute),
    materials: z.array(material).max(MAX_MATERIALS).optional(),
    triangleMaterials: blob.optional(),
    parts: z
      .array(z.object({ name: z.string(), triangleCount: count }))
      .max(MAX_NAMED_PARTS)
      .optional(),
  })
  .refine(
    ({ positions, coordinates, indices, attributes, triangleMaterials, vertexCount, triangleCount }) =>
      positions.bytes === 12 * vertexCount &&
      (!coordinates || coordinates.bytes === 24 * vertexCount) &&
      indices.bytes === 12 * triangleCount &&
      allHold(attributes, vertexCount) &&
      (!triangleMaterials || triangleMaterials.bytes === 2 * triangleCount),
    SIZE_MISMATCH,
  );
