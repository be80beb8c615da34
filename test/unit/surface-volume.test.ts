import type { Triangle } from 'three';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { voxelVolume } from '../../compute/geometry/grid-frame.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { facesOf, topologyOf } from '../support/mesh-checks.ts';
import { ballShape, boxShape, edit, frameOf, fromSegment, gridOf, type Shape } from '../support/solids.ts';

const volumeOf = (faces: Triangle[]) => faces.reduce((sum, { a, b, c }) => sum + a.dot(b.clone().cross(c)) / 6, 0);
const vessel =
  (radius: number, end: Vec3): Shape =>
  (point) =>
    fromSegment(point, [-14.5, 0.5, 0.5], end) < radius;
const random = seededRandom(5);
const frame = frameOf([32, 32, 32]);

test.each<[string, Shape]>([
  ['one voxel', ballShape(0.4, [0.5, 0.5, 0.5])],
  ['a line of voxels', vessel(0.4, [14, 0.5, 0.5])],
  ['a vessel of two voxels by two', boxShape([14, 1, 1])],
  ['a slanting vessel of radius 0.8', vessel(0.8, [13, 9, 12])],
  ['a slanting vessel of radius 1.2', vessel(1.2, [13, 9, 12])],
  ['a vessel of radius 2', vessel(2, [13, -4, 7])],
  ['a slanting sheet', ([x, y, z]) => Math.abs(x + 0.6 * y + 0.3 * z) < 0.7],
  ['a small ball', ballShape(2.2)],
  [
    'a block with a fine bore',
    (point) => boxShape([14, 2, 2], [0, 0.5, 0.5])(point) && !vessel(0.4, [14, 0.5, 0.5])(point),
  ],
  ['noise', (point) => ballShape(10)(point) && random() < 0.4],
])('the surface of %s holds its voxels, and reports its own volume', async (_, shape) => {
  const grid = await gridOf(frame, shape);
  for (const parameters of [{}, { smoothing: 0 }, { smoothing: 100 }]) {
    const { data, facts } = await edit('surface', [grid], parameters);
    const faces = await facesOf(data);
    expect(Math.abs(volumeOf(faces) / grid.voxelCount - 1)).toBeLessThan(0.005);
    expect(facts.volume / volumeOf(faces)).toBeCloseTo(1, 5);
    expect(topologyOf(faces)).toMatchObject({ borders: [], repeatedEdges: 0 });
  }
});

test('a fine branch keeps its own volume beside a thick trunk', async () => {
  const grid = await gridOf(frame, (point) => ballShape(7, [-9, 0, 0])(point) || boxShape([15, 1, 1])(point));
  const faces = await facesOf((await edit('surface', [grid])).data);
  // By the divergence theorem, for the field (0, y, 0), which passes through no plane across x.
  const beyond = faces
    .filter(({ a, b, c }) => a.x + b.x + c.x > 3 * 2.5)
    .reduce((sum, { a, b, c }) => sum + (b.clone().sub(a).cross(c.clone().sub(a)).y * (a.y + b.y + c.y)) / 6, 0);
  expect(beyond / (4 * 12.5)).toBeCloseTo(1, 1);
});

test("a tool's mesh holds the voxels of an oblique, uneven grid, and the report gives the mesh's volume", async () => {
  const grid = await gridOf(frameOf([60, 40, 24], [0.6, 0.9, 1.5], true), vessel(1.3, [13, 4, 2]));
  const parameters = { normal: [1, 0, 0], at: [5, 0, 0] };
  const { data: voxels } = await edit('cut', [grid], parameters);
  const { data, facts } = await edit('cut', [grid], { ...parameters, mesh: true });
  const volume = volumeOf(await facesOf(data));
  expect(Math.abs(volume / (voxels.voxelCount * voxelVolume(grid)) - 1)).toBeLessThan(0.005);
  expect(facts.volume / volume).toBeCloseTo(1, 5);
});
