import { describeError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import { listed, quoted } from '../../core/wording.ts';
import type { Pixels } from '../../formats/images/codecs.ts';
import { type Attribute, COLOR, type Column, fullBrightness, NORMAL } from '../../geometry/attribute.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import type { Material } from '../../geometry/material.ts';
import type { Mesh, MeshData } from '../../geometry/mesh.ts';
import type { Spots } from '../../geometry/spots.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import { type DecodedTexture, lookUp } from './texture-lookup.ts';

interface VertexValues {
  values: Float32Array;
  components: number;
}

/** All that gives a point on the mesh its normal and its colour. */
export interface SurfaceAppearance {
  mesh: Mesh;
  normals?: VertexValues;
  uvs?: VertexValues;
  colors?: VertexValues & { full: number };
  materials: Material[];
  /** The colour texture of each material. */
  textures: (DecodedTexture | undefined)[];
  triangleMaterials?: Uint16Array;
}

export async function loadSurfaceAppearance(job: Job, data: MeshData, mesh: Mesh): Promise<SurfaceAppearance> {
  const { color, normal, uv, others } = surfaceAttributesOf(data);
  if (others.length > 0)
    job.warn(
      `the points do not get the mesh's ${listed(
        others.map(({ name }) => name),
        'and',
      )}`,
    );
  const load = async (attribute: Attribute): Promise<VertexValues> => ({
    values: await readFloats(job.store, attribute, 0, data.vertexCount),
    components: attribute.components,
  });
  const { materials = [] } = data;
  return {
    mesh,
    normals: normal && (await load(normal)),
    uvs: uv && (await load(uv)),
    colors: color && { ...(await load(color)), full: fullBrightness(color) },
    materials,
    textures: uv ? await decodeTextures(job, materials) : [],
    triangleMaterials: data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array)),
  };
}

/** Just what gives the colours; undefined if the mesh has none. */
export async function loadColorAppearance(
  job: Job,
  data: MeshData,
  mesh: Mesh,
): Promise<SurfaceAppearance | undefined> {
  const { color, uv } = surfaceAttributesOf(data);
  if (!color && !data.materials?.length) return undefined;
  return loadSurfaceAppearance(job, { ...data, attributes: [color ?? [], uv ?? []].flat() }, mesh);
}

async function decodeTextures(job: Job, materials: Material[]): Promise<SurfaceAppearance['textures']> {
  const images = new Map<string, Pixels | undefined>();
  const decoded: SurfaceAppearance['textures'] = [];
  for (const {
    textures: { color },
  } of materials) {
    if (color && !images.has(color.image.blob)) {
      await job.advance('Decoding textures', decoded.length / materials.length);
      const { decodeImage } = await import('../../formats/images/codecs.ts');
      const bytes = await getBlob(job.store, color.image, Uint8Array);
      try {
        images.set(color.image.blob, await decodeImage(bytes));
      } catch (error) {
        images.set(color.image.blob, undefined);
        job.warn(`the texture ${quoted(color.name)} is not used: ${describeError(error)}`);
      }
    }
    const pixels = color && images.get(color.image.blob);
    decoded.push(pixels && { ...pixels, wrap: color.wrap ?? ['repeat', 'repeat'], isNearest: color.isNearest });
  }
  return decoded;
}

/** The normals of the picked spots, and their colours if the mesh has any. */
export function columnsAt(appearance: SurfaceAppearance, spots: Spots, picked: Uint32Array): Column[] {
  const normals: Column = {
    name: NORMAL,
    type: 'float32',
    components: 3,
    bytes: bytesOf(normalsAt(appearance, spots, picked)),
  };
  if (!appearance.colors && appearance.materials.length === 0) return [normals];
  return [normals, { name: COLOR, type: 'uint8', components: 3, bytes: bytesOf(colorsAt(appearance, spots, picked)) }];
}

function normalsAt({ mesh, normals }: SurfaceAppearance, spots: Spots, picked: Uint32Array): Float32Array {
  const found = new Float32Array(3 * picked.length);
  const normal = new Float64Array(3);
  for (let point = 0; point < picked.length; point++) {
    if (normals) blend(normals, mesh, spots, picked[point], normal);
    let size = normals ? Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) : 0;
    if (!(size > 0 && size < Infinity))
      size = areaVector({ positions: mesh.positions, indices: mesh.indices }, spots.triangles[picked[point]], normal);
    for (let axis = 0; axis < 3; axis++) found[3 * point + axis] = normal[axis] / size;
  }
  return found;
}

/** A texture comes before vertex colours, which scanners often write as a coarser copy of it. */
export function colorsAt(
  appearance: SurfaceAppearance,
  spots: Pick<Spots, 'triangles' | 'weights'>,
  picked: Uint32Array,
): Uint8ClampedArray {
  const { mesh, uvs, colors, materials, textures, triangleMaterials } = appearance;
  const found = new Uint8ClampedArray(3 * picked.length);
  const value = new Float64Array(4);
  for (let point = 0; point < picked.length; point++) {
    const spot = picked[point];
    const material = triangleMaterials ? triangleMaterials[spots.triangles[spot]] : 0;
    const texture = textures[material];
    if (texture && uvs) {
      blend(uvs, mesh, spots, spot, value);
      lookUp(texture, value[0], value[1], value);
    } else if (colors) blend(colors, mesh, spots, spot, value);
    else value.fill(255);
    for (let c = 0; c < 3; c++) {
      found[3 * point + c] = value[c] * (colors && !texture ? 255 / colors.full : materials[material].color[c]);
    }
  }
  return found;
}

function blend(
  { values, components }: VertexValues,
  { indices }: Mesh,
  { triangles, weights }: Pick<Spots, 'triangles' | 'weights'>,
  spot: number,
  into: Float64Array,
): void {
  for (let c = 0; c < components; c++) {
    let sum = 0;
    for (let corner = 0; corner < 3; corner++) {
      sum += weights[3 * spot + corner] * values[components * indices[3 * triangles[spot] + corner] + c];
    }
    into[c] = sum;
  }
}
