import { expect, test } from 'vitest';
import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { voxelVolume } from '../../compute/geometry/grid-frame.ts';
import { cube } from '../support/shapes.ts';
import { edit, frameOf, gridOf, valuesAt } from '../support/solids.ts';
import {
  asItIs,
  box,
  diagonal,
  finned,
  meshOf,
  partSizes,
  rod,
  rodArea,
  shell,
  slanted,
} from '../support/thin-parts.ts';

const CUBE = box([0, 0, 0], [40, 40, 40]);
const expectNear = (value: number, truth: number, share: number) =>
  expect(Math.abs(value / truth - 1)).toBeLessThan(share);
const noise = (x: number, y: number) => ((Math.abs(Math.sin(12_989.8 * x + 78_233.1 * y)) * 43_758.5) % 1) - 0.5;
/** Each face is rough by 0.05 either way. */
const rough = (thickness: number) =>
  cube(24, ([x, y, z]) => [10 * x, 10 * y, thickness * z + 0.2 * (z - 0.5) * noise(x + Number(z > 0.5), y)]);

test.each<[string, RawMesh[], number, number]>([
  ['a fin', finned(0.2), 0.2, 480],
  ['a foil', finned(0.002), 0.002, 4.8],
  ['a fin just under the limit', finned(0.75), 0.75, 1800],
  ['a fin that is sunk into its body', [CUBE, box([10, 20, 5], [100, 20.2, 35])], 0.2, 360],
  ['a part that is there twice', [...finned(0.2), ...finned(0.2)], 0.2, 480],
  ['a ribbon', [CUBE, box([40, 20, 20], [100, 20.2, 21])], 0.2, 12],
  ['a round wire', [CUBE, rod(0.05, 16, 39, 100, 20, 20)], 0.098, 60 * rodArea(0.05, 16)],
  ['a curved shell', shell(20, 0.1), 0.1, 4 * Math.PI * 19.95 ** 2 * 0.1],
])('Thickness finds %s, with its true thickness and volume', async (_, parts, thickness, volume) => {
  for (const place of [asItIs, slanted]) {
    const { data, facts } = await edit('thickness', [await meshOf(parts, place)], { thinnerThan: 0.8, resolution: 48 });
    expectNear(facts.thinVolume, volume, 0.04);
    expectNear(facts.leastThickness, thickness, 0.06);
    expectNear(data.attributes[0].range[0], thickness, 0.06);
    expect((await partSizes(data, 'faces')).length).toBe(1);
  }
});

test("a fin's voxels all show its thickness, and its body's show theirs", async () => {
  const { data } = await edit('thickness', [await meshOf(finned(0.2))], { resolution: 60 });
  const values = await valuesAt(data, 'thickness');
  expect(values.filter(([[x], [value]]) => x > 42 && Math.abs(value - 0.2) > 1e-3)).toEqual([]);
  expect(values.filter(([[x], [value]]) => x < 38 && Math.abs(value - 40) > 2)).toEqual([]);
});

test.each<[string, RawMesh[], number]>([
  ['a cube', [CUBE], 40],
  ['a prism with edges of 60°', [rod(20, 3, 0, 50)], 20],
  ['a fin of just the limit', finned(0.8), 0.8],
  ['thin sheets that lie on one another', [0, 1, 2, 3].map((at) => box([0, 0, at / 2], [40, 40, at / 2 + 0.5])), 2],
])('%s passes, sharp edges and all', async (_, parts, thickness) => {
  for (const place of [asItIs, slanted]) {
    const { facts } = await edit('thickness', [await meshOf(parts, place)], { thinnerThan: 0.8, resolution: 80 });
    expect(facts.thinVolume).toBe(0);
    expectNear(facts.leastThickness, thickness, 0.07);
  }
});

test('a rough plate passes or fails by its thickness, not by its roughness', async () => {
  const parameters = { thinnerThan: 0.8, resolution: 32 };
  expect((await edit('thickness', [await meshOf([rough(1.05)], slanted)], parameters)).facts.thinVolume).toBe(0);
  expectNear((await edit('thickness', [await meshOf([rough(0.5)], slanted)], parameters)).facts.thinVolume, 50, 0.04);
});

test('the edges of a box of voxels are not thin, and its fin is', async () => {
  for (const place of [asItIs, diagonal, slanted]) {
    const inBox = (point) => place(point).every((value) => Math.abs(value) < 13.7);
    expect(
      (await edit('thickness', [await gridOf(frameOf([48, 48, 48]), inBox)], { thinnerThan: 20 })).facts.thinVolume,
    ).toBe(0);
  }
  const withFin = await gridOf(frameOf([60, 30, 30]), ([x, y]) => x < 0 || Math.abs(y) < 1);
  expectNear((await edit('thickness', [withFin], { thinnerThan: 20 })).facts.thinVolume, 2 * 30 * 30, 0.1);
});

test.each([0.01, 0.5, 1.2, 1.9])(
  'a fin of %f stays whole through a coarse grid, and volumes stay true',
  async (thickness) => {
    for (const place of [asItIs, diagonal, slanted]) {
      const mesh = await meshOf(finned(thickness), place);
      const plane = { normal: place([-1, 0, 0]), at: place([50, 0, 0]), resolution: 64 };
      const { data, facts } = await edit('cut', [mesh], plane);
      expectNear(facts.volume, 50 * 40 * thickness, 0.06);
      expect((await partSizes(data, 'faces')).length).toBe(1);
      const { data: surface } = await edit('surface', [mesh], { resolution: 64 });
      expect((await edit('health', [surface])).facts).toMatchObject({ parts: 1, genus: 0 });
    }
  },
);

test.each([3, 4, 16])('a wire of %i sides stays in one piece, and on its body', async (sides) => {
  for (const place of [asItIs, diagonal, slanted]) {
    const mesh = await meshOf([CUBE, rod(0.05, sides, 39, 100, 17.3, 21.1)], place);
    const { data } = await edit('distance', [mesh], { resolution: 64 });
    expect((await partSizes(data, 'faces')).length).toBe(1);
    for (const end of ['min', 'max'])
      for (const axis of [0, 1, 2]) expect(Math.abs(data.bounds[end][axis] - mesh.bounds[end][axis])).toBeLessThan(2.5);
  }
});

test('a slit that is narrower than a voxel stays open', async () => {
  for (const place of [asItIs, slanted]) {
    const halves = await meshOf([box([0, 0, 0], [20, 30, 30]), box([20.3, 0, 0], [40, 30, 30])], place);
    const { data } = await edit('distance', [halves], { resolution: 32 });
    expect((await partSizes(data, 'faces')).length).toBe(2);
  }
});

test('by default the voxels are fitted to a thin wall, so the result itself has its volume', async () => {
  const mesh = await meshOf([box([0, 0, 0], [10, 10, 10]), box([10, 5, 0], [100, 5.3, 10])]);
  const { data, warnings } = await edit('cut', [mesh], { normal: [-1, 0, 0], at: [40, 0, 0] });
  expectNear(data.voxelCount * voxelVolume(data), 60 * 10 * 0.3, 0.02);
  expect(warnings).toEqual([]);
  const d = 0.9;
  // Steiner's formula for the cube, and a slab with three round edges.
  const grown =
    1000 +
    600 * d +
    30 * Math.PI * d ** 2 +
    (4 / 3) * Math.PI * d ** 3 +
    (90 - d) * 10 * (0.3 + 2 * d) +
    (190 - 2 * d) * (0.3 * d + (Math.PI * d ** 2) / 2);
  expectNear((await edit('offset', [mesh], { distance: d })).facts.volume, grown, 0.05);
  expectNear((await edit('surface', [mesh])).facts.volume, 1270, 0.03);
});

test('parts that overlap by a hair have no thin wall between them', async () => {
  const mesh = await meshOf([box([0, 0, 0], [60, 60, 2.5]), box([0, 0, 2.49], [60, 60, 5])], slanted);
  const { facts, warnings } = await edit('distance', [mesh], { resolution: 64 });
  expect(warnings).toEqual([]);
  expect(facts.leastDistance).toBeLessThan(-2);
  expect((await edit('thickness', [mesh], { thinnerThan: 4, resolution: 32 })).facts.thinVolume).toBe(0);
});

test("an offset of less than the usual voxel moves a mesh's surface by that much", async () => {
  const { data, warnings } = await edit('offset', [await meshOf([box([0, 0, 0], [100, 6, 4])])], { distance: -0.2 });
  expectNear(data.voxelCount * voxelVolume(data), 99.6 * 5.6 * 3.6, 0.005);
  expect(warnings).toEqual([]);
});
