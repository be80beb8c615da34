import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { grouped } from '../../core/wording.ts';
import { ANATOMICAL_SPACES, UNITS, UP_AXES } from '../../geometry/frame.ts';
import type { DataOfKind, Layer, LayerKind } from '../../geometry/layer.ts';
import { PLAIN_WORDING } from '../schema-wording.ts';
import { migratedLayers } from './migrate.ts';
import { type Link, PROJECT_FORMAT, PROJECT_VERSION, type Project } from './project.ts';
import { cameras } from './schema/cameras.ts';
import { cloud } from './schema/cloud.ts';
import { curves } from './schema/curves.ts';
import { mesh } from './schema/mesh.ts';
import { plot } from './schema/plot.ts';
import { raster } from './schema/raster.ts';
import { count, vector } from './schema/shared.ts';
import { voxels } from './schema/voxels.ts';

const MAX_LAYERS = 10_000;

const scalar = z.union([z.number(), z.boolean(), z.string()]);
const parameters = z.record(z.string(), z.union([scalar, z.array(z.number())]));
const provenance = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('file'),
    path: z.string(),
    tiles: z.array(z.string()).optional(),
    fingerprint: z.string().optional(),
    tolerance: z.number().optional(),
    series: z.string().optional(),
  }),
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
      profile: z
        .record(
          z.string(),
          z.object({ cpuMs: z.number(), deviceMs: z.number(), uploadMs: z.number(), readbackMs: z.number() }),
        )
        .optional(),
      kernelsMs: z.record(z.string(), z.number()).optional(),
      // JSON has no NaN, and a report is no reason to lose a layer.
      facts: z.record(z.string(), z.union([scalar, z.null(), z.array(z.number()), z.array(z.string())])).catch({}),
      plots: z.array(plot).optional().catch(undefined),
    }),
  }),
]);

const layerRecord = z.object({
  id: z.string(),
  name: z.string(),
  units: z.enum(UNITS),
  up: z.enum(UP_AXES),
  isUpGuessed: z.boolean().optional(),
  crs: z
    .object({ name: z.string(), epsg: count.optional(), verticalEpsg: count.optional(), wkt: z.string().optional() })
    .optional(),
  space: z.enum(ANATOMICAL_SPACES).optional(),
  made: provenance,
});

const SCHEMAS = { mesh, cloud, voxels, cameras, curves, raster } satisfies {
  [Kind in LayerKind]: z.ZodType<DataOfKind<Kind>>;
};
const [firstSchema, ...otherSchemas] = Object.values(SCHEMAS);

const savedLayer = layerRecord.extend({
  visible: z.boolean(),
  colorBy: z.string().optional(),
  look: parameters.optional().catch(undefined),
  photoFolder: z.string().optional().catch(undefined),
  data: z.discriminatedUnion('kind', [firstSchema, ...otherSchemas]),
});

const layer: z.ZodType<Layer> = savedLayer.transform(({ look, ...rest }) => (look ? { ...rest, style: look } : rest));

const project = z.object({
  layers: z.array(z.unknown()),
  deleted: z
    .array(layerRecord.extend({ signature: z.string() }))
    .max(MAX_LAYERS)
    .optional()
    .catch(undefined),
  links: z.array(z.object({ layerId: z.string(), paths: z.array(z.string()).min(1), order: z.string() })).default([]),
  settings: parameters.optional().catch(undefined),
  viewpoint: z
    .object({ eye: vector, target: vector, up: z.enum(UP_AXES) })
    .optional()
    .catch(undefined),
});

export interface Manifest extends Project {
  links: Link[];
  /** Why each layer that is not valid is absent. */
  losses: string[];
}

const envelope = z.object({ format: z.literal(PROJECT_FORMAT), version: z.int().min(1) });

export function parseManifest(json: unknown): Manifest {
  const version = envelope.safeParse(json).data?.version;
  if (version === undefined) throw new InputError('not a Meshwright project: its manifest is of some other format');
  if (version > PROJECT_VERSION) {
    throw new InputError(
      `a newer Meshwright saved this project (format ${version}); this one reads up to format ${PROJECT_VERSION}`,
    );
  }
  const parsed = project.safeParse(json, PLAIN_WORDING);
  if (!parsed.success) throw new InputError(`the project is damaged ${faultOf(parsed.error)}`);
  if (parsed.data.layers.length > MAX_LAYERS)
    throw new InputError(`the project has more than ${grouped(MAX_LAYERS)} layers, which is the limit`);
  const layers: Layer[] = [];
  const losses: string[] = [];
  for (const [index, item] of migratedLayers(parsed.data.layers, version).entries()) {
    const { data, error } = layer.safeParse(item, PLAIN_WORDING);
    const name = z.object({ name: z.string() }).safeParse(item).data?.name ?? `layer ${index + 1}`;
    if (data && !layers.some(({ id }) => id === data.id)) layers.push(data);
    else losses.push(`${name}: ${error ? `invalid ${faultOf(error)}` : 'it has the id of another layer'}`);
  }
  return { ...parsed.data, layers, losses };
}

function faultOf({ issues: [{ path, message }] }: z.ZodError): string {
  return `at ${path.join('.')}: ${message}`;
}
