import createDecoder, { type MozJPEGModule } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import decoderUrl from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline';
import { InputError } from '../../core/errors.ts';
import { bytesOf, dataViewOf } from '../../core/scalars.ts';
import { startEmscripten } from '../../parallel/wasm.ts';
import { type ByteSource, hasSignature, readRange } from '../io/files.ts';
import { DAMAGED, type PhotoHeader, type Raster } from './photo.ts';

const [APP1, APP3] = [0xe1, 0xe3];
const EXIF_TAG = { make: 0x010f, orientation: 0x0112 };
/** DJI keeps a 16-bit frame in APP3 segments. Its smallest thermal sensor is 160 x 120. */
const LEAST_THERMAL_BYTES = 2 * 160 * 120;

export async function readJpegHeader(source: ByteSource): Promise<PhotoHeader> {
  let exif = { make: '', orientation: 1 };
  let [hasFlirBlock, app3Bytes] = [false, 0];
  for (let at = 2; ; ) {
    const head = await readRange(source, at, 10);
    if (head.length < 10 || head[0] !== 0xff) throw new InputError(DAMAGED);
    const view = dataViewOf(head);
    const [marker, length] = [head[1], view.getUint16(2)];
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) {
      const hasDjiBlock = /^DJI/i.test(exif.make) && app3Bytes >= LEAST_THERMAL_BYTES;
      return {
        width: view.getUint16(7),
        height: view.getUint16(5),
        bands: head[9] === 1 ? 1 : 3,
        type: 'uint8',
        isPicture: true,
        orientation: exif.orientation,
        ...((hasFlirBlock || hasDjiBlock) && { radiometric: hasFlirBlock ? 'FLIR' : 'DJI' }),
      };
    }
    if (marker === APP1 && hasSignature(head, 'Exif\0\0', 4))
      exif = parseExif(await readRange(source, at + 10, length));
    if (marker === APP1 && hasSignature(head, 'FLIR\0', 4)) hasFlirBlock = true;
    if (marker === APP3) app3Bytes += length;
    at += marker === 0xff ? 1 : 2 + length;
  }
}

function parseExif(bytes: Uint8Array): { make: string; orientation: number } {
  const found = { make: '', orientation: 1 };
  if (bytes.length < 8) return found;
  const view = dataViewOf(bytes);
  const isLittle = bytes[0] === 0x49;
  const directory = view.getUint32(4, isLittle);
  const count = directory + 2 <= bytes.length ? view.getUint16(directory, isLittle) : 0;
  for (let entry = 0, at = directory + 2; entry < count && at + 12 <= bytes.length; entry++, at += 12) {
    const tag = view.getUint16(at, isLittle);
    if (tag === EXIF_TAG.orientation) found.orientation = view.getUint16(at + 8, isLittle);
    if (tag !== EXIF_TAG.make) continue;
    const start = view.getUint32(at + 4, isLittle) > 4 ? view.getUint32(at + 8, isLittle) : at + 8;
    found.make = String.fromCharCode(...bytes.subarray(start, start + 4));
  }
  return found;
}

export async function decodeJpeg(bytes: Uint8Array): Promise<Raster> {
  let isCutShort = false;
  // An instance for each photo: its memory never shrinks, and a damaged file leaves it unusable.
  const decoder = await startEmscripten<MozJPEGModule>(createDecoder, decoderUrl, {
    printErr: (message: string) => {
      isCutShort ||= /premature end/i.test(message);
    },
  });
  const image = decoder.decode(bytes as BufferSource, false);
  if (!image || isCutShort) throw new InputError(DAMAGED);
  return { width: image.width, height: image.height, channels: 4, hasAlpha: false, samples: bytesOf(image.data) };
}
