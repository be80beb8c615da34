// Compresses slices for `dicomSeries`: RLE and lossless JPEG from their standards, and the rest with encoders.
import { createRequire } from 'node:module';
import type { SeriesOptions } from './dicom-file.ts';

type Compression = Required<Pick<SeriesOptions, 'syntax' | 'compress'>>;

function packBits(bytes: Uint8Array): Buffer {
  const packed: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    let run = 1;
    while (run < 128 && bytes[at + run] === bytes[at]) run++;
    const literal = run > 1 ? undefined : bytes.subarray(at, at + 5);
    packed.push(...(literal ? [literal.length - 1, ...literal] : [257 - run, bytes[at]]));
    at += literal?.length ?? run;
  }
  return Buffer.from(packed.length % 2 ? [...packed, 0] : packed);
}

export const RLE: Compression = {
  syntax: '1.2.840.10008.1.2.5',
  compress(stored) {
    const [high, low] = [8, 0].map((shift) => packBits(Uint8Array.from(stored, (value) => value >> shift)));
    const header = new Uint32Array(16);
    header.set([2, 64, 64 + high.length]);
    return [Buffer.concat([new Uint8Array(header.buffer), high, low])];
  },
};

/** Each size of difference has a code of five bits. The result comes in two fragments. */
export function losslessJpeg({ predictor = 1, restartRows = 0 } = {}): Compression {
  const compress: Compression['compress'] = (signed, columns, rows) => {
    const stored = new Uint16Array(signed.buffer);
    const segment = (marker: number, ...content: number[]): number[] => [
      255,
      marker,
      0,
      content.length + 2,
      ...content,
    ];
    const short = (value: number): number[] => [value >> 8, value & 255];
    const bytes = [
      ...[255, 0xd8],
      ...segment(0xc3, 16, ...short(rows), ...short(columns), 1, 1, 0x11, 0),
      ...segment(0xc4, 0, 0, 0, 0, 0, 17, ...new Array(11).fill(0), ...new Array(17).keys()),
      ...(restartRows ? segment(0xdd, ...short(restartRows * columns)) : []),
      ...segment(0xda, 1, 1, 0, predictor, 0, 0),
    ];
    let [pending, count] = [0, 0];
    const put = (value: number, bits: number): void => {
      pending = (pending << bits) | (value & ((1 << bits) - 1));
      for (count += bits; count >= 8; count -= 8)
        if (bytes[bytes.push((pending >> (count - 8)) & 255) - 1] === 255) bytes.push(0);
    };
    for (let at = 0; at < stored.length; at++) {
      const [x, row] = [at % columns, Math.floor(at / columns)];
      const y = restartRows ? row % restartRows : row;
      if (x === 0 && y === 0 && row > 0) {
        put(-1, -count & 7);
        bytes.push(255, 0xd0 + ((row / restartRows - 1) % 8));
      }
      const [a, b, c] = [stored[at - 1], stored[at - columns], stored[at - columns - 1]];
      const inner = [a, b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1), (a + b) >> 1][predictor - 1];
      const difference = ((stored[at] - (y === 0 ? (x === 0 ? 32_768 : a) : x === 0 ? b : inner)) << 16) >> 16;
      const size = 32 - Math.clz32(Math.abs(difference));
      put(size, 5);
      if (size < 16) put(difference < 0 ? difference - 1 : difference, size);
    }
    put(-1, -count & 7);
    const whole = Buffer.from([...bytes, 255, 0xd9]);
    return [whole.subarray(0, 40), whole.subarray(40)];
  };
  return { syntax: `1.2.840.10008.1.2.4.${predictor === 1 ? 70 : 57}`, compress };
}

async function cornerstone(name: string, className: string, syntax: string): Promise<Compression> {
  const library = await createRequire(import.meta.url)(`@cornerstonejs/codec-${name}/wasmjs`)({
    print: () => undefined,
  });
  const compress: Compression['compress'] = (stored, width, height) => {
    const encoder = new library[className]();
    const info = { width, height, bitsPerSample: 16, componentCount: 1, isSigned: true };
    encoder.getDecodedBuffer(info).set(new Uint8Array(stored.buffer));
    encoder.setDecompositions?.(2);
    encoder.encode();
    const bytes = Buffer.from(encoder.getEncodedBuffer());
    encoder.delete();
    return [bytes];
  };
  return { syntax, compress };
}

export const jpegLs = (): Promise<Compression> => cornerstone('charls', 'JpegLSEncoder', '1.2.840.10008.1.2.4.80');
export const jpeg2000 = (): Promise<Compression> => cornerstone('openjpeg', 'J2KEncoder', '1.2.840.10008.1.2.4.90');
