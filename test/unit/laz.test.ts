import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { previewFile } from '../../compute/formats/read-model.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

/** Written by laspy with laz-rs: 110,000 points in three chunks, whose values are those of `FIELDS`. */
const fixture = (format) => fileURLToPath(new URL(`../fixtures/grid-format-${format}.laz`, import.meta.url));
const FIELDS = {
  position: (i) => [
    500_000 + 0.01 * (10 * (i % 400)),
    4_500_000 + 0.01 * (10 * Math.floor(i / 400)),
    0.01 * Math.floor(i / 1000),
  ],
  intensity: (i) => Math.floor(i / 100),
  gps_time: (i) => 3e8 + i / 4,
  color: (i) => [Math.floor(i / 400), 0, 0],
  band: (i) => Math.floor(i / 7000),
};

test.each([3, 7])('point format %i is decoded, and exported as plain LAS', async (format) => {
  const { path, warnings } = await write((await read(fixture(format))).data, 'plain.las');
  expect([readFileSync(path)[104], readFileSync(path).includes('laszip'), warnings]).toEqual([format, false, []]);
  const { data } = await read(path);
  for (const [name, valueAt] of Object.entries(FIELDS)) {
    const expected = Array.from({ length: 110_000 }, (_, i) => valueAt(i)).flat();
    expect(countDifferences(await valuesOf(data, name), expected), name).toBe(0);
  }
});

test('a preview takes points from every chunk', async () => {
  const { data } = await previewFile(newJob(), nodeFiles, fixture(7), 3000);
  const chunks = (await valuesOf(data, 'gps_time')).map((time) => Math.floor((4 * (time - 3e8)) / 50_000));
  expect([0, 1, 2].map((chunk) => chunks.filter((found) => found === chunk).length)).toEqual([1000, 1000, 1000]);
});

test.each([
  [
    'cut short',
    (bytes) => bytes.subarray(0, bytes.length - 100),
    'promises 110,000 points, but it ends before its table',
  ],
  ['that claims too many points', (bytes) => bytes.fill(0xee, 107, 111), 'but it holds 150,000'],
  ['with waveforms', (bytes) => bytes.fill(0x84, 104, 105).fill(70, 105, 106), 'LAZ with waveforms'],
])('a file %s is refused', async (_, damage, message) => {
  await expect(read(file('bad.laz', damage(readFileSync(fixture(3)))))).rejects.toThrow(message);
});

test('damaged chunks give points or a plain message', async () => {
  const random = seededRandom(2);
  for (let round = 0; round < 6; round++) {
    const bytes = readFileSync(fixture(round % 2 ? 3 : 7));
    const start = bytes.readUInt32LE(96) + 8;
    for (let n = 0; n < 4; n++) bytes[start + Math.floor(200 * random())] = 256 * random();
    const outcome = await read(file('noisy.laz', bytes)).then(({ data }) => data.pointCount, String);
    expect(String(outcome)).toMatch(/^110000$|compressed points are damaged$/);
  }
});

test.skipIf(!hasRealFiles)(
  'a real LAZ file unpacks to the bytes of its LAS twin, and COPC loses its index',
  async () => {
    const exported = async (name) => readFileSync((await write((await read(realFile(name))).data, 'out.las')).path);
    const points = (bytes) => bytes.subarray(bytes.readUInt32LE(96));
    expect(
      points(await exported('clouds/simple.laz')).equals(points(readFileSync(realFile('clouds/simple.las')))),
    ).toBe(true);
    const copc = await exported('clouds/1.2-with-color.copc.laz');
    expect([copc.includes('copc'), copc.includes('LASF_Projection'), points(copc).length]).toEqual([
      false,
      true,
      1065 * 36,
    ]);
  },
);
