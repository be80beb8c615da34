import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import jpeg from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { PhotoFolder } from '../../compute/formats/photos/find-photos.ts';
import { readPhoto } from '../../compute/formats/photos/read-photo.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { tiffWithTags, WEBP, WEBP_PIXELS, webpTiff } from '../support/photos.ts';
import { file, folder } from '../support/workspace.ts';

const decoded = (bytes) => readPhoto(nodeFiles, file('a.tif', bytes));

test('a JPEG that lacks data is refused, and one with padding between its segments is not', async () => {
  const random = seededRandom(1);
  const { data } = jpeg.encode({ width: 64, height: 48, data: Buffer.alloc(64 * 48 * 4).map(() => 255 * random()) });
  const scanAt = data.indexOf(Buffer.of(0xff, 0xda));
  const padded = Buffer.concat([data.subarray(0, scanAt), Buffer.alloc(3), data.subarray(scanAt)]);
  expect((await decoded(padded)).raster.samples).toEqual((await decoded(data)).raster.samples);
  for (const whole of [data, padded])
    for (const ending of [Buffer.of(), whole.subarray(-2)])
      await expect(decoded(Buffer.concat([whole.subarray(0, -400), ending]))).rejects.toThrow('the image is damaged');
});

test('a JPEG with restart markers is refused if it lacks data midway', async () => {
  const random = seededRandom(2);
  const { data } = jpeg.encode({ width: 64, height: 8, data: Buffer.alloc(64 * 8 * 4).map(() => 255 * random()) });
  const scanAt = data.indexOf(Buffer.of(0xff, 0xda));
  const [head, scanHead, row] = [
    data.subarray(0, scanAt),
    data.subarray(scanAt, scanAt + 14),
    data.subarray(scanAt + 14, -2),
  ];
  head.writeUInt16BE(24, head.indexOf(Buffer.of(0xff, 0xc0)) + 5);
  const everyEightBlocks = Buffer.of(0xff, 0xdd, 0, 4, 0, 8);
  const withMiddle = (middle, padding) =>
    Buffer.concat([
      head,
      Buffer.alloc(padding),
      everyEightBlocks,
      scanHead,
      row,
      Buffer.of(0xff, 0xd0),
      middle,
      Buffer.of(0xff, 0xd1),
      row,
      data.subarray(-2),
    ]);
  expect((await decoded(withMiddle(row, 3))).raster.height).toBe(24);
  await expect(decoded(withMiddle(row.subarray(0, row.length / 2), 0))).rejects.toThrow('the image is damaged');
});

describe('TIFF', () => {
  const [WIDTH, HEIGHT] = [5, 3];
  const random = seededRandom(3);
  const tagsOf = (bits, bands) => ({
    256: [WIDTH],
    257: [HEIGHT],
    258: Array(bands).fill(bits),
    259: [8],
    262: [1],
    277: [bands],
  });
  const cases = [true, false].flatMap((isLittle) => [1, 3].map((bands) => ({ isLittle, bands })));

  test.each(cases)('undoes the predictor on whole samples: %o', async ({ isLittle, bands }) => {
    for (const bits of [8, 16, 32]) {
      const truth = Array.from({ length: WIDTH * HEIGHT * bands }, () => Math.floor(2 ** bits * random()));
      const strip = new DataView(new ArrayBuffer((truth.length * bits) / 8));
      for (const [at, value] of truth.entries())
        strip[`setUint${bits}`](
          (at * bits) / 8,
          value - (at % (WIDTH * bands) < bands ? 0 : truth[at - bands]),
          isLittle,
        );
      const { raster } = await decoded(
        tiffWithTags({ ...tagsOf(bits, bands), 317: [2] }, deflateSync(strip), isLittle),
      );
      expect([...raster.samples]).toEqual(truth);
    }
  });

  test.each(cases)('undoes the floating-point predictor: %o', async ({ isLittle, bands }) => {
    const rows = Array.from({ length: HEIGHT }, () =>
      Float32Array.from({ length: WIDTH * bands }, () => random() - 0.5),
    );
    // Each row has all its most significant bytes first, whatever the file's byte order, and then differences.
    const strip = rows.flatMap((row) => {
      const planes = [24, 16, 8, 0].flatMap((shift) => [...new Uint32Array(row.buffer)].map((word) => word >>> shift));
      return planes.map((byte, at) => byte - (planes[at - bands] ?? 0));
    });
    const tags = { ...tagsOf(32, bands), 317: [3], 339: Array(bands).fill(3) };
    const { raster } = await decoded(tiffWithTags(tags, deflateSync(Uint8Array.from(strip)), isLittle));
    expect([...raster.samples]).toEqual(rows.flatMap((row) => [...row]));
  });

  test('finds the strips of a big-endian file that has hundreds', async () => {
    const rows = Array.from({ length: 700 }, (_, row) => row);
    const tags = { 256: [1], 257: [700], 258: [8], 262: [1], 273: rows, 277: [1], 278: [1], 279: rows.map(() => 1) };
    const { raster } = await decoded(tiffWithTags(tags, Uint8Array.from(rows), false));
    expect([...raster.samples]).toEqual(rows.map((row) => row % 256));
  });

  test.each([3, 4] as const)('decodes WebP with %i channels', async (channels) => {
    const { header, raster } = await decoded(webpTiff(channels));
    expect([header.bands, header.isPicture, raster.hasAlpha]).toEqual([3, true, channels === 4]);
    expect([...raster.samples]).toEqual(WEBP_PIXELS.filter((_, at) => at % 4 < channels));
    await expect(decoded(webpTiff(channels).fill(7, webpTiff(channels).length - WEBP.length))).rejects.toThrow(
      'the image is damaged',
    );
  });

  test.each([
    ['unassociated alpha', 2, 2, [1000, 2000, 3000, 13_107], 3, [1000, 2000, 3000, 13_107]],
    ['associated alpha', 2, 1, [1000, 2000, 3000, 13_107], 3, [5000, 10_000, 15_000, 13_107]],
    ['a fourth band', 2, 0, [1000, 2000, 3000, 4000], 4, [1000, 2000, 3000, 4000]],
    ['alpha beside one band', 1, 2, [1000, 65_535], 1, [1000, 65_535]],
  ])('reads 16 bits with %s', async (_, photometric, extra, pixel, bands, samples) => {
    const tags = {
      256: [1],
      257: [1],
      258: pixel.map(() => 16),
      262: [photometric],
      277: [pixel.length],
      338: [extra],
    };
    const { header, raster } = await decoded(tiffWithTags(tags, new Uint8Array(Uint16Array.from(pixel).buffer)));
    expect([header.bands, header.isPicture, [...raster.samples]]).toEqual([bands, bands === 3, samples]);
  });
});

let folders = 0;
test.each([
  ['one file name in two folders', 'first/1.png second/1.png', '1.png', 'unclear unclear'],
  ['both folders', 'first/1.png second/1.png', 'first/1.jpg second/1.jpg', 'first/1.jpg second/1.jpg'],
  ['one folder of two', 'first/1.png second/1.png', 'first/1.png 1.png', 'first/1.png unclear'],
  ['a folder that the names begin with', 'shots/1.png other/1.png other/2.png', '1.png 2.png', '1.png missing missing'],
  ['a dropped folder', 'first/1.png second/2.png', '1.png 2.png', '1.png 2.png'],
  ['one label twice', '1 1 2', '1.png second/1.png 2.png', 'unclear unclear 2.png'],
  ['one whole name twice', '1.png 1.png', '1.png', 'unclear unclear'],
  ['a name with and without a folder', '1 second/1', '1.png second/1.png', '1.png second/1.png'],
  ['names that differ in extension', '1.jpg 1.tif', '1.jpg', '1.jpg unclear'],
  ['two photos for one label', '1', '1.jpg 1.tif', 'unclear'],
])('a photo serves one camera: %s', async (_, names, photos, expected) => {
  const own = `set-${folders++}/shots`;
  for (const name of photos.split(' ')) file(`${own}/${name}`, '');
  const matches = (await PhotoFolder.open(nodeFiles, join(folder, own))).match(names.split(' '));
  expect(matches).toEqual(
    expected.split(' ').map((word) => (word.includes('.') ? { path: join(folder, own, word) } : word)),
  );
});
