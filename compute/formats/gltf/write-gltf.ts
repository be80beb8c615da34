import {
  type Accessor,
  Document,
  type GLTF,
  type PlatformIO,
  type TypedArray,
  VertexLayout,
} from '@gltf-transform/core';
import { EXTTextureWebP, KHRMaterialsUnlit, KHRTextureBasisu } from '@gltf-transform/extensions';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { plainMaterial } from '../../geometry/material.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import type { Destination } from '../format.ts';
import { writeBeside } from '../images/export-textures.ts';
import { safeStemOf, stemOf } from '../io/paths.ts';
import { appendText } from '../text/write-text.ts';
import { addTangents } from './add-tangents.ts';
import { BUFFER_LIMIT, MAX_BUFFER_BYTES } from './container.ts';
import { materialGroupsOf } from './material-groups.ts';
import { OfflineIo } from './offline-io.ts';
import { pieceNodesOf } from './piece-nodes.ts';
import { UINT16_MAX, type VertexArray, valuesAt, vertexArraysOf } from './vertex-arrays.ts';
import { addMaterials } from './write-materials.ts';

export async function writeGlb(job: Job, data: MeshData, destination: Destination): Promise<void> {
  const [io, document] = await documentOf(job, data, destination);
  checkSize([
    ...document
      .getRoot()
      .listAccessors()
      .map((accessor) => accessor.getByteLength()),
    ...document
      .getRoot()
      .listTextures()
      .map((texture) => texture.getImage()?.length ?? 0),
  ]);
  await destination.sink.append(await io.writeBinary(document));
}

/** Writes the buffer and the images beside the JSON. */
export async function writeGltf(job: Job, data: MeshData, destination: Destination): Promise<void> {
  const [io, document] = await documentOf(job, data, destination);
  checkSize(
    document
      .getRoot()
      .listAccessors()
      .map((accessor) => accessor.getByteLength()),
  );
  document
    .getRoot()
    .listBuffers()[0]
    .setURI(encodeURIComponent(`${safeStemOf(destination.path)}.bin`));
  const { json, resources } = await io.writeJSON(document);
  await appendText(destination.sink, `${JSON.stringify(json, null, 2)}\n`);
  for (const [uri, bytes] of Object.entries(resources)) await writeBeside(destination, decodeURIComponent(uri), bytes);
}

function checkSize(sizes: number[]): void {
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_BUFFER_BYTES)
    throw new InputError(`the glTF data would take over ${BUFFER_LIMIT}, which is the limit; PLY and OBJ hold more`);
}

/** A node for each far piece, whose translation is its float64 origin, with a primitive for each material. */
async function documentOf(job: Job, data: MeshData, destination: Destination): Promise<[PlatformIO, Document]> {
  await job.advance('Writing', 0);
  const io = new OfflineIo()
    .setVertexLayout(VertexLayout.SEPARATE)
    .registerExtensions([EXTTextureWebP, KHRMaterialsUnlit, KHRTextureBasisu]);
  const document = new Document();
  const name = stemOf(destination.path);
  const shape = await loadMeshShape(job.store, data);
  const { positions, origins, pieces } = await pieceNodesOf(job.store, data, shape);
  const scene = document.createScene();
  const nodes = origins.map((origin) =>
    document.createNode(name).setMesh(document.createMesh(name)).setTranslation(origin),
  );
  for (const node of nodes) scene.addChild(node);
  document.getRoot().setDefaultScene(scene).getAsset().generator = 'Meshwright';

  const arrays = await vertexArraysOf(job, data, { ...shape, positions });
  const mesh = data.materials?.some(({ textures }) => textures.normal) ? await addTangents(shape, arrays) : shape;
  const groups = materialGroupsOf(
    mesh,
    data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array)),
    pieces,
  );
  if (destination.compress && pieces) job.warn('written without compression, whose 16 bits cannot hold so wide a mesh');
  else if (destination.compress)
    await (await import('./compress.ts')).compress(job, io, mesh, { document, node: nodes[0], arrays, groups });
  const materials = await addMaterials(
    job,
    document,
    // A primitive with no material is drawn as bare metal.
    data.materials?.length ? data.materials : [plainMaterial()],
    arrays.TEXCOORD_0 !== undefined,
    destination,
  );

  const buffer = document.createBuffer();
  const accessorOf = (values: ArrayBufferView, type: string): Accessor =>
    document
      .createAccessor('', buffer)
      .setType(type as GLTF.AccessorType)
      .setArray(values as TypedArray);
  for (const [index, { material, piece, vertices, indices }] of groups.entries()) {
    await job.advance('Writing', index / groups.length);
    const primitive = document
      .createPrimitive()
      .setMaterial(materials.at(material) ?? null)
      .setIndices(accessorOf(vertices.length <= UINT16_MAX ? new Uint16Array(indices) : indices, 'SCALAR'));
    for (const [semantic, array] of Object.entries<VertexArray>({ ...arrays })) {
      const accessor = accessorOf(valuesAt(array, vertices), `VEC${array.components}`);
      primitive.setAttribute(semantic, accessor.setNormalized(array.isNormalized ?? false));
    }
    nodes[piece].getMesh()?.addPrimitive(primitive);
  }
  return [io, document];
}
