import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { UNITS, UP_AXES } from '../../geometry/layer.ts';
import { PROJECT_FORMAT, PROJECT_VERSION, type Project } from './project.ts';
import { cameras } from './schema/cameras.ts';
import { cloud } from './schema/cloud.ts';
import { curves } from './schema/curves.ts';
import { mesh } from './schema/mesh.ts';
import { vec3 } from './schema/shared.ts';
import { voxels } from './schema/voxels.ts';

const scalar = z.union([z.number(), z.boolean(), z.string()]);
const parameters = z.record(z.string(), z.union([scalar, z.array(z.number())]));
const provenance = z.discriminatedUnion('type', [
  z.object({ type: z.literal('file'), path: z.string(), tiles: z.array(z.string()).optional() }),
  z.object({ type: z.literal('sample'), sample: z.string() }),
  z.object({
    type: z.literal('tool'),
    tool: z.string(),
    inputs: z.record(z.string(), z.string()),
    parameters,
    extra: z.string().optional(),
    problem: z.string().optional(),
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
        look: parameters.optional(),
        units: z.enum(UNITS),
        up: z.enum(UP_AXES),
        made: provenance,
        data: z.discriminatedUnion('kind', [mesh, cloud, voxels, cameras, curves]),
      }),
    )
    .refine((layers) => new Set(layers.map(({ id }) => id)).size === layers.length, 'two layers share an id'),
  settings: parameters.optional(),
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
