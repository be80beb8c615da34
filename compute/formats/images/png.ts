import { convertIndexedToRgb, type DecodedPng, decode } from 'fast-png';
import { InputError } from '../../core/errors.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { DAMAGED, type PhotoHeader, type PhotoPixels } from '../photos/photo.ts';

const [WIDTH_AT, HEIGHT_AT, DEPTH_AT, COLOR_TYPE_AT] = [16, 20, 24, 25];
const [HAS_PALETTE, HAS_COLOR] = [1, 2];

export function readPngHeader(head: Uint8Array): PhotoHeader {
  if (head.length <= COLOR_TYPE_AT) throw new InputError(DAMAGED);
  const [width, height] = [WIDTH_AT, HEIGHT_AT].map((at) => dataViewOf(head).getUint32(at));
  const bands = head[COLOR_TYPE_AT] & HAS_COLOR ? 3 : 1;
  const type = head[DEPTH_AT] === 16 ? 'uint16' : 'uint8';
  return { width, height, bands, type, isPicture: bands === 3 || type === 'uint8', orientation: 1 };
}

/** The samples as they are stored, unless they are packed or index a palette. */
export function decodePng(bytes: Uint8Array): PhotoPixels {
  const png = decode(bytes);
  const { width, height, channels, data } = png;
  if (png.depth < 8 || bytes[COLOR_TYPE_AT] & HAS_PALETTE)
    return { width, height, channels: 4, hasAlpha: true, samples: rgbaOfPng(png) };
  return { width, height, channels, hasAlpha: channels % 2 === 0, samples: data as Uint8Array | Uint16Array };
}

export function decodePngAsRgba(bytes: Uint8Array): Uint8Array {
  return rgbaOfPng(decode(bytes));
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
