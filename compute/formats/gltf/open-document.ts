import { type Document, type Extension, GLB_BUFFER, type GLTF } from '@gltf-transform/core';
import * as extensions from '@gltf-transform/extensions';
import { describeError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { listed } from '../../core/wording.ts';
import type { Companions } from '../io/companions.ts';
import type { ByteSource } from '../io/files.ts';
import { checkBufferSizes, damaged } from './check-sizes.ts';
import { bytesOfDataUri, readContainer } from './container.ts';
import { OfflineIo } from './offline-io.ts';

const KNOWN_EXTENSIONS: (typeof Extension)[] = [
  extensions.EXTMeshGPUInstancing,
  extensions.EXTMeshoptCompression,
  extensions.EXTTextureWebP,
  extensions.KHRDracoMeshCompression,
  extensions.KHRMaterialsPBRSpecularGlossiness,
  extensions.KHRMaterialsUnlit,
  extensions.KHRMeshQuantization,
  extensions.KHRTextureBasisu,
  extensions.KHRTextureTransform,
];
/** These change only the look, so the shape can be read without them. */
const COSMETIC_EXTENSION = /^[A-Z]+_(materials|lights|techniques?|texture)_/;

/** An image in a file of its own comes back empty, with its URI. */
export async function openDocument(job: Job, source: ByteSource, companions: Companions): Promise<Document> {
  try {
    const container = await readContainer(source, companions);
    const { json, resources } = container;
    keepKnownExtensions(job, json);
    checkBufferSizes(container);
    checkTree(json);
    for (const [index, image] of (json.images ?? []).entries()) {
      if (image.uri === undefined || image.uri === GLB_BUFFER) continue;
      const embedded = bytesOfDataUri(image.uri);
      if (embedded) image.uri = `image ${index + 1}`;
      resources[image.uri] ??= (embedded ?? new Uint8Array(0)) as Uint8Array<ArrayBuffer>;
    }
    return await new OfflineIo()
      .registerExtensions(KNOWN_EXTENSIONS)
      .registerDependencies(await decodersFor(json))
      .readJSON(container);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw damaged(
      error instanceof TypeError ? 'a part that it refers to is missing or malformed' : describeError(error),
    );
  }
}

function keepKnownExtensions(job: Job, json: GLTF.IGLTF): void {
  const isKnown = (name: string): boolean => KNOWN_EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  const { extensionsUsed = [], extensionsRequired = [] } = json;
  const needed = extensionsRequired.find((name) => !isKnown(name) && !COSMETIC_EXTENSION.test(name));
  if (needed) throw new InputError(`the model needs the glTF extension ${needed}, which is not supported`);
  const unread = extensionsUsed.filter((name) => !isKnown(name));
  if (unread.length > 0) job.warn(`not read from the file: ${listed(unread, 'and')}`);
  json.extensionsRequired = extensionsRequired.filter(isKnown);
}

/** The library would give such a node its last parent alone, and so lose a part without a word. */
function checkTree({ nodes = [], scenes = [] }: GLTF.IGLTF): void {
  if (nodes.some(({ translation, rotation, scale }) => [translation, rotation, scale].some((part) => part === null)))
    throw damaged('a node has a null transform');
  const tops = new Set(scenes.flatMap((scene) => scene.nodes ?? []));
  const reached = [...tops, ...nodes.flatMap(({ children = [] }) => children)];
  if (new Set(reached).size < reached.length) throw damaged('its nodes do not form a tree');
}

async function decodersFor({ extensionsUsed = [] }: GLTF.IGLTF): Promise<Record<string, unknown>> {
  const decoders: Record<string, unknown> = {};
  if (extensionsUsed.includes(extensions.EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    decoders['meshopt.decoder'] = MeshoptDecoder;
  }
  if (extensionsUsed.includes(extensions.KHRDracoMeshCompression.EXTENSION_NAME)) {
    decoders['draco3d.decoder'] = await (await import('./draco.ts')).startDraco();
  }
  return decoders;
}
