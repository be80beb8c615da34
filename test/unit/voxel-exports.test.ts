import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { folder, store, write } from '../support/workspace.ts';

const COLOR = { name: 'color', type: 'uint8', components: 3 };
const LABEL = { name: 'material', type: 'uint16', components: 1 };

/** Each voxel is x, y, z and its values. */
function gridOf(dims, voxels, format?) {
  const mask = new Uint8Array(dims[0] * dims[1] * dims[2]);
  const values = new Uint16Array(3 * mask.length);
  for (const [x, y, z, ...own] of voxels) {
    mask[x + dims[0] * (y + dims[1] * z)] = 1;
    values.set(own, own.length * (x + dims[0] * (y + dims[1] * z)));
  }
  return packGrid(store, { dims, origin: [0, 0, 0], voxelSize: [1, 1, 1] }, mask, format ? [{ format, values }] : []);
}

/** The scene's voxels as x, y, z, red, green, blue. */
function readVox(path) {
  const bytes = readFileSync(path);
  expect([bytes.toString('latin1', 0, 4), bytes.readInt32LE(16)]).toEqual(['VOX ', bytes.length - 20]);
  const chunks = { SIZE: [], XYZI: [], nTRN: [], nGRP: [], nSHP: [], RGBA: [] };
  for (let at = 20; at < bytes.length; at += 12 + bytes.readInt32LE(at + 4))
    chunks[bytes.toString('latin1', at, at + 4)].push(bytes.subarray(at + 12, at + 12 + bytes.readInt32LE(at + 4)));
  const node = (kind, id) => chunks[kind].find((chunk) => chunk.readInt32LE(0) === id);
  const group = node('nGRP', node('nTRN', 0).readInt32LE(8));
  return Array.from({ length: group.readInt32LE(8) }, (_, child) =>
    node('nTRN', group.readInt32LE(12 + 4 * child)),
  ).flatMap((transform) => {
    const model = node('nSHP', transform.readInt32LE(8)).readInt32LE(12);
    const centre = transform
      .toString('latin1', 38, 38 + transform.readInt32LE(34))
      .split(' ')
      .map(Number);
    return Array.from({ length: chunks.XYZI[model].readInt32LE(0) }, (_, index) => {
      const voxel = chunks.XYZI[model].subarray(4 + 4 * index);
      const place = centre.map(
        (middle, axis) => middle + voxel[axis] - (chunks.SIZE[model].readInt32LE(4 * axis) >> 1),
      );
      return [...place, ...chunks.RGBA[0].subarray(4 * voxel[3] - 4, 4 * voxel[3] - 1)];
    });
  });
}

const sorted = (rows) => rows.map(String).sort();

test.each([
  ['z', ([x, y, z]) => [x - 150, y - 2, z]],
  ['y', ([x, y, z]) => [x - 150, 260 - z - 130, y]],
])('a .vox of over 256 a side, with %s up, is a scene of models that fit together', async (up, place) => {
  const voxels = [
    [0, 0, 0, 255, 0, 0],
    [255, 4, 255, 0, 9, 200],
    [256, 1, 3, 255, 0, 0],
    [300, 2, 260, 7, 7, 7],
    [3, 3, 256, 90, 80, 70],
  ];
  const { path, warnings } = await write(await gridOf([301, 5, 261], voxels, COLOR), 'scene.vox', { up });
  expect(sorted(readVox(path))).toEqual(sorted(voxels.map((voxel) => [...place(voxel), ...voxel.slice(3)])));
  expect(warnings).toEqual([]);
});

test('thousands of colours become 255 that are near them', async () => {
  const random = seededRandom(1);
  const voxels = Array.from({ length: 4096 }, (_, at) => [
    at & 63,
    at >> 6,
    0,
    4 * (at & 63),
    4 * (at >> 6),
    Math.floor(8 * random()),
  ]);
  const written = readVox((await write(await gridOf([64, 64, 1], voxels, COLOR), 'many.vox')).path);
  const errors = written.map(([x, y, , red, green]) => Math.hypot(red - 4 * (x + 32), green - 4 * (y + 32)));
  expect(written).toHaveLength(4096);
  expect(Math.max(...errors)).toBeLessThan(20);
});

test('labels take their own colours in a .vox', async () => {
  const materials = [
    { label: 2, name: 'a', color: [1, 2, 3] },
    { label: 900, name: 'b', color: [4, 5, 6] },
  ];
  const grid = {
    ...(await gridOf(
      [2, 1, 1],
      [
        [0, 0, 0, 900],
        [1, 0, 0, 2],
      ],
      LABEL,
    )),
    materials,
  };
  expect(readVox((await write(grid, 'labels.vox')).path)).toEqual([
    [-1, 0, 0, 4, 5, 6],
    [0, 0, 0, 1, 2, 3],
  ]);
});

test.each([
  ['a mask', undefined, [], [255]],
  ['labels', LABEL, [900], [900]],
  ['colours', COLOR, [9, 8, 7], [9, 8, 7]],
])('a stack of %s has an image for each z, with y upwards', async (name, format, values, pixel) => {
  await write(await gridOf([3, 2, 34], [[2, 0, 33, ...values]], format), `${name}/slice_0000.png`);
  const images = readdirSync(join(folder, name))
    .sort()
    .map((slice) => [...decode(readFileSync(join(folder, name, slice))).data]);
  const blank = Array(5 * pixel.length).fill(0);
  expect(images).toEqual([...Array(33).fill([...blank, ...pixel.map(() => 0)]), [...blank, ...pixel]]);
});

test('a name with no number gets a view through the stack, and the slices beside it', async () => {
  const { path } = await write(
    await gridOf(
      [2, 1, 2],
      [
        [0, 0, 0],
        [0, 0, 1],
        [1, 0, 1],
      ],
    ),
    'named/part.png',
  );
  expect(readdirSync(join(folder, 'named')).sort()).toEqual(['part.png', 'part_0000.png', 'part_0001.png']);
  expect([...decode(readFileSync(path)).data]).toEqual([255, 128]);
});
