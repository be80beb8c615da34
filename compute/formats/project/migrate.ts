// Turns the layers of an earlier format into today's, before they are checked.
import * as z from 'zod';
import { unitsOfSystem } from '../../geometry/frame.ts';

const made = z.looseObject({
  type: z.string(),
  path: z.string().optional(),
  inputs: z.record(z.string(), z.string()).optional(),
});
const worded = z.object({ name: z.string(), wkt: z.string() });
const layerOfFormat1 = z.looseObject({
  id: z.string(),
  up: z.string(),
  made,
  data: z.looseObject({ crs: z.unknown().optional(), las: z.looseObject({}).optional() }),
});
type LayerOfFormat1 = z.infer<typeof layerOfFormat1>;

const scanOfFormat1 = z.object({
  kind: z.literal('voxels'),
  attributes: z.tuple([z.object({ name: z.literal('intensity'), type: z.string(), range: z.array(z.number()) })]),
});

export function migratedLayers(layers: unknown[], version: number): unknown[] {
  if (version > 1) return layers;
  const parsed = layers.map((layer) => layerOfFormat1.safeParse(layer).data);
  const statingUp = new Set<string>();
  // A layer that is damaged is left for the schema to name.
  return parsed.map((layer, index) => (layer ? withFrame(withScanBackground(layer), statingUp) : layers[index]));
}

/** Format 1 left a scan's NaN out of its grid, and its zeros too if no value was below them. */
function withScanBackground(layer: LayerOfFormat1): LayerOfFormat1 {
  const grey = scanOfFormat1.safeParse(layer.data).data?.attributes[0];
  if (!grey || layer.made.type !== 'file') return layer;
  const background = grey.type.startsWith('float') && grey.range[0] <= 0 ? 'isEmptyNaN' : 'isEmptyZero';
  return { ...layer, data: { ...layer.data, [background]: true } };
}

/** Format 1 kept a coordinate system in a cloud's data, and did not tell glTF's y up from a mesh file's usual one. */
function withFrame({ data: { crs, ...data }, ...layer }: LayerOfFormat1, statingUp: Set<string>): unknown {
  const { path = '', inputs = {} } = layer.made;
  if (layer.up !== 'y' || /\.gl(b|tf)$/i.test(path) || statingUp.has(Object.values(inputs)[0])) statingUp.add(layer.id);
  return {
    ...layer,
    ...(!statingUp.has(layer.id) && { isUpGuessed: true }),
    ...(crs !== undefined && { crs }),
    ...(layer.units === 'ft' && unitsOfSystem(worded.safeParse(crs).data) === 'us-ft' && { units: 'us-ft' }),
    data: crs !== undefined && data.las ? { ...data, las: { ...data.las, hasSystem: true } } : data,
  };
}
