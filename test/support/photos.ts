import { encode } from 'fast-png';
import jpeg from 'jpeg-js';

export type Painter = (u: number, v: number) => number[];

/** The painter's bands at each pixel's centre. */
export function paint<T extends { [index: number]: number }>(
  arrayType: { from(values: number[]): T },
  width: number,
  height: number,
  painter: Painter,
) {
  const pixels = Array.from({ length: width * height }, (_, at) =>
    painter((at % width) + 0.5, Math.floor(at / width) + 0.5),
  );
  return arrayType.from(pixels.flat());
}

export function pngOf(width: number, height: number, painter: Painter, depth: 8 | 16 = 8) {
  const data = depth === 8 ? paint(Uint8Array, width, height, painter) : paint(Uint16Array, width, height, painter);
  return encode({ width, height, data, depth, channels: data.length / (width * height) });
}

/** `segments` are a marker and its content each. */
export function jpegOf(width: number, height: number, painter: Painter, segments: [number, Uint8Array][] = []) {
  const data = paint(Uint8Array, width, height, (u, v) => [...painter(u, v), 255]);
  const bytes = jpeg.encode({ width, height, data }, 98).data;
  const extra = segments.flatMap(([marker, content]) => [
    Uint8Array.of(0xff, marker, (content.length + 2) >> 8, content.length + 2),
    content,
  ]);
  return Buffer.concat([bytes.subarray(0, 2), ...extra, bytes.subarray(2)]);
}

/** A big-endian EXIF segment with a maker of three letters. */
export function exifSegment(make: string, orientation: number): [number, Uint8Array] {
  const entries = `\x01\x0f\0\x02\0\0\0\x04${make}\0\x01\x12\0\x03\0\0\0\x01\0${String.fromCharCode(orientation)}\0\0`;
  return [0xe1, Buffer.from(`Exif\0\0MM\0*\0\0\0\x08\0\x02${entries}\0\0\0\0`, 'latin1')];
}

/** Two pixels each way, made without loss by libwebp. */
export const WEBP_PIXELS = [200, 100, 50, 255, 1, 2, 3, 128, 250, 0, 9, 255, 7, 77, 177, 255];
export const WEBP = Buffer.from(
  'UklGRjoAAABXRUJQVlA4TC0AAAAvAUAAEB8gICFTcsIoQgKi8X+SW5KQgMhmO2SgJCAhPJflgllvsgQ/QIjofwgA',
  'base64',
);

/** A TIFF whose tags are all 16-bit numbers. It is one strip, unless the tags give offsets into `strip`. */
export function tiffWithTags(tags: Record<number, number[]>, strip: Uint8Array, isLittle = true) {
  const start = 256 + 2 * Object.values(tags).flat().length;
  const offsets = (tags[273] ?? [0]).map((offset) => start + offset);
  const entries = Object.entries({ 279: [strip.length], 278: tags[257], ...tags, 273: offsets });
  const head = new DataView(new ArrayBuffer(start));
  head.setUint16(0, isLittle ? 0x4949 : 0x4d4d);
  head.setUint16(2, 42, isLittle);
  head.setUint32(4, 8, isLittle);
  head.setUint16(8, entries.length, isLittle);
  let spare = 256;
  for (const [index, [tag, values]] of entries.entries()) {
    const at = 10 + 12 * index;
    head.setUint16(at, Number(tag), isLittle);
    head.setUint16(at + 2, 3, isLittle);
    head.setUint32(at + 4, values.length, isLittle);
    if (values.length > 2) head.setUint32(at + 8, spare, isLittle);
    for (const [i, value] of values.entries())
      head.setUint16((values.length > 2 ? spare : at + 8) + 2 * i, value, isLittle);
    if (values.length > 2) spare += 2 * values.length;
  }
  return Buffer.concat([new Uint8Array(head.buffer), strip]);
}

export function webpTiff(channels: 3 | 4) {
  const tags = { 256: [2], 257: [2], 258: Array(channels).fill(8), 259: [50_001], 262: [2], 277: [channels] };
  return tiffWithTags(channels === 4 ? { ...tags, 338: [2] } : tags, WEBP);
}

/** An uncompressed TIFF of interleaved bands. */
export function tiffOf(
  width: number,
  height: number,
  samples: Uint8Array | Uint16Array | Float32Array | Float64Array,
  noData?: string,
) {
  const bands = samples.length / (width * height);
  const format = samples.BYTES_PER_ELEMENT > 2 ? 3 : 1;
  const entries: [number, number[] | string][] = [
    [256, [width]],
    [257, [height]],
    [258, Array(bands).fill(8 * samples.BYTES_PER_ELEMENT)],
    [259, [1]],
    [262, [bands === 3 ? 2 : 1]],
    [273, [512]],
    [277, [bands]],
    [278, [height]],
    [279, [samples.byteLength]],
    [339, Array(bands).fill(format)],
    ...(noData ? [[42_113, `${noData}\0`] as [number, string]] : []),
  ];
  const head = Buffer.alloc(512);
  head.write('II*\0\x08', 'latin1');
  head.writeUInt16LE(entries.length, 8);
  let spare = 256;
  for (const [index, [tag, values]] of entries.entries()) {
    const content = Buffer.from(typeof values === 'string' ? values : new Uint8Array(Uint32Array.from(values).buffer));
    const at = 10 + 12 * index;
    head.writeUInt16LE(tag, at);
    head.writeUInt16LE(typeof values === 'string' ? 2 : 4, at + 2);
    head.writeUInt32LE(values.length, at + 4);
    content.copy(head, content.length > 4 ? spare : at + 8);
    if (content.length <= 4) continue;
    head.writeUInt32LE(spare, at + 8);
    spare += content.length;
  }
  return Buffer.concat([head, new Uint8Array(samples.buffer)]);
}

/**
 * The APP1 segments of a FLIR radiometric JPEG, with the constants of a FLIR SC660. `settings` are the emissivity and
 * the distance; everything is at 20 °C and half humid. Cameras store their counts plainly or in a PNG of either order.
 */
export function flirSegments(
  width: number,
  height: number,
  counts: Uint16Array,
  [emissivity, distance, windowTransmission = 1]: number[],
  storage: 'plain' | 'png' | 'swapped png' = 'plain',
): [number, Uint8Array][] {
  const camera = Buffer.alloc(0x400);
  const floats = {
    32: [emissivity, distance, 293.15, 293.15, 293.15, windowTransmission, 0, 0.5],
    88: [21_106.77, 1501, 1],
    112: [0.006569, 0.01262, -0.002276, -0.00667, 1.9],
    780: [0.012545258],
  };
  for (const [at, values] of Object.entries(floats))
    camera.set(new Uint8Array(Float32Array.from(values).buffer), Number(at));
  camera.writeInt32LE(-7340, 0x308);
  camera[0] = 2;
  const data = storage === 'swapped png' ? counts.map((count) => (count << 8) | (count >> 8)) : counts;
  const raw = Buffer.concat([
    new Uint8Array(Uint16Array.of(2, width, height, ...Array(13).fill(0)).buffer),
    storage === 'plain' ? new Uint8Array(counts.buffer) : encode({ width, height, data, depth: 16, channels: 1 }),
  ]);
  const head = Buffer.alloc(128);
  head.write('FFF\0');
  const words = { 20: 100, 24: 64, 28: 2, 64: 0x20_0001, 76: 128, 80: camera.length };
  for (const [at, word] of Object.entries({ ...words, 96: 0x1_0002, 108: 128 + camera.length, 112: raw.length }))
    head.writeUInt32BE(word, Number(at));
  const block = Buffer.concat([head, camera, raw]);
  const last = Math.floor(block.length / 4000);
  return Array.from({ length: last + 1 }, (_, index) => [
    0xe1,
    Buffer.concat([
      Buffer.from('FLIR\0\x01'),
      Uint8Array.of(index, last),
      block.subarray(4000 * index, 4000 * (index + 1)),
    ]),
  ]);
}
