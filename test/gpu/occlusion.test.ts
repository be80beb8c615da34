import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { rotationLookingAt } from '../../compute/geometry/camera.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { occlusion } from '../../compute/tools/occlusion/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { BACKENDS } from '../support/backends.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { referenceViews } from '../support/reference-views.ts';
import { newJob } from '../support/workspace.ts';

/** One camera at the origin, looking along z. */
function oneCamera(width, height, parameters) {
  const lens = lensOfParameters(width, height, { cx: width / 2, cy: height / 2, ...parameters });
  return {
    kind: 'cameras',
    lenses: [lens],
    cameras: [
      {
        name: 'a',
        lens: 0,
        centre: [0, 0, 0],
        rotation: [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
      },
    ],
  };
}

async function scene(points, cameras, maxRadius) {
  const cloud = points.kind ? points : await buildCloudFromColumns(newJob(), Float64Array.from(points));
  return { cloud, cameras, truth: referenceViews(await valuesOf(cloud, 'position'), cameras, maxRadius) };
}

const random = seededRandom(11);
const town = await scene(
  await buildTown(newJob(), { points: 300_000, lots: 3 }),
  flightOver({ lots: 3, columns: 4, rows: 4, width: 400, height: 300 }),
  1.2,
);

/** Cameras inside a cloud that fills space, through four kinds of lens. */
const fog = await scene(
  Array.from({ length: 3 * 150_000 }, () => 20 * random() - 10),
  {
    kind: 'cameras',
    lenses: [
      {},
      { k1: 0.12 },
      { k1: -0.2, k2: 0.05, p1: 0.01, p2: -0.02 },
      { k1: 0.3, k2: -0.1, k3: 0.02, k4: 0.4, k5: -0.05, k6: 0.01, p1: 0.002 },
    ].map((terms) => lensOfParameters(160, 120, { fx: 130, fy: 140, cx: 85.3, cy: 57.9, ...terms })),
    cameras: Array.from({ length: 12 }, (_, index) => {
      const centre = [0, 1, 2].map(() => 16 * random() - 8);
      return { name: `${index}`, lens: index % 4, centre, rotation: rotationLookingAt(centre, [0, 0, 0], [0, 0, 1]) };
    }),
  },
  1.3,
);

/** Several points to a pixel in the corner of a 45-megapixel photo, on ground that is flat to a millimetre. */
const corner = await scene(
  Array.from({ length: 200_000 }, () => [45 + 3 * random(), 29 + 3 * random(), 100 + 0.001 * random()]).flat(),
  oneCamera(8192, 5460, { f: 8196.72, k1: -0.04467, k2: 0.020777, k3: -0.091246 }),
  0.7,
);

describe.each(BACKENDS)('occlusion on $name', ({ gpu }) => {
  async function run({ cloud, cameras }, parameters, options = {}) {
    const job = newJob(options);
    const { data, report } = await runTool(job, occlusion, { cloud, cameras }, parameters, gpu);
    return { data, views: await valuesOf(data, 'views'), facts: report.facts, warnings: job.warnings };
  }

  test.each([
    ['a survey in UTM coordinates', town],
    ['cameras inside the cloud', fog],
    ['the corner of a huge photo', corner],
  ])('nearest points agree with a float64 z-buffer on %s', async (_, input) => {
    const { views, facts } = await run(input, { nearest: true });
    expect(input.truth.filter(Boolean).length).toBeGreaterThan(0.15 * views.length);
    expect(countDifferences(views, input.truth)).toBeLessThan(0.001 * views.length);
    expect(facts.seen).toBe(views.filter(Boolean).length);
    expect(facts.pointViews).toBe(views.reduce((sum, count) => sum + count));
  });

  test.each([true, false])('the result is the same for every memory budget (nearest: %s)', async (nearest) => {
    // The smaller budgets take several cameras a batch, and then several bands a camera.
    for (const [input, budgets] of [
      [town, [5, 0.4]],
      [fog, [0.05]],
      [corner, [16]],
    ]) {
      const { views } = await run(input, { nearest });
      for (const memoryMb of budgets)
        expect(countDifferences((await run(input, { nearest }, { memoryMb })).views, views)).toBe(0);
    }
  });

  test('ties go to the lowest source index, across chunks too', async () => {
    const plane = await scene(
      Array.from({ length: 200_000 }, () => [8 * random() - 4, 6 * random() - 3, 10.3]).flat(),
      oneCamera(8, 6, { f: 10 }),
      2,
    );
    expect(plane.cloud.chunks.length).toBeGreaterThan(2);
    for (const memoryMb of [1024, 1])
      expect(countDifferences((await run(plane, { nearest: true }, { memoryMb })).views, plane.truth)).toBe(0);
  });

  test('points behind the camera, or folded back by the lens, neither show nor hide', async () => {
    const cameras = oneCamera(1200, 900, { f: 1000, k1: -0.1 });
    // At r = sqrt(10) the radial factor is zero, so that point would land on the centre pixel.
    const points = [0.001, 0.001, 5, Math.sqrt(10) - 1e-4, 0, 1, -0.001, -0.001, -5, 0, 0, 0];
    expect((await run(await scene(points, cameras, 1), { nearest: true })).views).toEqual([1, 0, 0, 0]);
  });

  test('a stray point at zero costs a UTM survey no precision', async () => {
    const input = await scene([...(await valuesOf(town.cloud, 'position')), 0, 0, 0], town.cameras, 1.2);
    expect(countDifferences((await run(input, { nearest: true })).views, input.truth)).toBeLessThan(300);
  });

  test('by default all of a dense sloping surface is seen, and nothing behind it', async () => {
    const sheet = (depth) =>
      Array.from({ length: 90_000 }, (_, i) => {
        const [x, y] = [((i % 300) + 0.5) / 300 - 0.5, (Math.floor(i / 300) + 0.5) / 300 - 0.5];
        return [x, y, 1].map((component) => (component * depth) / (1 - 1.5 * x));
      }).flat();
    const { views } = await run(await scene([...sheet(10), ...sheet(13)], oneCamera(100, 100, { f: 100 }), 1), {});
    expect(countDifferences(views, [...Array(90_000).fill(1), ...Array(90_000).fill(0)])).toBe(0);
  });

  test('blocks out of view are not projected, and the other columns are shared with the input', async () => {
    const close = {
      ...town.cameras,
      cameras: town.cameras.cameras.map((camera) => ({ ...camera, centre: camera.centre.with(2, 118) })),
    };
    const { data, facts } = await run({ ...town, cameras: close }, {});
    expect(facts.projected).toBeLessThan(0.25 * 16 * 300_000);
    expect(data.positions).toEqual(town.cloud.positions);
    expect(data.attributes.slice(0, -1)).toEqual(town.cloud.attributes);
  });

  test('cameras in another coordinate system get a warning with the distance', async () => {
    const { facts, warnings } = await run({ ...town, cameras: oneCamera(100, 100, { f: 100 }) }, {});
    expect(facts.seen).toBe(0);
    expect(warnings).toEqual([expect.stringMatching(/no camera sees the cloud.*4530000 from the nearest/)]);
  });

  test('a cloud of no points gives a cloud of no points', async () => {
    expect((await run(await scene([], town.cameras, 1), { nearest: true })).facts.seen).toBe(0);
  });
});
