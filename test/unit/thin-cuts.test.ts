import { expect, test } from 'vitest';
import { voxelVolume } from '../../compute/geometry/grid-frame.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { edit, frameOf, gridOf } from '../support/solids.ts';
import { asItIs, box, diagonal, meshOf, type Place, partSizes, rod, slanted } from '../support/thin-parts.ts';

const block = box([-50, -12, -6], [50, 12, 6]);
const blade = (thickness: number) => box([-thickness / 2, -40, -20], [thickness / 2, 40, 20]);
const expectNear = (value: number, truth: number, share: number) =>
  expect(Math.abs(value / truth - 1)).toBeLessThan(share);

test.each([
  ['a blade', blade(0.53), 0.53, 0],
  ['a blade, a little to one side', blade(0.53), 0.53, 0.2],
  ['a square wire', box([-0.1, -40, -0.1], [0.1, 40, 0.1]), 0.2, 0],
  ['a round wire', rod(0.15, 24, -40, 40), 0.3, 0.07],
])('%s takes its own width from a mesh, in the report and in the voxels', async (_, tool, width, x) => {
  const inputs = [await meshOf([block]), await meshOf([tool])];
  const { data, facts, warnings } = await edit('sweep', inputs, { from: [x, 0, 40], depth: 60 });
  expectNear(facts.removedVolume, width * 24 * 12, 0.02);
  expectNear(facts.removedVoxels * voxelVolume(data), width * 24 * 12, 0.03);
  expectNear(facts.volume, 100 * 24 * 12 - width * 24 * 12, 0.01);
  expect(warnings).toEqual([]);
});

const tools = [
  ['a blade of 0.3', blade(0.3), 0.3],
  ['a blade of 1.3', blade(1.3), 1.3],
  ['a foil', blade(0.01), 0.01],
  ['a round wire', rod(0.1, 16, -40, 40), 0.2],
  ['a three-sided wire', rod(0.1, 3, -40, 40), 0.1 * Math.sqrt(3)],
] as const;
const places: [string, Place][] = [
  ['along the grid', asItIs],
  ['at 45°', diagonal],
  ['slanted', slanted],
];

test.each(tools.flatMap((tool) => places.map((place) => [tool[0], place[0], tool[1], tool[2], place[1]] as const)))(
  '%s parts a ball of voxels %s, and reports its true cut',
  async (name, _, tool, width, place) => {
    const ball = await gridOf(frameOf([40, 40, 40]), (point) => Math.hypot(...point) < 19);
    for (const x of [0, 0.5]) {
      const path = { from: place([x, 0, 45]), direction: place([0, 0, -1]), depth: 90 };
      const { data, facts } = await edit('sweep', [ball, await meshOf([tool], place)], path);
      expectNear(facts.removedVolume, width * Math.PI * 19 ** 2, 0.05);
      expect(facts.volume + facts.removedVolume).toBeCloseTo(ball.voxelCount, 6);
      expect((await partSizes(data, 'corners')).length).toBe(2);
      // A layer of voxels is up to 1.73 thick, and a wire with sharp edges may take a second.
      expect(facts.removedVoxels / (Math.PI * 19 ** 2)).toBeLessThan(
        place === asItIs && width < 1 && !name.includes('three') ? 1.1 : 2.2,
      );
    }
  },
);

test('a saw that is thinner than a voxel keeps its kerf as it spins', async () => {
  const grid = await gridOf(frameOf([20, 20, 20]), () => true);
  const tooth = await meshOf([box([-0.1, -18, -1], [0.1, 18, 1])]);
  const { data, facts } = await edit('sweep', [grid, tooth], { from: [0, 0, 30], depth: 30, spin: 'x' });
  expectNear(facts.removedVolume, 0.2 * 400, 0.03);
  expect(await partSizes(data, 'corners')).toEqual([4000, 3600]);
});

test.each<[Vec3, Vec3]>([
  [
    [-30, 0, 0],
    [30, 0, 0],
  ],
  [
    [-30, -12, -9],
    [30, 12, 9],
  ],
])('a ball that is smaller than a voxel carves a way through, from %j', async (from, to) => {
  const grid = await gridOf(frameOf([40, 40, 40]), () => true);
  const { data, facts } = await edit('carve', [grid], { strokes: [...from, 0.2, ...to, 0.2] });
  expectNear(facts.removedVolume, (Math.PI * 0.04 * Math.hypot(...to) * 40) / 30, 0.05);
  const { data: bore } = await edit('boolean', [grid, data]);
  expect((await partSizes(bore, 'faces')).length).toBe(1);
  expect([bore.bounds.min[0], bore.bounds.max[0]]).toEqual([-20, 20]);
});

test.each(places)('from a mesh to a mesh, a blade finer than any grid cuts exactly, %s', async (_, place) => {
  const path = { from: place([3.3, 0, 40]), direction: place([0, 0, -1]), depth: 45, mesh: true };
  const { data, facts } = await edit('sweep', [await meshOf([block], place), await meshOf([blade(0.02)], place)], path);
  expectNear(facts.removedVolume, 0.02 * 24 * 12, 1e-3);
  const { facts: health } = await edit('health', [data]);
  expect(health).toMatchObject({ closed: true, parts: 2 });
  expectNear(100 * 24 * 12 - health.volume, 0.02 * 24 * 12, 0.01);
  expect(data.triangleCount).toBeLessThan(100);
});

test('a spinning bit drills a mesh exactly, and a forked tool is not taken for its hull', async () => {
  const [solid, path] = [await meshOf([box([-50, -3, -2], [50, 3, 2])]), { from: [0, 0, 10], depth: 20, mesh: true }];
  const drilled = await edit('sweep', [solid, await meshOf([box([-2, -0.01, 0], [2, 0.01, 3])])], {
    ...path,
    spin: 'z',
  });
  expectNear(drilled.facts.removedVolume, Math.PI * 4 * 4, 0.002);
  const fork = await meshOf([box([-9, -5, 0], [-6, 5, 3]), box([6, -5, 0], [9, 5, 3])]);
  expectNear((await edit('sweep', [solid, fork], path)).facts.removedVolume, 2 * 3 * 6 * 4, 0.03);
});

test('Boolean keeps a second mesh that is thinner than a voxel, and reports its true volume', async () => {
  const grid = await gridOf(frameOf([24, 24, 24]), () => true);
  const sheet = await meshOf([box([0.1, -20, -20], [0.3, 20, 20])]);
  const cut = await edit('boolean', [grid, sheet]);
  expectNear(cut.facts.removedVolume, 0.2 * 24 * 24, 0.05);
  expect((await partSizes(cut.data, 'corners')).length).toBe(2);
  expectNear((await edit('boolean', [grid, sheet], { operation: 'intersect' })).facts.volume, 0.2 * 24 * 24, 0.05);
  const fin = await meshOf([box([12, 0.1, -12], [42, 0.3, 12])]);
  expectNear((await edit('boolean', [grid, fin], { operation: 'union' })).facts.addedVolume, 0.2 * 30 * 24, 0.05);
});
