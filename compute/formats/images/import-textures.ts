import { describeError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { putBlob } from '../../core/store.ts';
import { listed, quoted } from '../../core/wording.ts';
import type { Texture } from '../../geometry/material.ts';
import type { Companions } from '../io/companions.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { fileNameOf } from '../io/paths.ts';
import { SIGNATURE_BYTES } from '../signatures.ts';
import { IMAGE_TYPES, imageTypeOf } from './image-types.ts';

const MAX_IMAGE_BYTES = 1024 * MEGABYTE;
const NOT_AN_IMAGE = `it is not a ${listed(
  IMAGE_TYPES.map(({ name }) => name),
  'or',
)} image`;

const OUT_OF_REACH = "it lies far outside the model's folder; to take it, give its folder as the texture folder";

function warnOfSkipped(job: Job, name: string, cause: string): undefined {
  job.warn(`left out the texture ${quoted(fileNameOf(name))}: ${cause}`);
  return undefined;
}

/** Undefined, with a warning, unless the bytes are an image. */
export async function storeTexture(job: Job, name: string, bytes: Uint8Array): Promise<Texture | undefined> {
  const type = imageTypeOf(bytes);
  if (!type) return warnOfSkipped(job, name, NOT_AN_IMAGE);
  return { name, mediaType: type.mediaType, image: await putBlob(job.store, bytes) };
}

/** Takes in the image files that a model names, each once. A model cannot pull any other kind of file into an export. */
export class TextureFiles {
  private readonly byPath = new Map<string, Texture | undefined>();

  constructor(
    private readonly job: Job,
    private readonly companions: Companions,
  ) {}

  /** Undefined, with a warning, where there is no such image. */
  async load(name: string): Promise<Texture | undefined> {
    const path = await this.companions.findTexture(name);
    if (path === undefined)
      return warnOfSkipped(this.job, name, this.companions.isOutOfReach(name) ? OUT_OF_REACH : 'the file is missing');
    if (!this.byPath.has(path)) {
      const bytes = await this.companions
        .read(path, readImage)
        .catch((error) => warnOfSkipped(this.job, name, describeError(error)));
      this.byPath.set(path, bytes && (await storeTexture(this.job, fileNameOf(path), bytes)));
    }
    return this.byPath.get(path);
  }
}

async function readImage(file: ByteSource): Promise<Uint8Array> {
  if (!imageTypeOf(await readRange(file, 0, SIGNATURE_BYTES))) throw new InputError(NOT_AN_IMAGE);
  if (file.size > MAX_IMAGE_BYTES)
    throw new InputError(`it is over ${MAX_IMAGE_BYTES / MEGABYTE} MB, which is the limit`);
  return readRange(file, 0, file.size);
}
