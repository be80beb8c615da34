import { convertIndexedToRgb, type DecodedPng, decode as decodePng, encode as encodePng } from 'fast-png';
import jpeg from 'jpeg-js';
import { InputError } from '../../core/errors.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { imageTypeOf, JPEG, PNG } from './image-types.ts';

const MAX_PIXELS = 16_384 ** 2;
/** One bit each, deflated as far as deflate goes. */
const MAX_PIXELS_PER_BYTE = 8 * 1032;
const JPEG_QUALITY = 90;
const DAMAGED = 'the image is damaged';

/** Red, green, blue and opacity in a byte each, from the top row down. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Width and height, from the header alone. */
export function imageSize(bytes: Uint8Array): [number, number] {
  const type = imageTypeOf(bytes);
  const view = dataViewOf(bytes);
  if (type?.mediaType === PNG) {
    if (bytes.length < 24) throw new InputError(DAMAGED);
    return [view.getUint32(16), view.getUint32(20)];
  }
  if (type?.mediaType !== JPEG) throw new InputError('only PNG and JPEG images can be decoded');
  for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff; ) {
    const marker = bytes[at + 1];
    const isFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (isFrame) return [view.getUint16(at + 7), view.getUint16(at + 5)];
    at += marker === 0xff ? 1 : 2 + view.getUint16(at + 2);
  }
  throw new InputError(DAMAGED);
}

export function decodeImage(bytes: Uint8Array): Pixels {
  const [width, height] = imageSize(bytes);
  if (width * height > MAX_PIXELS)
    throw new InputError(`it has more than ${grouped(MAX_PIXELS)} pixels, which is the limit`);
  if (width * height === 0 || width * height > MAX_PIXELS_PER_BYTE * bytes.length) throw new InputError(DAMAGED);
  try {
    if (imageTypeOf(bytes)?.mediaType === PNG) return { width, height, data: rgbaOfPng(decodePng(bytes)) };
    return jpeg.decode(bytes, { useTArray: true, maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: 8192 });
  } catch {
    throw new InputError(DAMAGED);
  }
}

function rgbaOfPng(png: DecodedPng): Uint8Array {
  const { width, height, palette, transparency } = png;
  const samples = palette && png.channels === 1 ? convertIndexedToRgb(png) : undefined;
  const [channels, depth] = samples ? [samples.length / (width * height), 8] : [png.channels, png.depth];
  const data = samples ?? (depth < 8 ? unpackedGreys(png) : png.data);
  if (channels === 4 && data instanceof Uint8Array) return data;
  const gain = 255 / (2 ** depth - 1);
  const step = channels < 3 ? 0 : 1;
  const clear = samples ? undefined : transparency;
  const rgba = new Uint8Array(4 * width * height);
  for (let out = 0, at = 0; out < rgba.length; out += 4, at += channels) {
    for (let c = 0; c < 3; c++) rgba[out + c] = data[at + c * step] * gain + 0.5;
    if (channels % 2 === 0) rgba[out + 3] = data[at + channels - 1] * gain + 0.5;
    else rgba[out + 3] = clear?.length && clear.every((value, c) => value === data[at + c]) ? 0 : 255;
  }
  return rgba;
}

/** Samples of under a byte are packed from the high bits down, and each row starts on a byte. */
function unpackedGreys({ width, height, depth, data }: DecodedPng): Uint8Array {
  const rowBytes = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    return (data[Math.floor(pixel / width) * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  });
}

export function encodeImage(pixels: Pixels, asJpeg: boolean): Uint8Array {
  if (asJpeg) return jpeg.encode(pixels, JPEG_QUALITY).data;
  const { width, height, data } = pixels;
  const rgb = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (data[4 * pixel + 3] < 255) return encodePng({ width, height, data, channels: 4 });
    for (let c = 0; c < 3; c++) rgb[3 * pixel + c] = data[4 * pixel + c];
  }
  return encodePng({ width, height, data: rgb, channels: 3 });
}
