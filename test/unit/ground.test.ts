import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { columnValues, readColumn } from '../../compute/geometry/attribute.ts';
import { ground } from '../../compute/tools/ground/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { column, numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { gaussian, groundSite } from '../support/ground-site.ts';
import { newJob, read, store } from '../support/workspace.ts';

const valuesOf = async (cloud, name) =>
  columnValues(
    await readColumn(
      store,
      cloud.attributes.find((one) => one.name === name),
      0,
      cloud.pointCount,
    ),
  );

/** Each point's class, in the order given. */
async function classesOf(points, frame = { units: 'm', up: 'z' }, columns = [], settings = {}) {
  const cloud = { ...frame, data: await numberedCloud(points, columns) };
  const { data, report } = await runTool(newJob(), ground, { cloud }, settings);
  const [ids, found] = [await valuesOf(data, 'id'), await valuesOf(data, 'classification')];
  const classes = new Uint8Array(ids.length);
  for (let i = 0; i < ids.length; i++) classes[ids[i]] = found[i];
  expect(report.facts.ground).toBe(classes.filter((value) => value === 2).length);
  return classes;
}

function fractionsOfGround(covers, classes) {
  const tallies = {};
  for (const [i, cover] of covers.entries()) {
    tallies[cover] ??= [0, 0];
    tallies[cover][0] += Number(classes[i] === 2);
    tallies[cover][1]++;
  }
  return Object.fromEntries(Object.entries(tallies).map(([cover, [found, all]]) => [cover, found / all]));
}

describe('a made site', () => {
  test.each([
    ['gentle', { density: 2 }],
    ['steep', { density: 2, slope: 0.6, seed: 2 }],
    ['sparse and hilly', { density: 0.7, slope: 0.3, hills: 5, seed: 3 }],
    ['with low outliers', { density: 2, outliers: 0.005, seed: 4 }],
    ['from photographs', { side: 80, density: 14, noise: 0.08, outliers: 0.01, penetration: 0, seed: 5 }],
  ])('%s: keeps the earth and the heap, and no roof, tree or outlier', async (_, options) => {
    const { points, covers, terrainAt } = groundSite(options);
    const classes = await classesOf(points.map((value, at) => value + SURVEY_ORIGIN[at % 3]));
    const { ground, roof, tree, outlier = 0 } = fractionsOfGround(covers, classes);
    expect(ground).toBeGreaterThan(0.99);
    expect([roof, tree]).toEqual([0, 0]);
    expect(outlier).toBeLessThan(0.1);
    const errors = [...classes.keys()]
      .filter((i) => classes[i] === 2)
      .map((i) => (points[3 * i + 2] - terrainAt(points[3 * i], points[3 * i + 1])) ** 2);
    expect(Math.sqrt(errors.reduce((a, b) => a + b) / errors.length)).toBeLessThan(1.3 * (options.noise ?? 0.03));
  });

  test.each([
    ['ft', 1 / 0.3048, 'z'],
    ['mm', 1000, 'y'],
    ['unknown', 1 / 0.3048, 'z'],
    ['unknown', 1000, 'z'],
    ['unknown', 0.01, 'z'],
  ])('in %s, %d to the metre, with %s up', async (units, factor, up) => {
    const { points, covers } = groundSite({ side: 120, density: 3 });
    const axes = up === 'y' ? [0, 2, 1] : [0, 1, 2];
    const placed = points.map((_, at) => factor * points[at - (at % 3) + axes[at % 3]]);
    const { ground, roof, tree } = fractionsOfGround(covers, await classesOf(placed, { units, up }));
    expect(ground).toBeGreaterThan(0.98);
    expect(roof + tree).toBeLessThan(0.002);
  });
});

test('a corridor crosses tiles and their borders cut its roofs, beside a stray at zero', async () => {
  const isRoof = (x, y) => x % 70 > 30 && x % 70 < 60 && y > 8 && y < 32;
  const points = randomPoints(80_000, (random) => {
    const [x, y] = [2000 * random(), 40 * random()];
    return [x + 500_000, y + 4_000_000, x / 50 + (isRoof(x, y) ? 6 : 0) + 0.02 * gaussian(random)];
  });
  points.fill(0, 0, 3);
  const classes = await classesOf(points);
  const covers = Array.from(classes, (_, i) =>
    i > 0 && !isRoof(points[3 * i] - 500_000, points[3 * i + 1] - 4_000_000) ? 'ground' : 'other',
  );
  const { ground, other } = fractionsOfGround(covers, classes);
  expect(ground).toBeGreaterThan(0.998);
  expect(other).toBe(0);
});

test('both sides of a quarry face are ground', async () => {
  const points = randomPoints(40_000, (random) => {
    const [x, y] = [140 * random(), 140 * random()];
    const pit = Math.hypot(x - 70, y - 70);
    return [x, y, 8 * Math.min(2, Math.floor(pit / 25)) + 0.03 * gaussian(random)];
  });
  expect((await classesOf(points)).filter((value) => value === 2).length).toBeGreaterThan(0.99 * 40_000);
});

test.each([0, 0.07])('a dense wall that leans by %d is not ground above its foot', async (lean) => {
  const points = randomPoints(45_000, (random) => {
    const noise = 0.01 * gaussian(random);
    if (random() < 0.25) {
      const [angle, z] = [2 * Math.PI * random(), 6 * random()];
      return [15 + (6 - lean * z + noise) * Math.cos(angle), 15 + (6 - lean * z + noise) * Math.sin(angle), z];
    }
    const [x, y] = [30 * random(), 30 * random()];
    return [x, y, noise + (Math.hypot(x - 15, y - 15) < 6 - 6 * lean ? 6 : 0)];
  });
  const classes = await classesOf(points);
  const covers = Array.from(classes, (_, i) =>
    points[3 * i + 2] > 0.4 ? 'wall' : points[3 * i + 2] < 0.05 ? 'ground' : 'foot',
  );
  const { ground, wall } = fractionsOfGround(covers, classes);
  expect(ground).toBeGreaterThan(0.99);
  expect(wall).toBeLessThan(0.001);
});

test('keeps the classes of what is not ground, and never takes noise or an early return', async () => {
  const points = randomPoints(2000, (random) => [40 * random(), 40 * random(), 0]);
  for (const i of [0, 1, 2]) points[3 * i + 2] = 9;
  const given = new Uint8Array(2000);
  given.set([2, 0, 5, 7, 5, 0]);
  const counts = new Uint8Array(2000).fill(1).fill(2, 5, 6);
  const columns = [
    column('classification', 'uint8', given),
    column('return_number', 'uint8', new Uint8Array(2000).fill(1)),
    column('number_of_returns', 'uint8', counts),
  ];
  expect([...(await classesOf(points, undefined, columns)).subarray(0, 7)]).toEqual([1, 1, 5, 7, 2, 1, 2]);
});

test('names what is wrong with a cloud or a cell', async () => {
  const flat = randomPoints(500, (random) => [40 * random(), 40 * random(), 0]);
  await expect(classesOf(flat.subarray(0, 9))).rejects.toThrow('3 points, too few');
  await expect(classesOf(randomPoints(50, (random) => [1, 2, random()]))).rejects.toThrow('cover no area');
  await expect(classesOf(flat, undefined, [], { cell: 0.01 })).rejects.toThrow("far smaller than the points' spacing");
});

// The percentages are those of PDAL 2.10's smrf. Both files give class 2 to only a part of their ground.
for (const [name, peer] of [
  ['autzen_trim.laz', 44.32],
  ['mvk-thin.las', 57.79],
]) {
  const path = `../shared/data/clouds/${name}`;
  test.skipIf(!existsSync(path))(`agrees with the classes of ${name} as well as smrf`, async () => {
    const cloud = await read(path);
    const { data } = await runTool(newJob(), ground, { cloud }, {});
    const [given, found] = [await valuesOf(cloud.data, 'classification'), await valuesOf(data, 'classification')];
    const agreed = given.filter((value, i) => (value === 2) === (found[i] === 2)).length;
    expect((100 * agreed) / given.length).toBeGreaterThan(peer - 0.5);
  });
}
