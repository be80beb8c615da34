import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { BlobWriter, blobsIn, getBlob, putBlob } from '../../core/store.ts';
import { listed } from '../../core/wording.ts';
import { scaleColors } from '../../display/colors.ts';
import { tiffHeader } from '../../formats/photos/write-tiff.ts';
import { type Attribute, COLOR, NORMAL, RangeTracker, withAttribute } from '../../geometry/attribute.ts';
import { type Material, plainMaterial, type Texture } from '../../geometry/material.ts';
import { loadMesh, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { newAtlasImage, storeAtlasImages } from '../atlas/atlas-images.loop.ts';
import { findTexels, type Texels } from '../atlas/texels.ts';
import { atlasSizeFor, unwrapMesh } from '../atlas/unwrap.ts';
import type { ComputeContext, Computed, SideFile } from '../context.ts';
import { type MappedPhotos, type MappingOptions, mapPhotos, type PhotoSurvey } from './map-photos.ts';
import { MeshSamples } from './mesh-samples.ts';

/** About how many photos show each part of a surface, and how many texels it takes to show a triangle. */
const [USUAL_VIEWS, TEXELS_PER_TRIANGLE] = [4, 8];

function mapSamples(
  context: ComputeContext,
  { cloud }: MeshSamples,
  survey: PhotoSurvey,
  occluder: MappingOptions['occluder'],
): Promise<MappedPhotos> {
  return mapPhotos(context, cloud, survey, { occluder, normals: cloud.attributes.find(({ name }) => name === NORMAL) });
}

async function vertexAttributes(job: Job, samples: MeshSamples, attributes: Attribute[]): Promise<Attribute[]> {
  const stored: Attribute[] = [];
  for (const attribute of attributes) {
    const bytes = await samples.atVertices(attribute);
    const { range } = attribute.name === COLOR ? attribute : new RangeTracker().add(asNumbers(attribute.type, bytes));
    stored.push({ ...attribute, values: await putBlob(job.store, bytes), range });
  }
  return stored;
}

async function removeAll({ store }: Job, { cloud, attributes }: MappedPhotos, kept: unknown): Promise<void> {
  const keptBlobs = new Set(blobsIn(kept).map(({ blob }) => blob));
  for (const { blob } of blobsIn([cloud, attributes])) if (!keptBlobs.has(blob)) await store.remove(blob);
}

/** A viewer would multiply the vertices' colours by the material's own. */
function withoutColor({ textures: { color: _, ...textures }, ...material }: Material): Material {
  return { ...material, color: [1, 1, 1, material.color[3]], textures };
}

/** Gives a mesh's vertices what `mapPhotos` gives points. The mesh hides its own far side, unless `occluder` is given. */
export async function mapOnVertices(
  context: ComputeContext,
  mesh: MeshData,
  survey: PhotoSurvey,
  occluder: MappingOptions['occluder'] = mesh,
): Promise<Computed<MeshData>> {
  const { job, clock } = context;
  const isColor = !survey.target.fields;
  const samples = await clock.time('load', () => MeshSamples.ofVertices(job, mesh, isColor));
  const mapped = await mapSamples(context, samples, survey, occluder);
  const attributes = (await vertexAttributes(job, samples, mapped.attributes)).reduce(withAttribute, mesh.attributes);
  await removeAll(job, mapped, mesh);
  const materials = isColor && mesh.materials && { materials: mesh.materials.map(withoutColor) };
  return { data: { ...mesh, attributes, ...materials }, report: mapped.report };
}

/**
 * Unwraps a mesh, and maps the photos on to every texel as well as every vertex. A field's texture shows it through the
 * colour scale; with `wantsValues`, each field is also given as a float TIFF of the same layout.
 */
export async function mapOnTexture(
  context: ComputeContext,
  source: MeshData,
  survey: PhotoSurvey,
  options: Pick<MappingOptions, 'occluder'> & { textureSize?: number; wantsValues: boolean },
): Promise<Computed<MeshData> & { files: SideFile[] }> {
  const { job, clock } = context;
  const { fields = [] } = survey.target;
  const pixels = survey.photos.reduce((sum, { header }) => sum + header.width * header.height, 0);
  const size =
    options.textureSize ??
    atlasSizeFor(job, Math.max(pixels / USUAL_VIEWS, TEXELS_PER_TRIANGLE * source.triangleCount));
  const mesh = await clock.time('unwrap', async () => unwrapMesh(job, await loadMesh(job.store, source), size));
  const texels = await clock.time('texels', () => findTexels(job, mesh, size));
  const samples = await clock.time('load', () => MeshSamples.ofAtlas(job, source, mesh, texels, fields.length === 0));
  const mapped = await mapSamples(context, samples, survey, options.occluder ?? source);

  const [shown] = mapped.attributes;
  const texture = await clock.time('encode', () => storeTexture(job, samples, texels, shown));
  const files: SideFile[] = [];
  for (const attribute of mapped.attributes)
    if (options.wantsValues && fields.includes(attribute.name))
      files.push(await storeValues(job, samples, size, attribute));
  const added = await vertexAttributes(
    job,
    samples,
    mapped.attributes.filter(({ name }) => name !== COLOR),
  );
  await removeAll(job, mapped, source);

  warnOfLostMaps(job, source.materials ?? []);
  const isDoubleSided = source.materials?.some((material) => material.isDoubleSided) ?? true;
  const data = await storeMesh(job.store, {
    ...mesh,
    columns: mesh.columns.filter(({ name }) => name !== COLOR),
    materials: [{ ...plainMaterial(shown.name), textures: { color: texture }, isUnlit: true, isDoubleSided }],
    triangleMaterials: undefined,
  });
  const { colored, ...report } = mapped.report;
  const views = await getBlob(job.store, added[added.length - 1].values, Uint16Array);
  const coloredVertices = views.reduce((sum, count) => sum + Math.min(1, count), 0);
  return {
    data: { ...data, attributes: added.reduce(withAttribute, data.attributes) },
    report: {
      colored: coloredVertices,
      ...report,
      textureSize: size,
      texturedShare: (Number(colored) - coloredVertices) / Math.max(1, samples.texelCount),
      ...(fields.length > 0 && { textureRange: shown.range }),
    },
    files,
  };
}

async function storeTexture(job: Job, samples: MeshSamples, texels: Texels, attribute: Attribute): Promise<Texture> {
  const image = newAtlasImage(texels, attribute.name, 3);
  await samples.intoTexels(attribute, image.data, 3, (values) => {
    if (attribute.name !== COLOR) return scaleColors(values, 1, attribute.range);
    return attribute.type === 'uint8' ? values : new Uint8ClampedArray(values.length).map((_, at) => values[at] / 257);
  });
  return (await storeAtlasImages(job, texels, [image]))[0];
}

async function storeValues(job: Job, samples: MeshSamples, size: number, attribute: Attribute): Promise<SideFile> {
  const values = new Float32Array(size * size).fill(Number.NaN);
  await samples.intoTexels(attribute, values, 1, (stored) => stored);
  const writer = await BlobWriter.create(job.store);
  await writer.append(tiffHeader(size, size, 'float32', Number.NaN));
  await writer.append(values);
  return { name: `${attribute.name}.tif`, content: writer.ref };
}

function warnOfLostMaps(job: Job, materials: Material[]): void {
  const slots = new Set(materials.flatMap(({ textures }) => Object.keys(textures)).filter((slot) => slot !== 'color'));
  if (slots.size > 0) job.warn(`the new texture's layout leaves out the mesh's ${listed([...slots], 'and')} maps`);
}
