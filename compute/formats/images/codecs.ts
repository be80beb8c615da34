// Textures as pixels and back.
import { encode as encodePng } from 'fast-png';
import { encode as encodeJpeg } from 'jpeg-js';
import { InputError } from '../../core/errors.ts';
import { grouped } from '../../core/wording.ts';
import { sourceOfBytes } from '../io/files.ts';
import { DAMAGED } from '../photos/photo.ts';
import { imageTypeOf, JPEG, PNG } from './image-types.ts';
import { decodeJpeg, readJpegHeader } from './jpeg.ts';
import { decodePngAsRgba, readPngHeader } from './png.ts';

const MAX_PIXELS = 16_384 ** 2;
/** One bit each, deflated as far as deflate goes. */
const MAX_PIXELS_PER_BYTE = 8 * 1032;
const JPEG_QUALITY = 90;

/** Red, green, blue and opacity in a byte each, from the top row down. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** From the header alone. */
export async function imageSize(bytes: Uint8Array): Promise<{ width: number; height: number }> {
  const mediaType = imageTypeOf(bytes)?.mediaType;
  if (mediaType === PNG) return readPngHeader(bytes);
  if (mediaType === JPEG) return readJpegHeader(sourceOfBytes(bytes));
  throw new InputError('only PNG and JPEG images can be decoded');
}

export async function decodeImage(bytes: Uint8Array): Promise<Pixels> {
  const { width, height } = await imageSize(bytes);
  if (width * height > MAX_PIXELS)
    throw new InputError(`it has more than ${grouped(MAX_PIXELS)} pixels, which is the limit`);
  if (width * height === 0 || width * height > MAX_PIXELS_PER_BYTE * bytes.length) throw new InputError(DAMAGED);
  try {
    const isPng = imageTypeOf(bytes)?.mediaType === PNG;
    return { width, height, data: isPng ? decodePngAsRgba(bytes) : (await decodeJpeg(bytes)).samples };
  } catch {
    throw new InputError(DAMAGED);
  }
}

export function encodeImage(pixels: Pixels, asJpeg: boolean): Uint8Array {
  if (asJpeg) return encodeJpeg(pixels, JPEG_QUALITY).data;
  const { width, height, data } = pixels;
  const rgb = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (data[4 * pixel + 3] < 255) return encodePng({ width, height, data, channels: 4 });
    for (let c = 0; c < 3; c++) rgb[3 * pixel + c] = data[4 * pixel + c];
  }
  return encodePng({ width, height, data: rgb, channels: 3 });
}
