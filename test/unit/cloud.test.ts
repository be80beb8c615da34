import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { blobsIn, getBlob } from '../../compute/core/store.ts';
import { sizeOf } from '../../compute/geometry/bounds.ts';
import { CHUNK_POINTS } from '../../compute/geometry/cloud/cloud.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { file, newJob, read, store, write } from '../support/workspace.ts';

const random = seededRandom(5);

function surveyPoints(count) {
  return Float64Array.from(
    { length: 3 * count },
    (_, at) => [500_000, 4_500_000, 100][at % 3] + Math.round([1e6, 1e6, 2e4][at % 3] * random()) / 1000,
  );
}

describe('a shuffled cloud too large for one sort', async () => {
  const count = 1_300_000;
  const points = surveyPoints(count);
  const tags = Uint32Array.from({ length: count }, (_, index) => index);
  const columns = [{ name: 'tag', type: 'uint32', components: 1, bytes: bytesOf(tags) }];
  const cloud = await buildCloudFromColumns(newJob(), points, columns);
  const leftInStore = readdirSync(store.folder);

  test('is cut into full, compact chunks that hardly overlap', () => {
    expect(Math.max(...cloud.chunks.map((chunk) => chunk.count))).toBeLessThanOrEqual(CHUNK_POINTS);
    expect(cloud.chunks.length).toBeLessThan((2.5 * count) / CHUNK_POINTS);
    const sides = cloud.chunks.map(sizeOf);
    expect(sides.reduce((area, [x, y]) => area + x * y, 0)).toBeLessThan(1.01e6);
    expect(Math.max(...sides.map(([x, y]) => Math.max(x / y, y / x)))).toBeLessThan(3);
  });

  test('keeps each point with its attributes, its source index and its place to 0.01 mm', async () => {
    const sourceIndices = await getBlob(store, cloud.sourceIndices, Uint32Array);
    const positions = await getBlob(store, cloud.positions, Float32Array);
    expect(countDifferences(await getBlob(store, cloud.attributes[0].values, Uint32Array), sourceIndices)).toBe(0);
    expect(countDifferences(sourceIndices.toSorted(), tags)).toBe(0);
    let worst = 0;
    for (const { first, count, origin } of cloud.chunks) {
      for (let at = 3 * first; at < 3 * (first + count); at++) {
        worst = Math.max(
          worst,
          Math.abs(origin[at % 3] + positions[at] - points[3 * sourceIndices[Math.floor(at / 3)] + (at % 3)]),
        );
      }
    }
    expect(worst).toBeLessThan(1e-5);
  });

  test('gets the same chunks under any memory budget, and leaves no scratch files', async () => {
    expect((await buildCloudFromColumns(newJob({ memoryMb: 16 }), points, columns)).chunks).toEqual(cloud.chunks);
    expect(leftInStore.sort()).toEqual(
      blobsIn(cloud)
        .map(({ blob }) => blob)
        .sort(),
    );
  });

  test('is written in its source order with its exact coordinates', async () => {
    const bytes = readFileSync((await write(cloud, 'large.ply')).path);
    const body = bytes.subarray(bytes.length - 28 * count);
    expect(
      countDifferences(
        points.map((_, at) => body.readDoubleLE(28 * Math.floor(at / 3) + 8 * (at % 3))),
        points,
      ),
    ).toBe(0);
    expect(
      countDifferences(
        tags.map((index) => body.readUInt32LE(28 * index + 24)),
        tags,
      ),
    ).toBe(0);
  });
});

test('more copies of one point than a sort holds are still chunked', async () => {
  const cloud = await buildCloudFromColumns(newJob(), new Float64Array(3 * 1_100_000).fill(7));
  expect(cloud.chunks.reduce((sum, chunk) => sum + chunk.count, 0)).toBe(1_100_000);
  expect(Math.max(...cloud.chunks.map((chunk) => chunk.count))).toBe(CHUNK_POINTS);
});

test('a stray point at zero gets a chunk of its own', async () => {
  const cloud = await buildCloudFromColumns(newJob(), Float64Array.of(...surveyPoints(3000), 0, 0, 0));
  expect(cloud.chunks.map(({ count }) => count).sort()).toEqual([1, 3000]);
});

describe('a PLY cloud', () => {
  const header = (count) =>
    `ply\nformat ascii 1.0\nelement vertex ${count}\n${['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue', 'float Heat', 'uchar classification'].map((words) => `property ${words}\n`).join('')}end_header\n`;
  const text = `${header(3)}500000.001 4500000.001 9.5 255 0 10 -1.25 6\nnan 0 0 1 1 1 1 1\n500010 4500020.002 9 1 2 3 0.5 2\n`;

  test.each([
    ['a.ply', {}],
    ['b.ply', { text: true }],
    ['c.las', {}],
  ])('keeps survey digits and attributes through %s %j', async (name, options) => {
    const { data, warnings } = await read(file('cloud.ply', text));
    expect(warnings).toEqual(['dropped 1 point with NaN or infinite coordinates']);
    const again = (await read((await write(data, name, options)).path)).data;
    expect(await valuesOf(again, 'position')).toEqual(
      [500000.001, 4500000.001, 9.5, 500010, 4500020.002, 9].map((value) => expect.closeTo(value, 8)),
    );
    expect(await valuesOf(again, 'color')).toEqual(
      [255, 0, 10, 1, 2, 3].map((value) => value * (name.endsWith('las') ? 257 : 1)),
    );
    expect([await valuesOf(again, 'Heat'), await valuesOf(again, 'classification')]).toEqual([
      [-1.25, 0.5],
      [6, 2],
    ]);
  });

  test('refuses a value that its type cannot hold', async () => {
    await expect(read(file('range.ply', text.replace('255', '256')))).rejects.toThrow(
      'line 13: 256 is out of range for "red"',
    );
  });

  test.each(['none.ply', 'none.las'])('of no points round-trips through %s', async (name) => {
    const { data } = await read((await write((await read(file('zero.ply', header(0)))).data, name)).path);
    expect([data.pointCount, data.bounds]).toEqual([0, null]);
  });
});
