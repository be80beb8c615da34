// From one frame's bytes to its pixels.

import { InputError } from '../../core/errors.ts';
import { asNumbers, dataViewOf, type NumberArray } from '../../core/scalars.ts';
import { factoryInScript, startEmscripten } from '../../parallel/wasm.ts';
import { sourceOfBytes } from '../io/files.ts';
import { swapBytes } from '../volume/volume.ts';
import { decodeLosslessJpeg } from './lossless-jpeg.ts';
import type { Coding, PixelFormat } from './pixel-format.ts';

const RLE_HEADER_BYTES = 64;

/** Each pixel's value is in its lowest `bits` bits, by default the header's. Valid until the next frame. */
type Decoded = { pixels: NumberArray; bits?: number };
export type FrameDecoder = (bytes: Uint8Array, format: PixelFormat) => Decoded | Promise<Decoded>;

/** The class that both of Cornerstone's codecs have. */
interface CornerstoneDecoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getFrameInfo(): { width: number; height: number; bitsPerSample: number; componentCount: number };
  getDecodedBuffer(): Uint8Array;
}

/** Each starts a decoder, which loads its library only then. */
export const DECODERS: Record<Coding, () => Promise<FrameDecoder>> = {
  'little-endian': async () => (bytes, format) => plain(bytes, format.bytes),
  'big-endian': async () => (bytes, format) => plain(swapBytes(bytes, format.bytes), format.bytes),
  RLE: async () => (bytes, format) => plain(expandRuns(bytes, format), format.bytes),
  async JPEG() {
    const { decodeJpeg } = await import('../images/jpeg.ts');
    return async (bytes, format) => {
      if ((await jpegPrecision(bytes, format)) > 8)
        throw new InputError('it is lossy JPEG of 12 bits, which is not read; ask for an uncompressed export');
      const { samples } = await decodeJpeg(bytes);
      return { pixels: new Uint8Array(samples.length / 4).map((_, pixel) => samples[4 * pixel]) };
    };
  },
  'lossless JPEG': async () => async (bytes, format) => {
    await jpegPrecision(bytes, format);
    return { pixels: decodeLosslessJpeg(bytes) };
  },
  'JPEG-LS': async () =>
    cornerstoneDecoder(
      await import('@cornerstonejs/codec-charls/decodewasmjs?raw'),
      await import('@cornerstonejs/codec-charls/decodewasm?url&inline'),
      ['CharLSWASM', 'JpegLSDecoder'],
    ),
  'JPEG 2000': async () =>
    cornerstoneDecoder(
      await import('@cornerstonejs/codec-openjpeg/decodewasmjs?raw'),
      await import('@cornerstonejs/codec-openjpeg/decodewasm?url&inline'),
      ['OpenJPEGWASM', 'J2KDecoder'],
    ),
};

function plain(bytes: Uint8Array, pixelBytes: number): Decoded {
  return { pixels: asNumbers(pixelBytes === 1 ? 'uint8' : pixelBytes === 2 ? 'uint16' : 'uint32', bytes) };
}

function checkSize(width: number, height: number, { columns, rows }: PixelFormat): void {
  if (width !== columns || height !== rows)
    throw new InputError('its pixels are damaged, or not of the size that it states');
}

/** The bits of a JPEG's samples. The size is checked before a decoder sets memory aside for it. */
async function jpegPrecision(bytes: Uint8Array, format: PixelFormat): Promise<number> {
  const { jpegSegments } = await import('../images/jpeg.ts');
  const [{ head }] = (await jpegSegments(sourceOfBytes(bytes))).slice(-1);
  checkSize(dataViewOf(head).getUint16(3), dataViewOf(head).getUint16(1), format);
  return head[0];
}

async function cornerstoneDecoder(
  script: { default: string },
  wasm: { default: string },
  [factoryName, className]: string[],
): Promise<FrameDecoder> {
  const factory = factoryInScript<Record<string, new () => CornerstoneDecoder>>(script.default, factoryName);
  let isFaulty = false;
  const library = await startEmscripten(factory, wasm.default, {
    print: (line) => {
      isFaulty ||= line.includes('[ERROR]');
    },
  });
  const decoder = new library[className]();
  return (bytes, format) => {
    decoder.getEncodedBuffer(bytes.length).set(bytes);
    decoder.decode();
    const { width, height, bitsPerSample } = decoder.getFrameInfo();
    checkSize(isFaulty ? 0 : width, height, format);
    // JPEG 2000 knows its own depth, which for lossy data may be more than the header's.
    const bits = format.coding === 'JPEG 2000' ? bitsPerSample : undefined;
    return { ...plain(decoder.getDecodedBuffer(), Math.ceil(bitsPerSample / 8)), bits };
  };
}

/** Each byte of a pixel has a segment of its own in PackBits, the most significant first. */
function expandRuns(packed: Uint8Array, { columns, rows, bytes }: PixelFormat): Uint8Array {
  const header = dataViewOf(packed.subarray(0, RLE_HEADER_BYTES));
  const pixels = new Uint8Array(columns * rows * bytes);
  if (header.getUint32(0, true) !== bytes) throw new RangeError();
  for (let segment = 0; segment < bytes; segment++) {
    let from = header.getUint32(4 + 4 * segment, true);
    const end = segment + 1 < bytes ? Math.min(packed.length, header.getUint32(8 + 4 * segment, true)) : packed.length;
    for (let to = bytes - 1 - segment; to < pixels.length; ) {
      if (from + 1 >= end) throw new RangeError();
      const code = packed[from++];
      if (code < 128) for (let left = code + 1; left > 0; left--, to += bytes) pixels[to] = packed[from++];
      else if (code > 128) {
        const value = packed[from++];
        for (let left = 257 - code; left > 0; left--, to += bytes) pixels[to] = value;
      }
    }
  }
  return pixels;
}
