import { expect, test } from 'vitest';
import { cloud as cloudSchema } from '../../compute/formats/project/schema/cloud.ts';
import { columnValues, fullBrightness, readColumn } from '../../compute/geometry/attribute.ts';
import { boundsOfPoints } from '../../compute/geometry/bounds.ts';
import { keepPoints } from '../../compute/geometry/cloud/keep-points.ts';
import { column, numberedCloud, terrain } from '../support/clouds.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { newJob, read, store, write } from '../support/workspace.ts';

const COUNT = 70_000;
const points = terrain(COUNT);
const colors = new Uint16Array(3 * COUNT).map((_, at) => (Math.floor(at / 3) % 7 === 3 ? 200 : 60_000));
const cloud = await numberedCloud(points, [column('color', 'uint16', colors, 3)]);

async function keepEverySeventh(from) {
  const ids = from.attributes.find(({ name }) => name === 'id');
  return keepPoints(newJob(), from, async ({ first, count }) =>
    Uint8Array.from(columnValues(await readColumn(store, ids, first, count)), (id) => (id % 7 === 3 ? 255 : 0)),
  );
}

test('kept points have their exact coordinates, attributes, bounds and order', async () => {
  const kept = await keepEverySeventh(cloud);
  const expected = points.filter((_, at) => Math.floor(at / 3) % 7 === 3);
  expect(cloudSchema.safeParse(kept).success).toBe(true);
  expect(kept.bounds).toEqual(boundsOfPoints(expected));
  expect(kept.attributes[0].range).toEqual([3, COUNT - 4]);
  expect(fullBrightness(kept.attributes[1])).toBe(65_535);
  const { data } = await read((await write(kept, 'kept.ply')).path);
  expect(countDifferences(await valuesOf(data, 'position'), expected)).toBe(0);
  expect((await valuesOf(data, 'id')).every((id, at) => id === 7 * at + 3)).toBe(true);
});

test('a part of a LAS file is written with its scale, offset and own count', async () => {
  const { data } = await read((await write(cloud, 'all.las')).path);
  const part = (await read((await write(await keepEverySeventh(data), 'part.las')).path)).data;
  expect([part.pointCount, part.coordinates.scaling]).toEqual([COUNT / 7, data.coordinates.scaling]);
  const expected = (await valuesOf(data, 'position')).filter((_, at) => Math.floor(at / 3) % 7 === 3);
  expect(countDifferences(await valuesOf(part, 'position'), expected)).toBe(0);
});

test('whole chunks are kept or dropped, down to none', async () => {
  expect(await keepPoints(newJob(), cloud, () => true)).toBe(cloud);
  expect(await keepPoints(newJob(), cloud, () => false)).toMatchObject({ pointCount: 0, bounds: null, chunks: [] });
  const second = await keepPoints(newJob(), cloud, (_, index) => index === 1);
  expect(second.chunks).toEqual([{ ...cloud.chunks[1], first: 0 }]);
});
