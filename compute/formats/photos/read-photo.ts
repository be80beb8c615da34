import { InputError } from '../../core/errors.ts';
import { byteSize } from '../../core/wording.ts';
import { imageTypeOf } from '../images/image-types.ts';
import { type ByteSource, type FileSystem, hasSignature, readRange } from '../io/files.ts';
import { DAMAGED, type PhotoHeader, type Raster, rasterBytes } from './photo.ts';

const MAX_RASTER_BYTES = 2 ** 30;

interface Codec {
  header(source: ByteSource): Promise<PhotoHeader>;
  decode(source: ByteSource): Promise<Raster>;
}

const whole = (source: ByteSource): Promise<Uint8Array> => readRange(source, 0, source.size);

async function codecOf(source: ByteSource): Promise<Codec> {
  const head = await readRange(source, 0, 32);
  const isBigTiff = hasSignature(head, 'II+\0') || hasSignature(head, 'MM\0+');
  const name = isBigTiff ? 'TIFF' : imageTypeOf(head)?.name;
  if (name === 'JPEG') {
    const { readJpegHeader, decodeJpeg } = await import('../images/jpeg.ts');
    return { header: readJpegHeader, decode: async () => decodeJpeg(await whole(source)) };
  }
  if (name === 'PNG') {
    const { readPngHeader, decodePng } = await import('../images/png.ts');
    return { header: async () => readPngHeader(head), decode: async () => decodePng(await whole(source)) };
  }
  if (name !== 'TIFF') throw new InputError('it is not a JPEG, PNG or TIFF image');
  const { readTiffHeader, decodeTiff } = await import('./tiff.ts');
  return { header: readTiffHeader, decode: decodeTiff };
}

async function withPhoto<T>(
  files: FileSystem,
  path: string,
  use: (header: PhotoHeader, decode: () => Promise<Raster>) => Promise<T>,
): Promise<T> {
  const file = await files.open(path);
  try {
    const codec = await codecOf(file);
    const header = await codec.header(file);
    const bytes = rasterBytes(header);
    if (!(bytes > 0)) throw new InputError(DAMAGED);
    if (bytes > MAX_RASTER_BYTES)
      throw new InputError(
        `it would take ${byteSize(bytes)} to decode, and ${byteSize(MAX_RASTER_BYTES)} is the limit`,
      );
    return await use(header, () => codec.decode(file));
  } catch (error) {
    const isExplained = error instanceof InputError || (error instanceof Error && 'code' in error);
    throw isExplained ? error : Object.assign(new InputError(DAMAGED), { cause: error });
  } finally {
    file.close();
  }
}

export function readPhotoHeader(files: FileSystem, path: string): Promise<PhotoHeader> {
  return withPhoto(files, path, async (header) => header);
}

export function readPhoto(files: FileSystem, path: string): Promise<{ header: PhotoHeader; raster: Raster }> {
  return withPhoto(files, path, async (header, decode) => ({ header, raster: await decode() }));
}
