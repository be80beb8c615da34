import { InputError } from '../../core/errors.ts';
import { byteSize } from '../../core/wording.ts';
import { imageTypeOf } from '../images/image-types.ts';
import { type ByteSource, type FileSystem, hasSignature, readRange } from '../io/files.ts';
import { DAMAGED, type PhotoHeader, type PhotoPixels, rasterBytes } from './photo.ts';
import { type Conditions, temperaturesOf } from './radiometry.ts';

const MAX_RASTER_BYTES = 2 ** 30;

interface Codec {
  header(source: ByteSource): Promise<PhotoHeader>;
  decode(source: ByteSource): Promise<PhotoPixels>;
}

const whole = (source: ByteSource): Promise<Uint8Array> => readRange(source, 0, source.size);

/** Asks for a FLIR JPEG's temperatures in place of its picture. What is given overrides the camera's settings. */
export type ThermalRequest = Partial<Conditions>;

async function thermalCodecOf(source: ByteSource, picture: Codec, given: ThermalRequest): Promise<Codec> {
  const frame = await (await import('./flir.ts')).readFlirFrame(source);
  if (!frame) return picture;
  const { width, height, calibration } = frame;
  const conditions = { ...frame.conditions, ...given };
  return {
    header: async () => {
      const { orientation } = await picture.header(source);
      return { width, height, bands: 1, type: 'float32', isPicture: false, orientation, conditions };
    },
    decode: async () => {
      const samples = temperaturesOf(frame.counts(), calibration, conditions);
      return { width, height, channels: 1, hasAlpha: false, samples };
    },
  };
}

async function codecOf(source: ByteSource, thermal: ThermalRequest | undefined): Promise<Codec> {
  const head = await readRange(source, 0, 32);
  const isBigTiff = hasSignature(head, 'II+\0') || hasSignature(head, 'MM\0+');
  const name = isBigTiff ? 'TIFF' : imageTypeOf(head)?.name;
  if (name === 'JPEG') {
    const { readJpegHeader, decodeJpeg } = await import('../images/jpeg.ts');
    const picture = { header: readJpegHeader, decode: async () => decodeJpeg(await whole(source)) };
    return thermal ? thermalCodecOf(source, picture, thermal) : picture;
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
  thermal: ThermalRequest | undefined,
  use: (header: PhotoHeader, decode: () => Promise<PhotoPixels>) => Promise<T>,
): Promise<T> {
  const file = await files.open(path);
  try {
    const codec = await codecOf(file, thermal);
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

export function readPhotoHeader(files: FileSystem, path: string, thermal?: ThermalRequest): Promise<PhotoHeader> {
  return withPhoto(files, path, thermal, async (header) => header);
}

export function readPhoto(
  files: FileSystem,
  path: string,
  thermal?: ThermalRequest,
): Promise<{ header: PhotoHeader; raster: PhotoPixels }> {
  return withPhoto(files, path, thermal, async (header, decode) => ({ header, raster: await decode() }));
}
