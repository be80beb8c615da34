import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { squaredDistances } from '../../compute/geometry/distance-transform.ts';
import { length, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { packGrid, unpackMask, unpackValues } from '../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { cube } from '../support/shapes.ts';
import {
  ballShape,
  boxShape,
  centresOf,
  edit,
  frameOf,
  fromSegment,
  gridOf,
  mismatches,
  type Shape,
  valuesAt,
} from '../support/solids.ts';
import { newJob, store } from '../support/workspace.ts';

const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
const ballVolume = (radius: number) => (4 / 3) * Math.PI * radius ** 3;
const ball = await gridOf(frameOf([42, 42, 42]), ballShape(20.3));

test.each([0.0003, 0.5, 0.9998])('the streamed field is the dense one, on a grid that is %f full', async (share) => {
  const random = seededRandom(3);
  const frame = frameOf([66, 35, 70], [2e-20, 3e-20, 5e-20]);
  const mask = Uint8Array.from({ length: 66 * 35 * 70 }, (_, at) =>
    Number(at % 66 < 32 ? share > 0.4 : random() < share),
  );
  const { data } = await edit('distance', [await packGrid(store, frame, mask)], { margin: 11e-20 });
  const margins = data.dims.map((side, axis) => (side - frame.dims[axis]) / 2);
  const [width, height, depth] = data.dims;
  const padded = new Uint8Array(width * height * depth);
  for (let line = 0; line < 35 * 70; line++) {
    const start = margins[0] + width * ((line % 35) + margins[1] + height * (Math.floor(line / 35) + margins[2]));
    padded.set(mask.subarray(66 * line, 66 * (line + 1)), start);
  }
  const [inside, outside] = (['unset', 'set'] as const).map((to) =>
    squaredDistances(padded, data.dims, { to, spacing: [2, 3, 5] }),
  );
  const [field, values] = [await unpackMask(store, data), await unpackValues(store, data, data.attributes[0])];
  const wrong = padded.filter((isSet, at) => {
    const truth = isSet ? 1 - Math.sqrt(inside[at]) : Math.sqrt(outside[at]) - 1;
    return field[at] ? !(Math.abs(1e20 * values[at] - truth) < 1e-3) : truth < 10.5;
  });
  expect(wrong.length).toBe(0);
});

test("a ball's field is within about half a voxel of the closed form, inside and out", async () => {
  const field = await valuesAt((await edit('distance', [ball], { margin: 5, full: true })).data, 'distance');
  expect(field.length).toBe(52 ** 3);
  expect(largest(field.map(([centre, [value]]) => value - (length(centre) - 20.3)))).toBeLessThanOrEqual(0.5);
});

test.each([6, 2.5, -3.5, -8])('an offset of %f gives a ball of that much more radius', async (distance) => {
  const { data, facts } = await edit('offset', [ball], { distance });
  const radius = 20.3 + distance;
  expect(largest((await mismatches(data, ballShape(radius))).map((centre) => length(centre) - radius))).toBeLessThan(
    0.5,
  );
  expect(Math.abs(Math.cbrt(facts.volume / ballVolume(1)) - radius)).toBeLessThan(0.25);
  expect(facts.addedVolume ?? facts.removedVolume).toBe(Math.abs(data.voxelCount - ball.voxelCount));
});

test('a box moves by whole voxels exactly, each axis by its own size', async () => {
  const box = await gridOf(frameOf([40, 20, 10], [1, 2, 3]), () => true);
  expect((await edit('offset', [box], { distance: 6 })).data.bounds).toEqual({
    min: [-26, -26, -21],
    max: [26, 26, 21],
  });
  expect((await edit('offset', [box], { distance: -6 })).facts.volume).toBe(28 * 28 * 18);
});

test('each added voxel has the attributes of the nearest old one', async () => {
  const random = seededRandom(8);
  const grid = await gridOf(frameOf([34, 12, 36], [1, 1.5, 0.8], true), () => random() < 0.003, true);
  const old = (await valuesAt(grid, 'centre')).map(([centre]) => centre);
  const grown = await valuesAt((await edit('offset', [grid], { distance: 4 })).data, 'centre');
  expect(grown.length).toBeGreaterThan(100 * old.length);
  const errors = grown.map(
    ([centre, tag]) =>
      length(subtract(centre, tag as Vec3)) - Math.min(...old.map((one) => length(subtract(centre, one)))),
  );
  expect(largest(errors)).toBeLessThan(1e-4);
});

test.each([1, 2, 5, 8])('a plate of %i voxels has just that thickness, along any axis', async (layers) => {
  for (const axis of [0, 1, 2]) {
    const size: Vec3 = [0.5, 0.75, 1];
    const dims = size.map((side, at) => (at === axis ? layers : Math.round(20 / side))) as Vec3;
    const { data } = await edit('thickness', [await gridOf(frameOf(dims, size), () => true)]);
    const middle = (await valuesAt(data, 'thickness')).filter(([centre]) => length(centre) < 5);
    expect(largest(middle.map(([, [value]]) => value - layers * size[axis]))).toBeLessThan(1e-5);
  }
});

test('a ball on a rod has the diameter of each, with radii right to under a voxel, out to its surface', async () => {
  const shape: Shape = (point) =>
    ballShape(14.2, [-18, 0, 0])(point) || fromSegment(point, [-18, 0, 0], [26, 5, 3]) < 4.1;
  const { data, facts } = await edit('thickness', [await gridOf(frameOf([70, 32, 32]), shape)], { thinnerThan: 12 });
  const values = await valuesAt(data, 'thickness');
  expect(
    largest(values.flatMap(([centre, [value]]) => (ballShape(14.2, [-18, 0, 0])(centre) ? value - 28.4 : []))),
  ).toBeLessThan(1.75);
  expect(largest(values.flatMap(([[x], [value]]) => (x > 3 ? value - 8.2 : [])))).toBeLessThan(1.5);
  expect(facts.thinVolume / (Math.PI * 4.1 ** 2 * (44.4 - 14.2 + 2.7))).toBeCloseTo(1, 0.6);
});

test('thickness is that of the largest ball found by brute force', async () => {
  const random = seededRandom(2);
  const blobs = Array.from({ length: 7 }, () =>
    ballShape(2 + 5 * random(), [0, 0, 0].map(() => 12 * random() - 6) as Vec3),
  );
  const frame = frameOf([26, 26, 26]);
  const shape: Shape = (point) => blobs.some((blob) => blob(point));
  const values = await valuesAt((await edit('thickness', [await gridOf(frame, shape)])).data, 'thickness');
  const depths = squaredDistances(
    Uint8Array.from(centresOf(frame), (centre) => Number(shape(centre))),
    frame.dims,
    { to: 'unset' },
  );
  const balls = centresOf(frame).flatMap((centre, at) =>
    depths[at] > 0 ? [{ centre, radius: Math.sqrt(depths[at]) }] : [],
  );
  const widest = (point: Vec3, slack: number) =>
    largest(balls.map(({ centre, radius }) => (length(subtract(point, centre)) < radius + slack ? 2 * radius - 1 : 0)));
  const sample = values.filter((_, at) => at % 7 === 0);
  expect(
    sample.filter(([centre, [value]]) => value < widest(centre, 0) - 0.2 || value > widest(centre, 1) + 1.4),
  ).toEqual([]);
});

/** Whether a path through the faces of unset voxels leads from `start` out of the grid. */
async function drains(grid: VoxelData, start: Vec3) {
  const blocked = await unpackMask(store, grid);
  const [width, height] = grid.dims;
  const queue = [start];
  for (const voxel of queue) {
    if (voxel.some((at, axis) => at < 0 || at >= grid.dims[axis])) return true;
    if (blocked[voxel[0] + width * (voxel[1] + height * voxel[2])]++) continue;
    for (let side = 0; side < 6; side++)
      queue.push(voxel.map((at, axis) => (axis === side >> 1 ? at + 2 * (side & 1) - 1 : at)) as Vec3);
  }
  return false;
}

test('a hollow ball is a sealed shell of the right volume', async () => {
  const { data, facts } = await edit('hollow', [ball], { wall: 3, drains: 'none' });
  expect(facts.removedVolume / ballVolume(17.3)).toBeCloseTo(1, 1.3);
  expect(await drains(data, [21, 21, 21])).toBe(false);
  expect(await drains((await edit('hollow', [ball], { wall: 1, drains: 'none' })).data, [21, 21, 21])).toBe(false);
});

test('each cavity drains at its lowest point, and a pocket too small to drain stays solid', async () => {
  const shapes = [ballShape(11, [-16, 0, 0]), boxShape([9, 9, 9], [8, 0, 0]), ballShape(4, [23, 0, 0])];
  const grid = await gridOf(frameOf([76, 40, 44], [0.8, 1, 0.9], true), (point) =>
    shapes.some((shape) => shape(point)),
  );
  const { data, facts } = await edit('hollow', [grid], { wall: 2.5, drainDiameter: 4 });
  expect(facts).toMatchObject({ cavities: 2, pocketsLeftSolid: 1, drainHoles: 2 });
  const mouths = [facts.drainsAt.slice(0, 3), facts.drainsAt.slice(3)].sort((a, b) => a[0] - b[0]);
  expect(length(subtract(mouths[0], [-16, 0, -11]))).toBeLessThan(2.5);
  expect(length(subtract(mouths[1], [8, 0, -9]))).toBeLessThan(2.5);
  const centres = centresOf(grid);
  for (const middle of [
    [-16, 0, 0],
    [8, 0, 0],
  ] as Vec3[]) {
    const at = centres.findIndex(ballShape(1, middle));
    expect(await drains(data, [at % 76, Math.floor(at / 76) % 40, Math.floor(at / (76 * 40))])).toBe(true);
  }
  expect((await edit('hollow', [grid], { wall: 2.5, drainDiameter: 4, drains: 'both' })).facts.drainHoles).toBe(4);
});

test('a hole at a given point has the given diameter', async () => {
  const box = await gridOf(frameOf([40, 40, 40], [0.25, 0.25, 0.25]), () => true);
  const { data, facts } = await edit('hollow', [box], { wall: 1, drainAt: [5, 1, 1], drainDiameter: 3 });
  expect((facts.removedVolume - 8 ** 3) / (Math.PI * 1.5 ** 2)).toBeCloseTo(1, 0.6);
  expect(await drains(data, [20, 20, 20])).toBe(true);
});

test('a refusal names a resolution, and that one works', async () => {
  const mesh = await buildMesh(newJob(), cube());
  const advised = (run: Promise<unknown>) =>
    run.then(
      () => 0,
      ({ message }) => Number(/resolution of (\d+)/.exec(message)?.[1]),
    );
  const finer = await advised(edit('hollow', [mesh], { wall: 0.04, drains: 'none', resolution: 10 }));
  expect((await edit('hollow', [mesh], { wall: 0.04, drains: 'none', resolution: finer })).facts.cavities).toBe(1);
  const coarser = await advised(edit('thickness', [mesh], { resolution: 128 }, 16));
  expect((await edit('thickness', [mesh], { resolution: coarser }, 16)).facts.greatestThickness).toBeCloseTo(1, 5);
  const plate = await buildMesh(
    newJob(),
    cube(1, ([x, y, z]) => [x, y, 0.02 * z]),
  );
  const enough = await advised(edit('surface', [plate], { resolution: 10 }));
  expect((await edit('surface', [plate], { resolution: enough })).facts.volume).toBeCloseTo(0.02, 2);
  await expect(edit('hollow', [ball], { wall: 30 })).rejects.toThrow('a wall of 30 leaves no room for a cavity');
  await expect(edit('offset', [ball], { distance: 1e9 })).rejects.toThrow('the limit is 4,096');
});
