import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { type Attribute, elementBytes } from '../../geometry/attribute.ts';
import { MAX_CAMERAS } from '../../geometry/camera.ts';
import { blockCountOf, CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import { UNITS, UP_AXES } from '../../geometry/layer.ts';
import { MAX_IMAGE_SIDE } from '../../geometry/lens.ts';
import { ALPHA_MODES, MAX_MATERIALS, TEXTURE_SLOTS, WRAP_MODES } from '../../geometry/material.ts';
import { MAX_MESH_ELEMENTS } from '../../geometry/mesh.ts';
import { brickCounts, bricksPerSlab, MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import { PROJECT_FORMAT, PROJECT_VERSION, type Project } from './project.ts';

const count = z.int().min(0);
const pair = z.tuple([z.number(), z.number()]);
const triple = <T extends z.ZodType>(item: T): z.ZodTuple<[T, T, T], null> => z.tuple([item, item, item]);
const vec3 = triple(z.number());
const bounds = z.object({ min: vec3, max: vec3 });
const blob = z.object({ blob: z.string(), bytes: count });
const SIZE_MISMATCH = 'its arrays do not match its counts';

const attribute = z.object({
  name: z.string(),
  type: z.enum(Object.keys(SCALAR_BYTES) as ScalarType[]),
  components: z.int().min(1),
  scaling: z.object({ scale: z.array(z.number()), offset: z.array(z.number()) }).optional(),
  values: blob,
  range: pair,
});

function allHold(attributes: Attribute[], elements: number): boolean {
  return attributes.every((item) => item.values.bytes === elements * elementBytes(item));
}

const texture = z.object({
  name: z.string(),
  mediaType: z.string(),
  image: blob,
  wrap: z.tuple([z.enum(WRAP_MODES), z.enum(WRAP_MODES)]).optional(),
});

const material = z.object({
  name: z.string(),
  color: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  textures: z.partialRecord(z.enum(TEXTURE_SLOTS), texture),
  metallic: z.number().optional(),
  roughness: z.number().optional(),
  emissive: vec3.optional(),
  normalScale: z.number().optional(),
  occlusionStrength: z.number().optional(),
  alphaMode: z.enum(ALPHA_MODES).optional(),
  alphaCutoff: z.number().optional(),
  isDoubleSided: z.boolean().optional(),
  isUnlit: z.boolean().optional(),
});

const mesh = z
  .object({
    kind: z.literal('mesh'),
    origin: vec3,
    bounds,
    vertexCount: count.max(MAX_MESH_ELEMENTS),
    triangleCount: count.max(MAX_MESH_ELEMENTS),
    positions: blob,
    indices: blob,
    attributes: z.array(attribute),
    materials: z.array(material).max(MAX_MATERIALS).optional(),
    triangleMaterials: blob.optional(),
  })
  .refine(
    ({ positions, indices, attributes, triangleMaterials, vertexCount, triangleCount }) =>
      positions.bytes === 12 * vertexCount &&
      indices.bytes === 12 * triangleCount &&
      allHold(attributes, vertexCount) &&
      (!triangleMaterials || triangleMaterials.bytes === 2 * triangleCount),
    SIZE_MISMATCH,
  );

const cloud = z
  .object({
    kind: z.literal('cloud'),
    pointCount: count,
    bounds: bounds.nullable(),
    chunks: z.array(bounds.extend({ first: count, count: count.max(CHUNK_POINTS), origin: vec3 })),
    positions: blob,
    coordinates: attribute,
    sourceIndices: blob,
    blockBounds: blob,
    attributes: z.array(attribute),
    las: z.object({ head: blob, tail: blob }).optional(),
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

const voxels = z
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

const imageSide = z.int().min(1).max(MAX_IMAGE_SIDE);
const cameras = z
  .object({
    kind: z.literal('cameras'),
    lenses: z.array(
      z.object({
        width: imageSide,
        height: imageSide,
        fx: z.number().positive(),
        fy: z.number().positive(),
        cx: z.number(),
        cy: z.number(),
        radial: vec3,
        rational: vec3,
        tangential: pair,
      }),
    ),
    cameras: z
      .array(z.object({ name: z.string(), lens: count, centre: vec3, rotation: triple(vec3) }))
      .min(1)
      .max(MAX_CAMERAS),
  })
  .refine((set) => set.cameras.every(({ lens }) => lens < set.lenses.length), 'a camera has no lens');

const scalar = z.union([z.number(), z.boolean(), z.string()]);
const provenance = z.discriminatedUnion('type', [
  z.object({ type: z.literal('file'), path: z.string() }),
  z.object({ type: z.literal('sample'), sample: z.string() }),
  z.object({
    type: z.literal('tool'),
    tool: z.string(),
    inputs: z.record(z.string(), z.string()),
    parameters: z.record(z.string(), scalar),
    report: z.object({
      backend: z.enum(['gpu', 'cpu']),
      adapter: z.string().nullable(),
      computeMs: z.number(),
      stagesMs: z.record(z.string(), z.number()),
      facts: z.record(z.string(), z.union([scalar, z.null(), z.array(z.number()), z.array(z.string())])),
    }),
  }),
]);

const project: z.ZodType<Project> = z.object({
  layers: z
    .array(
      z.object({
        id: z.string(),
        name: z.string(),
        visible: z.boolean(),
        colorBy: z.string().optional(),
        units: z.enum(UNITS),
        up: z.enum(UP_AXES),
        made: provenance,
        data: z.discriminatedUnion('kind', [mesh, cloud, voxels, cameras]),
      }),
    )
    .refine((layers) => new Set(layers.map(({ id }) => id)).size === layers.length, 'two layers share an id'),
  viewpoint: z.object({ eye: vec3, target: vec3, up: z.enum(UP_AXES) }).optional(),
});

const envelope = z.object({ format: z.literal(PROJECT_FORMAT), version: z.int().min(1) });

export function parseManifest(json: unknown): Project {
  const version = envelope.safeParse(json).data?.version;
  if (version === undefined) throw new InputError('not a Meshwright project: its manifest is of some other format');
  if (version > PROJECT_VERSION) {
    throw new InputError(
      `a newer Meshwright saved this project (format ${version}); this one reads up to format ${PROJECT_VERSION}`,
    );
  }
  const parsed = project.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(`the project is damaged at ${path.join('.')}: ${message}`);
}
