// Surface mode against ray tracing of the true walls, roofs and ground.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { MAX_FISHEYE_ANGLE } from '../../compute/geometry/lens.ts';
import { add, scale } from '../../compute/geometry/vector.ts';
import { occlusion } from '../../compute/tools/occlusion/declaration.ts';
import { photosOfPoint } from '../../compute/tools/photos-of-point/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { seenBy } from '../support/seen-by.ts';
import { GROUND, samplePanel, sampleTown, score, townCameras, traceTruth, VISIBLE } from '../support/traced-town.ts';
import { newJob, read } from '../support/workspace.ts';

const lensOf = (terms, more = {}) => ({
  ...lensOfParameters(800, 600, { f: 600, cx: 403, cy: 296, ...terms }),
  ...more,
});
const PINHOLE = lensOf({});
/** Each with the radius of a ray that is past its corners, and short of where it folds back. */
const LENSES = [
  ['a pinhole', PINHOLE, 2],
  ['a radial lens that folds back', lensOf({ k1: -0.15 }), 1.4],
  ['an OpenCV lens', lensOf({ fy: 590, k1: -0.1, k2: 0.02, p1: 0.004, p2: -0.003 }), 1.3],
  ['a rational lens', lensOf({ k1: 0.3, k2: -0.1, k3: 0.02, k4: 0.4, k5: -0.05, k6: 0.01 }), 1.3],
  ['a Metashape lens', lensOf({ k1: -0.05, k2: 0.02 }, { radial8: -0.01, skew: 2 }), 1.1],
  ['a fisheye of 180°', lensOf({ f: 250, k1: 0.02, k2: -0.005 }, { fisheye: true }), Math.tan(MAX_FISHEYE_ANGLE)],
];

async function withCloud({ points, panels }, place = (point) => point) {
  return { points, panels, cloud: await buildCloudFromColumns(newJob(), Float64Array.from(points.flatMap(place))) };
}

function sparseCanopy() {
  const random = seededRandom(3);
  const canopy = { corner: [22, 20, 12], a: [18, 3, 0], b: [-3, 18, 2] };
  const points = [...samplePanel(GROUND, 0.2, 'random', random), ...samplePanel(canopy, 0.8, 'random', random)];
  return { points, panels: [canopy] };
}

const even = await withCloud(sampleTown(0.35, 0.35, 'random'));
const sparseHouses = await withCloud(sampleTown(0.2, 0.8, 'random'));
const grid = await withCloud(sampleTown(0.35, 0.35, 'cell centres'));

const CASES = [
  ...LENSES.flatMap(([name, ...optics]) => [
    [`random points through ${name}`, even, ...optics],
    [`houses at four times the ground's spacing through ${name}`, sparseHouses, ...optics],
  ]),
  ['gridded points', grid, PINHOLE, 2],
  ['gridded points that lie on the edges too', await withCloud(sampleTown(0.35, 0.35, 'grid with edges')), PINHOLE, 2],
  ['a sparse canopy over dense ground', await withCloud(sparseCanopy()), PINHOLE, 2],
  ['many points to a pixel', even, lensOfParameters(40, 30, { f: 30, cx: 20, cy: 15 }), 2],
  ['many pixels to a point', even, lensOfParameters(8000, 6000, { f: 6000, cx: 4000, cy: 3000 }), 2],
].map(([name, { cloud, points, panels }, lens, maxRadius]) => {
  const cameras = townCameras(lens);
  return { name, cloud, cameras, truth: traceTruth(points, panels, cameras, maxRadius) };
});

describe.each(BACKENDS)('surface mode on $name', ({ gpu }) => {
  // The CPU path takes every case. The kernels take each lens, and on further adapters the two that use most of them.
  const chosen = !gpu ? /./ : gpu === BACKENDS[0].gpu ? /^houses/ : /^random.*(OpenCV|fisheye)/;
  test.each(CASES.filter(({ name }) => chosen.test(name)))(
    'agrees with ray tracing for $name',
    async ({ cloud, cameras, truth }) => {
      const seen = await seenBy(newJob(), cloud, cameras, gpu);
      const { leaked, found, outside } = score(truth, seen);
      expect(leaked).toBeLessThanOrEqual(0.005);
      expect(found).toBeGreaterThanOrEqual(0.97);
      // Float32 may put a point on the other side of the photo's edge.
      expect(outside).toBeLessThanOrEqual(gpu ? 2 : 0);
      expect(seen.some((counts) => counts.includes(2))).toBe(false);
    },
  );

  test.each(!gpu || gpu === BACKENDS[0].gpu ? [0.15, 0.25] : [])(
    "sparse houses still hide the ground when the noise is %f of the ground's spacing",
    async (noise) => {
      const random = seededRandom(9);
      const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
      const { cloud } = await withCloud(sparseHouses, (point) => point.map((value) => value + 0.2 * noise * normal()));
      const { cameras, truth } = CASES[1];
      const { leaked, found } = score(truth, await seenBy(newJob(), cloud, cameras, gpu));
      expect(leaked).toBeLessThanOrEqual(0.01);
      expect(found).toBeGreaterThanOrEqual(0.96);
    },
  );

  const moves = [
    ['random points are moved to 500,000 / 4,500,000', even, (point) => add(point, [500_000, 4_500_000, 0])],
    ['gridded points are moved there', grid, (point) => add(point, [500_000, 4_500_000, 0])],
    ['the scene is a millionth of the size', even, (point) => scale(point, 1e-6)],
  ];
  test.each(!gpu ? moves : gpu === BACKENDS[0].gpu ? moves.slice(0, 1) : [])(
    'at most a thousandth of the answers change when %s',
    async (_, town, place) => {
      const cameras = townCameras(LENSES[2][1]);
      const moved = {
        ...cameras,
        cameras: cameras.cameras.map((camera) => ({ ...camera, centre: place(camera.centre) })),
      };
      const [before, after] = [
        await seenBy(newJob(), town.cloud, cameras, gpu),
        await seenBy(newJob(), (await withCloud(town, place)).cloud, moved, gpu),
      ];
      const changed = before.reduce((sum, counts, camera) => sum + countDifferences(counts, after[camera]), 0);
      expect(changed).toBeLessThanOrEqual(0.001 * before.length * town.points.length);
    },
  );
});

test('the photos of a point are those that ray tracing gives', async () => {
  const { cloud, cameras, truth } = CASES[0];
  const random = seededRandom(4);
  let [wrong, listed] = [0, 0];
  for (let click = 0; click < 20; click++) {
    const point = Math.floor(random() * even.points.length);
    const { facts } = (await runTool(newJob(), photosOfPoint, { cloud, cameras }, { at: even.points[point] })).report;
    expect(facts.names).toEqual(facts.indices.map((index) => cameras.cameras[index].name));
    wrong += truth.filter((states, camera) => (states[point] === VISIBLE) !== facts.indices.includes(camera)).length;
    listed += facts.indices.length;
  }
  expect(listed).toBeGreaterThan(30);
  expect(wrong).toBeLessThanOrEqual(1);
});

// Every one of them was matched in two photos or more.
test.skipIf(!hasRealFiles)("nearly all of Berlin's tie points are seen, whichever few are left out", async () => {
  const path = realFile('cameras/opensfm_berlin/reconstruction.json');
  const points = Object.values(JSON.parse(readFileSync(path, 'utf8'))[0].points).map(({ coordinates }) => coordinates);
  const cameras = (await read(path)).data;
  const shares = [];
  for (let seed = 1; seed <= 8; seed++) {
    const random = seededRandom(seed);
    const { cloud } = await withCloud({ points: points.filter(() => random() > 0.05) });
    const { facts } = (await runTool(newJob(), occlusion, { cloud, cameras }, {})).report;
    shares.push(facts.seen / cloud.pointCount);
  }
  expect(Math.min(...shares)).toBeGreaterThan(0.85);
  expect(shares.reduce((sum, share) => sum + share) / shares.length).toBeGreaterThan(0.95);
});

test.skipIf(!hasRealFiles)("Sceaux's tie points are seen by as many cameras as matched them", async () => {
  const path = realFile('cameras/colmap_sceaux_txt/sparse');
  const lines = readFileSync(`${path}/points3D.txt`, 'utf8').match(/^\d.*\d/gm);
  const rows = lines.map((line) => line.split(' ').map(Number));
  const matches = rows.map((row) => new Set(row.slice(8).filter((_, at) => at % 2 === 0)).size);
  const { cloud } = await withCloud({ points: rows.map((row) => row.slice(1, 4)) });
  const { data } = await runTool(newJob(), occlusion, { cloud, cameras: (await read(path)).data }, {});
  const found = (await valuesOf(data, 'views')).reduce((sum, views, at) => sum + Math.min(views, matches[at]), 0);
  expect(found / matches.reduce((sum, count) => sum + count)).toBeGreaterThan(0.97);
});
