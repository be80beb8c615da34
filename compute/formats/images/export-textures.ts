import { describeError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { quoted } from '../../core/wording.ts';
import { type Material, type Texture, texturesOf } from '../../geometry/material.ts';
import type { Destination, WriteOptions } from '../format.ts';
import { besidePath, extensionOf, safeStemOf } from '../io/paths.ts';
import { imageTypeOf } from './image-types.ts';

/** Whether a texture holds colours, which are averaged as light, and not data such as normals. */
function holdsColors({ image }: Texture, materials: readonly Material[]): boolean {
  return materials.some(({ textures }) =>
    [textures.color, textures.emissive].some((used) => used?.image.blob === image.blob),
  );
}

/** The file's own bytes, unless the options ask for a smaller image. */
export async function exportedImage(
  job: Job,
  texture: Texture,
  materials: readonly Material[],
  { maxTextureSize }: WriteOptions,
): Promise<Uint8Array> {
  const bytes = await getBlob(job.store, texture.image, Uint8Array);
  if (maxTextureSize === undefined) return bytes;
  await job.advance('Shrinking textures', 0);
  const { shrinkImageFile } = await import('./shrink.ts');
  try {
    return await shrinkImageFile(bytes, maxTextureSize, holdsColors(texture, materials));
  } catch (error) {
    job.warn(`the texture ${quoted(texture.name)} keeps its size: ${describeError(error)}`);
    return bytes;
  }
}

/** It includes the output's extension, so that exports of one model in two formats share no file. */
export function imageFileName(outputPath: string, index: number, bytes: Uint8Array): string {
  return `${safeStemOf(outputPath)}_${extensionOf(outputPath)}_${index + 1}.${imageTypeOf(bytes)?.extension ?? 'bin'}`;
}

export async function writeBeside({ path, outputs }: Destination, name: string, bytes: Uint8Array): Promise<void> {
  await (await outputs.create(besidePath(path, name))).append(bytes);
}

/** Writes the materials' images beside the output, and returns each file's name by its blob. */
export async function writeTextureFiles(
  job: Job,
  materials: readonly Material[],
  destination: Destination,
): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const [index, texture] of texturesOf(materials).entries()) {
    const bytes = await exportedImage(job, texture, materials, destination);
    const name = imageFileName(destination.path, index, bytes);
    await writeBeside(destination, name, bytes);
    names.set(texture.image.blob, name);
  }
  return names;
}
