import { expect, test } from 'vitest';
import { probe } from '../../compute/algorithms/spatial/probe.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { raster } from '../../compute/tools/raster/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { newJob } from '../support/workspace.ts';

const FAR = [500_000, 4_500_000, 100];
const far = (point) => point.map((value, axis) => value + FAR[axis]);
const column = (name, values) => ({ name, type: 'float32', components: 1, bytes: bytesOf(Float32Array.from(values)) });

test('a face gives its values interpolated, and its labels from the nearest corner', async () => {
  const job = newJob();
  const mesh = await buildMesh(job, {
    points: Float64Array.from(
      [
        [0, 0, 0],
        [10, 0, 0],
        [10, 10, 0],
        [0, 10, 0],
      ].flatMap(far),
    ),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
    columns: [
      column('warmth', [0, 10, 30, 20]),
      { name: 'tag', type: 'uint8', components: 1, bytes: Uint8Array.of(1, 2, 3, 9) },
    ],
  });
  const { position, identity, values } = await probe(job.store, mesh, far([2, 7, 0.3]));
  expect(position).toEqual(far([2, 7, 0]).map((value) => expect.closeTo(value, 5)));
  expect([identity.triangle, values.tag, values.warmth]).toEqual([1, [9], [expect.closeTo(2 + 2 * 7, 4)]]);
});

test('each point of a cloud of several chunks gives its own value, and its raster the height there', async () => {
  const [job, random, count] = [newJob(), seededRandom(1), 150_000];
  const points = Array.from({ length: count }, () => [300 * random(), 280 * random()]).map(([x, y]) =>
    far([x, y, 0.1 * x - 0.2 * y]),
  );
  const cloud = await buildCloudFromColumns(job, Float64Array.from(points.flat()), [column('place', points.keys())]);
  const { data: heights } = await runTool(job, raster, { survey: { units: 'm', up: 'z', data: cloud } }, { cell: 1 });
  for (let index = 7; index < count; index += 9973) {
    expect(await probe(job.store, cloud, points[index])).toEqual({
      position: points[index],
      identity: { point: index },
      values: { place: [index] },
    });
    const { position, values } = await probe(job.store, heights, points[index]);
    expect(Math.hypot(position[0] - points[index][0], position[1] - points[index][1])).toBeLessThan(0.71);
    expect(Math.abs(values.height[0] - points[index][2])).toBeLessThan(0.4);
  }
});

test('a sparse grid gives the nearest set voxel, with its own value', async () => {
  const [job, random, dims] = [newJob(), seededRandom(2), [70, 40, 70]];
  const mask = new Uint8Array(70 * 40 * 70).map(() => Number(random() < 0.3));
  const format = { name: 'place', type: 'float32', components: 1 };
  const grid = await packGrid(job.store, { dims, origin: FAR, voxelSize: [2, 2, 2] }, mask, [
    { format, values: Float32Array.from(mask.keys()) },
  ]);
  for (let trial = 0; trial < 50; trial++) {
    const at = dims.map((side) => side * random());
    const voxelOf = (index) => [index % 70, Math.floor(index / 70) % 40, Math.floor(index / 2800)];
    const gapTo = (index) => Math.hypot(...voxelOf(index).map((low, axis) => low + 0.5 - at[axis]));
    const { identity, values } = await probe(job.store, grid, far(at.map((value) => 2 * value)));
    const [place] = values.place;
    expect([identity.voxel, mask[place]]).toEqual([voxelOf(place), 1]);
    const about = [-2801, -2800, -71, -70, -1, 1, 70, 71, 2800, 2801].filter((step) => mask[place + step]);
    expect(about.filter((step) => gapTo(place + step) < gapTo(place))).toEqual([]);
  }
  expect(await probe(job.store, grid, far([-20, 0, 0]))).toBeUndefined();
});
