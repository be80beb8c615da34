import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { getBlob } from '../../compute/core/store.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { gridToWorld, worldToGrid } from '../../compute/geometry/grid-frame.ts';
import { packGrid, unpackMask, unpackValues, withDenseAttribute } from '../../compute/geometry/voxel-dense.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { countDifferences, voxelsOf } from '../support/contents.ts';
import { folder, newJob, store } from '../support/workspace.ts';

const [dx, dy, dz] = [37, 35, 70];
const axes = [
  [0.8, 0.6, 0],
  [-0.6, 0.8, 0],
  [0, 0, 1],
];
const frame = { dims: [dx, dy, dz], origin: [10, 20, 30], voxelSize: [1, 2, 3], axes };
const random = seededRandom(1);
// The second slab is full, so one of its bricks is not stored.
const mask = Uint8Array.from(
  { length: dx * dy * dz },
  (_, at) => Math.floor(at / (dx * dy * 32)) === 1 || random() < 0.3,
);
const places = Uint32Array.from(mask, (isSet, at) => isSet * at);
const format = { name: 'place', type: 'uint32', components: 1 };
const grid = await packGrid(store, frame, mask, [{ format, values: places }]);

test('attribute values are in the order of slab, brick, row and bit', async () => {
  const key = (at) => {
    const [x, y, z] = [at % dx, Math.floor(at / dx) % dy, Math.floor(at / (dx * dy))];
    return [z >> 5, x >> 5, y >> 5, z & 31, y & 31, x & 31].reduce((sum, digit) => 32 * sum + digit);
  };
  const set = [...mask.keys()].filter((at) => mask[at]);
  expect(countDifferences(await voxelsOf(grid), set)).toBe(0);
  set.sort((a, b) => key(a) - key(b));
  expect(countDifferences(await getBlob(store, grid.attributes[0].values, Uint32Array), set)).toBe(0);
});

test.each([
  [0, 70],
  [31, 33],
  [-2, 3],
  [66, 75],
])('layers %i to %i unpack as they were packed', async (firstZ, endZ) => {
  const cut = (dense) =>
    Array.from({ length: dx * dy * (endZ - firstZ) }, (_, at) => dense[at + firstZ * dx * dy] ?? 0);
  const uncounted = { ...grid, slabVoxels: undefined };
  expect(countDifferences(await unpackMask(store, grid, firstZ, endZ), cut(mask))).toBe(0);
  expect(countDifferences(await unpackValues(store, uncounted, grid.attributes[0], firstZ, endZ), cut(places))).toBe(0);
});

test('an added attribute leaves the voxels shared', async () => {
  const triples = Uint8Array.from({ length: 3 * mask.length }, (_, at) => mask[Math.floor(at / 3)] * at);
  const colored = await withDenseAttribute(
    store,
    grid,
    { name: 'color', type: 'uint8', components: 3 },
    (firstZ, endZ) => triples.subarray(3 * dx * dy * firstZ, 3 * dx * dy * endZ),
  );
  expect(colored.slabs).toBe(grid.slabs);
  expect(countDifferences(await unpackValues(store, colored, colored.attributes[1]), triples)).toBe(0);
});

test('an oblique frame maps to the world and back', () => {
  expect(gridToWorld(frame, [5, 5, 1])).toEqual([8, 31, 33].map((value) => expect.closeTo(value, 12)));
  expect(worldToGrid(frame, [8, 31, 33])).toEqual([5, 5, 1].map((value) => expect.closeTo(value, 12)));
  expect(grid.bounds.min).toEqual([10 - 42, 20, 30].map((value) => expect.closeTo(value, 12)));
});

test("a project keeps a grid's axes, attributes and materials", async () => {
  const data = { ...grid, materials: [{ label: 3, name: 'Liver', color: [200, 90, 60] }] };
  const layer = { id: 'a', name: 'a', data, made: { type: 'file', path: 'a' }, units: 'mm', up: 'z', visible: true };
  const path = join(folder, 'grid.mwproj');
  await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(newJob(), { layers: [layer] }, outputs, path));
  const opened = (await openProject(newJob(), nodeFiles, path)).layers[0].data;
  expect(opened).toMatchObject({ axes, materials: data.materials, slabVoxels: grid.slabVoxels });
  expect(countDifferences(await unpackValues(store, opened, opened.attributes[0]), places)).toBe(0);
});
