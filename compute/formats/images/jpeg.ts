/// <reference path="./exifr-lite.d.ts" />

import createDecoder, { type MozJPEGModule } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import decoderUrl from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline';
import { parse as parseExif } from 'exifr/dist/lite.esm.mjs';
import { InputError } from '../../core/errors.ts';
import { bytesOf, dataViewOf } from '../../core/scalars.ts';
import { startEmscripten } from '../../parallel/wasm.ts';
import { type ByteSource, hasSignature, joinBytes, readRange, sourceOfBytes } from '../io/files.ts';
import { DAMAGED, type PhotoHeader, type PhotoPixels } from '../photos/photo.ts';

export const APP1 = 0xe1;
const [APP3, FIRST_RESTART, END_OF_IMAGE] = [0xe3, 0xd0, 0xd9];
/** What the decoder gives the pixels that it has no data for. */
const BLANK = 128;
/** DJI keeps a 16-bit frame in APP3 segments. Its smallest thermal sensor is 160 x 120. */
const LEAST_THERMAL_BYTES = 2 * 160 * 120;

export interface JpegSegment {
  /** The byte after 0xff: 0xe1 for APP1. */
  marker: number;
  /** Where the segment's content lies in the file, after its marker and its length. */
  offset: number;
  length: number;
  /** The content's first six bytes, which say whose an APP segment is. */
  head: Uint8Array;
}

/** The segments of a JPEG in order. The last is the frame's header. */
export async function jpegSegments(source: ByteSource): Promise<JpegSegment[]> {
  const segments: JpegSegment[] = [];
  for (let at = 2; ; ) {
    const start = await readRange(source, at, 10);
    if (start.length < 10 || start[0] !== 0xff) throw new InputError(DAMAGED);
    const [marker, length] = [start[1], dataViewOf(start).getUint16(2)];
    if (marker !== 0xff) segments.push({ marker, offset: at + 4, length: length - 2, head: start.subarray(4) });
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) return segments;
    at += marker === 0xff ? 1 : 2 + length;
  }
}

export async function readJpegHeader(source: ByteSource): Promise<PhotoHeader> {
  const segments = await jpegSegments(source);
  const app1Of = (owner: string): JpegSegment | undefined =>
    segments.find(({ marker, head }) => marker === APP1 && hasSignature(head, owner));
  const { Make, Orientation } = await readExif(source, app1Of('Exif\0\0'));
  const app3Bytes = segments.reduce((sum, { marker, length }) => sum + (marker === APP3 ? length : 0), 0);
  const isDjiThermal = /^DJI/i.test(String(Make)) && app3Bytes >= LEAST_THERMAL_BYTES;
  const radiometric = app1Of('FLIR\0') ? 'FLIR' : isDjiThermal && 'DJI';
  const frame = dataViewOf(segments[segments.length - 1].head);
  return {
    width: frame.getUint16(3),
    height: frame.getUint16(1),
    bands: frame.getUint8(5) === 1 ? 1 : 3,
    type: 'uint8',
    isPicture: true,
    orientation: Number(Orientation) || 1,
    ...(radiometric && { radiometric }),
  };
}

/** Damaged EXIF counts as none, since the pixels are still good. */
async function readExif(source: ByteSource, segment?: JpegSegment): Promise<{ Make?: unknown; Orientation?: unknown }> {
  if (!segment) return {};
  const marked = await readRange(source, segment.offset - 4, segment.length + 4);
  // exifr takes a segment that ends its file to be cut short.
  const alone = joinBytes([Uint8Array.of(0xff, 0xd8), marked, new Uint8Array(64)]);
  const options = { exif: false, gps: false, translateValues: false };
  return (await parseExif(alone, options).catch(() => undefined)) ?? {};
}

/** Red, green, blue and opacity in a byte each. */
export async function decodeJpeg(bytes: Uint8Array): Promise<PhotoPixels & { samples: Uint8Array }> {
  let hasWarned = false;
  // An instance for each photo: its memory never shrinks, and a damaged file leaves it unusable.
  const decoder = await startEmscripten<MozJPEGModule>(createDecoder, decoderUrl, {
    printErr: () => {
      hasWarned = true;
    },
  });
  const image = decoder.decode(bytes as BufferSource, false);
  if (!image || (hasWarned && (await lacksData(bytes, bytesOf(image.data), image.width))))
    throw new InputError(DAMAGED);
  return { width: image.width, height: image.height, channels: 4, hasAlpha: false, samples: bytesOf(image.data) };
}

/** The decoder warns alike of data that is missing and of harmless padding, which many cameras write. */
async function lacksData(bytes: Uint8Array, pixels: Uint8Array, width: number): Promise<boolean> {
  const [frame] = (await jpegSegments(sourceOfBytes(bytes))).slice(-1);
  const hasMarker = (marker: number): boolean =>
    bytes.some((byte, at) => byte === marker && at > frame.offset && bytes[at - 1] === 0xff);
  if (!hasMarker(END_OF_IMAGE) || pixels.subarray(-4, -1).every((sample) => sample === BLANK)) return true;
  return hasMarker(FIRST_RESTART) && hasBlankBlock(pixels, width);
}

/** After a restart marker the picture goes on, so a gap may lie anywhere. A block's rim is blended with its neighbours'. */
function hasBlankBlock(pixels: Uint8Array, width: number): boolean {
  const isBlank = (x: number, y: number): boolean =>
    [0, 1, 2].every((band) => pixels[4 * (width * y + x) + band] === BLANK);
  const inner = [2, 3, 4, 5];
  for (let y = 0; 4 * width * y < pixels.length; y += 8)
    for (let x = 0; x + 8 <= width; x += 8)
      if (inner.every((down) => inner.every((across) => isBlank(x + across, y + down)))) return true;
  return false;
}
