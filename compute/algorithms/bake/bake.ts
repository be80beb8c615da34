import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { COLOR, NORMAL, UV } from '../../geometry/attribute.ts';
import { transformed, workingScale } from '../../geometry/bounds.ts';
import { creaseNormals } from '../../geometry/crease-normals.ts';
import type { Material } from '../../geometry/material.ts';
import { loadMesh, type Mesh, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { sequence } from '../../geometry/records.ts';
import { withCornerAttributes } from '../../geometry/split-seams.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import { cornerTangents } from '../../geometry/tangents.ts';
import { connectivityOf } from '../../geometry/topology/surface.ts';
import { subtract } from '../../geometry/vector.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import { type AtlasImage, newAtlasImage, storeAtlasImages } from '../atlas/atlas-images.loop.ts';
import { chartsOf, findTexels, floatsIn, texelBatches } from '../atlas/texels.ts';
import { atlasSizeFor, unwrapMesh } from '../atlas/unwrap.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { colorsAt, loadColorAppearance, type SurfaceAppearance } from '../sampling/surface-appearance.ts';
import { Bvh } from '../spatial/bvh.ts';
import { MISS } from '../spatial/cast-rays.loop.ts';
import { newRayBatch, RayCaster } from '../spatial/ray-caster.ts';
import { FILTER_OCCLUSION, interleavingFor } from './ambient-occlusion.loop.ts';
import { AIM_TEXELS, type Baking, SHADE_TEXELS } from './bake-texels.loop.ts';
import { bakedMaterial, detailOf } from './baked-material.ts';
import { pairMeshes, settleHits, trianglesAtBorders } from './pairing.ts';

/** In degrees. The light mesh is rough and should be smoothed; the dense one's chamfers should stay flat. */
const CREASE = { low: 60, high: 40 };
/** Of the diagonal: what is further away than this casts no ambient shadow. */
const AMBIENT_REACH = 0.2;
const BATCH_RAYS = 2 ** 19;
const STAGE = 'Casting rays';

/**
 * Unwraps `low`, and bakes `high`'s colour, MikkTSpace normals and ambient occlusion into its texels. A texel shows the
 * nearest triangle along its normal, ahead or behind, that faces the same way, which keeps a thin wall's sides apart.
 * The cost is a few rays for each texel, each logarithmic in the dense triangles.
 */
export async function bakeMaps(
  context: ComputeContext,
  low: MeshData,
  high: MeshData,
  textureSize?: number,
): Promise<Computed<MeshData>> {
  const { job, clock } = context;
  const size = textureSize ?? atlasSizeFor(job, await detailOf(job, high));
  const scale = workingScale(low.bounds);
  const placed = ({ positions, origin }: Mesh): Float32Array =>
    toShared(transformed(positions, scale, subtract(origin, low.origin)));

  const dense = await clock.time('load', () => loadDense(job, high));
  const surface = { positions: placed(dense.mesh), indices: toShared(dense.mesh.indices) };
  const bvh = await clock.time('index', () => new Bvh(surface));
  const light = await clock.time('load', () => loadLight(job, low));
  const pairing = pairMeshes({ positions: placed(light), indices: light.indices }, bvh, dense.isAtBorder, scale);

  const mesh = await clock.time('unwrap', () => unwrapMesh(job, light, size));
  const texels = await clock.time('texels', () => findTexels(job, mesh, size));
  const normals = toShared(floatsIn(mesh, NORMAL));
  const tangents = toShared(await cornerTangents(mesh, normals, floatsIn(mesh, UV)));
  const images = {
    ...(dense.appearance && { color: newAtlasImage(texels, 'color', 3) }),
    normal: newAtlasImage(texels, 'normal', 3),
    occlusion: newAtlasImage(texels, 'occlusion', 1),
  };
  const interleaving = interleavingFor(size);
  const capacity = Math.min(size * size, Math.floor(BATCH_RAYS / Math.max(2, interleaving.raysPerTexel)));
  const baking: Baking = {
    texels,
    low: { positions: placed(mesh), indices: texels.layout.indices, normals, tangents },
    high: { ...surface, normals: toShared(dense.normals), cornerNormals: toShared(dense.cornerNormals) },
    pairing,
    interleaving,
    batch: sharedArray(Uint32Array, capacity),
    projection: newRayBatch(capacity),
    ambient: newRayBatch(capacity * interleaving.raysPerTexel),
    weights: sharedArray(Float64Array, 3 * capacity),
    normalMap: images.normal.data,
  };
  await bakeTexels(context, baking, bvh, images, dense.appearance);

  const stored = await clock.time('encode', () => storeAtlasImages(job, texels, Object.values(images)));
  const textures: Material['textures'] = Object.fromEntries(stored.map((texture) => [texture.name, texture]));
  const materials = [bakedMaterial(job, high.materials ?? [], textures)];
  return { data: await storeMesh(job.store, { ...mesh, materials }), report: { textureSize: size } };
}

/** Its own colours would tint the maps, and its own normals, left from a denser mesh, may not fit its triangles. */
async function loadLight(job: Job, data: MeshData): Promise<Mesh> {
  const attributes = data.attributes.filter(({ name }) => ![COLOR, NORMAL, UV].includes(name));
  const bare = await loadMesh(job.store, { ...data, attributes, materials: undefined, triangleMaterials: undefined });
  const surface = await connectivityOf(job, bare);
  if (surface.points.length === 0) throw new InputError('the light mesh has no area');
  return withCornerAttributes(surface.mesh, [creaseNormals(surface, CREASE.low)]);
}

async function loadDense(
  job: Job,
  data: MeshData,
): Promise<{
  mesh: Mesh;
  normals: Float32Array;
  cornerNormals: Uint32Array;
  isAtBorder: Uint8Array;
  appearance?: SurfaceAppearance;
}> {
  const surface = await connectivityOf(job, await loadMesh(job.store, { ...data, attributes: [] }));
  const { mesh } = surface;
  if (mesh.indices.length === 0) throw new InputError('the dense mesh has no area');
  const { normal } = surfaceAttributesOf(data);
  const { values, corners } = normal
    ? { values: await readFloats(job.store, normal, 0, data.vertexCount), corners: mesh.indices }
    : creaseNormals(surface, CREASE.high);
  const appearance = await loadColorAppearance(job, data, mesh);
  return {
    mesh,
    normals: values,
    cornerNormals: corners,
    isAtBorder: trianglesAtBorders(surface),
    appearance: appearance && { ...appearance, triangleMaterials: mesh.triangleMaterials },
  };
}

async function bakeTexels(
  { job, clock, gpu }: ComputeContext,
  baking: Baking,
  bvh: Bvh,
  { color, occlusion }: { color?: AtlasImage; occlusion: AtlasImage },
  appearance: SurfaceAppearance | undefined,
): Promise<void> {
  const { texels, pairing, projection, ambient, interleaving, low } = baking;
  const { raysPerTexel } = interleaving;
  const caster = new RayCaster(job, gpu, bvh);
  const open = sharedArray(Uint8Array, texels.triangles.length);
  for (const [batch, done] of texelBatches(texels, baking.batch)) {
    const options = { stage: STAGE, progress: [done, done] satisfies [number, number], grain: 4096 };
    await clock.time('project', async () => {
      await parallelFor(job, AIM_TEXELS, batch.length, baking, options);
      await caster.cast(projection, batch.length, { reach: pairing.reach, facing: pairing.facing }, STAGE, done);
      settleHits(bvh, pairing, projection.rays, projection.hits, batch.length);
    });
    await clock.time('shade', async () => {
      await parallelFor(job, SHADE_TEXELS, batch.length, baking, options);
      if (color && appearance) paint(baking, batch, appearance, color.data);
    });
    const query = { reach: AMBIENT_REACH * pairing.diagonal, facing: 0 };
    await clock.time('occlude', () => caster.cast(ambient, raysPerTexel * batch.length, query, STAGE, done));
    for (let ray = 0; ray < raysPerTexel * batch.length; ray++)
      open[batch[(ray / raysPerTexel) | 0]] += +(ambient.hits.triangles[2 * ray] === MISS);
  }
  caster.release();

  const chartOfVertex = chartsOf(low.positions.length / 3, low.indices);
  const charts = sharedArray(Uint32Array, low.indices.length / 3);
  for (let triangle = 0; triangle < charts.length; triangle++)
    charts[triangle] = chartOfVertex[low.indices[3 * triangle]];
  const filtering = { ...interleaving, texels, charts, open, image: occlusion.data };
  await clock.time('shade', () => parallelFor(job, FILTER_OCCLUSION, texels.size, filtering, { stage: 'Filtering' }));
}

function paint(
  { projection, weights }: Baking,
  batch: Uint32Array,
  appearance: SurfaceAppearance,
  image: Uint8Array,
): void {
  const triangles = batch.map((_, index) => projection.hits.triangles[2 * index]);
  const colors = colorsAt(appearance, { triangles, weights }, sequence(batch.length));
  for (let index = 0; index < batch.length; index++)
    for (let c = 0; c < 3; c++) image[3 * batch[index] + c] = colors[3 * index + c];
}
