import { decode } from 'fast-png';
import { fromArrayBuffer } from 'geotiff';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { getBlob } from '../../compute/core/store.ts';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { rotationLookingAt } from '../../compute/geometry/camera.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { occlusion } from '../../compute/tools/occlusion/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { BACKENDS } from '../support/backends.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { referenceViews, referenceZBuffer } from '../support/reference-views.ts';
import { newJob, store } from '../support/workspace.ts';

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
  await buildTown(newJob(), { points: 150_000, lots: 3 }),
  flightOver({ lots: 3, columns: 3, rows: 3, width: 400, height: 300 }),
  1.2,
);

const oneShot = { ...town, cameras: { ...town.cameras, cameras: town.cameras.cameras.slice(4, 5) } };

/** Cameras inside a cloud that fills space, through six kinds of lens. */
const fog = await scene(
  Array.from({ length: 3 * 70_000 }, () => 20 * random() - 10),
  {
    kind: 'cameras',
    lenses: [
      {},
      { k1: 0.12 },
      { k1: -0.2, k2: 0.05, p1: 0.01, p2: -0.02 },
      { k1: 0.3, k2: -0.1, k3: 0.02, k4: 0.4, k5: -0.05, k6: 0.01, p1: 0.002 },
      { k1: 0.03, more: { fisheye: true, prism: [0.004, -0.003] } },
      { k1: -0.05, more: { radial8: 0.02, skew: 1.5 } },
    ].map(({ more, ...terms }) => ({
      ...lensOfParameters(160, 120, { fx: 130, fy: 140, cx: 85.3, cy: 57.9, ...terms }),
      ...more,
    })),
    cameras: Array.from({ length: 12 }, (_, index) => {
      const centre = [0, 1, 2].map(() => 16 * random() - 8);
      return { name: `${index}`, lens: index % 6, centre, rotation: rotationLookingAt(centre, [0, 0, 0], [0, 0, 1]) };
    }),
  },
  1.3,
);

/** Several points to a pixel in the corner of a 45-megapixel photo, on ground that is flat to a millimetre. */
const corner = await scene(
  Array.from({ length: 100_000 }, () => [45 + 3 * random(), 29 + 3 * random(), 100 + 0.001 * random()]).flat(),
  oneCamera(8192, 5460, { f: 8196.72, k1: -0.04467, k2: 0.020777, k3: -0.091246 }),
  0.7,
);

describe.each(BACKENDS)('occlusion on $name', ({ gpu }) => {
  async function run({ cloud, cameras }, parameters, options = {}) {
    const job = newJob(options);
    const { data, report, files } = await runTool(job, occlusion, { cloud, cameras }, parameters, gpu);
    return { data, files, views: await valuesOf(data, 'views'), facts: report.facts, warnings: job.warnings };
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

  test.each([
    // The smaller budgets take several cameras a batch, and then several bands a camera.
    ['a survey', town, true, [5, 0.8]],
    ['cameras inside the cloud', fog, true, [0.1]],
    ['a huge photo', corner, true, [64]],
    ['a survey in surface mode', oneShot, false, [2]],
  ])('the result is the same for every memory budget, on %s', async (_, input, nearest, budgets) => {
    const { views } = await run(input, { nearest });
    for (const memoryMb of budgets)
      expect(countDifferences((await run(input, { nearest }, { memoryMb })).views, views)).toBe(0);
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
    for (const nearest of [true, false])
      expect((await run(await scene(points, cameras, 1), { nearest })).views).toEqual([1, 0, 0, 0]);
  });

  test('a stray point at zero costs a UTM survey no precision', async () => {
    const input = await scene([...(await valuesOf(town.cloud, 'position')), 0, 0, 0], town.cameras, 1.2);
    expect(countDifferences((await run(input, { nearest: true })).views, input.truth)).toBeLessThan(150);
  });

  test('by default all of a dense sloping surface is seen, and nothing behind it', async () => {
    const sheet = (depth, width) =>
      Array.from({ length: 40_000 }, (_, i) => {
        const [x, y] = [i % 200, Math.floor(i / 200)].map((step) => width * ((step + 0.5) / 200 - 0.5));
        return [x, y, 1].map((component) => (component * depth) / (1 - 1.5 * x));
      }).flat();
    const { views } = await run(
      await scene([...sheet(10, 1), ...sheet(13, 0.94)], oneCamera(50, 50, { f: 50 }), 1),
      {},
    );
    expect(countDifferences(views, [...Array(40_000).fill(1), ...Array(40_000).fill(0)])).toBe(0);
  });

  test('a surface whose noise is twice its spacing does not hide itself, but hides what is under it', async () => {
    const random = seededRandom(20);
    const noise = () => 0.04 * (random() + random() + random() - 1.5);
    const top = Array.from({ length: 40_000 }, () => [2 * random() - 1, 2 * random() - 1, 10 + noise()]);
    const under = Array.from({ length: 2000 }, () => [random() - 0.5, random() - 0.5, 11]);
    const { views } = await run(await scene([...top, ...under].flat(), oneCamera(400, 400, { f: 1000 }), 1), {});
    expect(views.slice(0, top.length).filter(Boolean).length).toBeGreaterThan(0.97 * top.length);
    expect(views.slice(top.length).filter(Boolean).length).toBeLessThan(0.005 * under.length);
  });

  test('scan lines nine times as far apart as their points let nothing through', async () => {
    const random = seededRandom(21);
    const lines = Array.from({ length: 270 * 30 }, (_, i) => [(i % 270) / 135 - 1, Math.floor(i / 270) / 15 - 1, 10]);
    const under = Array.from({ length: 40_000 }, () => [2 * random() - 1, 2 * random() - 1, 12]);
    const { facts } = await run(await scene([...lines, ...under].flat(), oneCamera(400, 400, { f: 1000 }), 1), {});
    expect(facts.seen).toBe(lines.length);
  });

  test('points on no surface hide only the pixels around them', async () => {
    const random = seededRandom(22);
    const floor = Array.from({ length: 10_000 }, () => [8 * random() - 4, 6 * random() - 3, 10]);
    const strays = Array.from({ length: 20 }, () => [2 * random() - 1, 2 * random() - 1, 3 + 5 * random()]);
    const cameras = oneCamera(1000, 800, { f: 1000 });
    const points = [...floor, ...strays];
    const { views } = await run(await scene(points.flat(), cameras, 1), {});
    const pixelsApart = (a, b) => 1000 * Math.hypot(a[0] / a[2] - b[0] / b[2], a[1] / a[2] - b[1] / b[2]);
    const wronglyHidden = points.filter(
      (point, index) => !views[index] && strays.every((stray) => stray === point || pixelsApart(point, stray) > 4),
    );
    expect(wronglyHidden).toEqual([]);
    expect((await run(await scene([0, 0, 9, 0, 0, 5, 1, 0, 9], cameras, 1), {})).views).toEqual([0, 1, 1]);
  });

  test('depth and index maps hold the float64 z-buffer, also when a photo is cut into bands', async () => {
    const { cameras } = oneShot;
    const parameters = { nearest: true, maps: 'maps', mapKinds: 'depth' };
    const { files } = await run(oneShot, parameters, { memoryMb: 0.8 });
    expect(files.map(({ name }) => name)).toEqual(['photo_0005.depth.tif', 'photo_0005.index.tif']);
    const [depths, indices] = await Promise.all(
      files.map(async ({ content }) => {
        const tiff = await fromArrayBuffer((await getBlob(store, content, Uint8Array)).buffer);
        return (await tiff.getImage()).readRasters({ interleave: true });
      }),
    );
    const truth = referenceZBuffer(await valuesOf(town.cloud, 'position'), cameras.cameras[0], cameras.lenses[0], 1.2);
    let wrong = 0;
    for (let pixel = 0; pixel < 400 * 300; pixel++) {
      const { point = 0xffffffff, depth = 0 } = truth.get(pixel) ?? {};
      wrong += Number(indices[pixel] !== point || !(Math.abs(depths[pixel] - depth) < 1e-4));
    }
    expect(truth.size).toBeGreaterThan(30_000);
    expect(wrong).toBeLessThan(0.001 * truth.size);
  });

  test('the coverage picture and paint are red just where no photo reaches', async () => {
    const random = seededRandom(23);
    // The photo covers x and y from -5 to 5, which is the south-west quarter of the floor.
    const floor = Array.from({ length: 20_000 }, () => [20 * random() - 5, 20 * random() - 5, 10]);
    const input = await scene(floor.flat(), oneCamera(100, 100, { f: 100 }), 1);
    const { data, files } = await run(input, { paint: true, maps: 'maps', mapKinds: 'coverage' });
    const greens = (await valuesOf(data, 'color')).filter((_, at) => at % 3 === 1);
    expect(
      countDifferences(
        greens,
        floor.map(([x, y]) => (x < 5 && y < 5 ? 196 : 32)),
      ),
    ).toBe(0);
    const { data: pixels, width, height, channels } = decode(await getBlob(store, files[0].content, Uint8Array));
    const greenAt = (x, y) => pixels[channels * (Math.floor(y * height) * width + Math.floor(x * width)) + 1];
    expect([greenAt(0.25, 0.75), greenAt(0.25, 0.25), greenAt(0.75, 0.75)]).toEqual([196, 32, 32]);
  });

  test('blocks out of view are not projected, and the other columns are shared with the input', async () => {
    const close = {
      ...town.cameras,
      cameras: town.cameras.cameras.map((camera) => ({ ...camera, centre: camera.centre.with(2, 118) })),
    };
    const { data, facts } = await run({ ...town, cameras: close }, { nearest: true });
    expect(facts.projected).toBeLessThan(0.3 * 9 * 150_000);
    expect(data.positions).toEqual(town.cloud.positions);
    expect(data.attributes.slice(0, -1)).toEqual(town.cloud.attributes);
  });

  test('cameras in another coordinate system get a warning with the distance', async () => {
    const { facts, warnings } = await run({ ...town, cameras: oneCamera(100, 100, { f: 100 }) }, {});
    expect(facts.seen).toBe(0);
    expect(warnings).toEqual([expect.stringMatching(/no camera sees the cloud.*4530000 from the nearest/)]);
  });

  test('a cloud of no points gives a cloud of no points', async () => {
    for (const nearest of [true, false])
      expect(
        (await run(await scene([], town.cameras, 1), { nearest, maps: 'maps', mapKinds: 'coverage' })).facts.seen,
      ).toBe(0);
  });
});
