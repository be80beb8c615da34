import { describe, expect, test } from 'vitest';
import { columnValues, readColumn } from '../../compute/geometry/attribute.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { readExactPoints } from '../../compute/geometry/cloud/exact-points.ts';
import { compare } from '../../compute/tools/compare/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { gaussian } from '../support/ground-site.ts';
import { ball, sheet, soup } from '../support/shapes.ts';
import { newJob, store } from '../support/workspace.ts';

/** The report, and each point with its distance. */
async function compared(points, reference, settings) {
  const { data, report } = await runTool(
    newJob(),
    compare,
    { measured: await numberedCloud(points), reference },
    settings,
  );
  const attribute = data.attributes.find(({ name }) => name === 'distance');
  const distances = columnValues(await readColumn(store, attribute, 0, data.pointCount));
  const places = await readExactPoints(store, data, { first: 0, count: data.pointCount });
  const found = Array.from(distances, (distance, i) => ({ distance, place: [...places.subarray(3 * i, 3 * i + 3)] }));
  return { ...report.facts, plots: report.plots, attribute, found };
}
const rmsOf = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const onBall = (radius) => (random) => {
  const way = [0, 1, 2].map(() => gaussian(random));
  const factor = radius(random) / Math.hypot(...way);
  return way.map((value) => value * factor);
};

describe('against a mesh', () => {
  // A thin wedge, at whose edges the nearest face often has the wrong sign.
  const [a, b, c, d] = [
    [0, 0, 0],
    [4, 0, 0],
    [0, 3, 0],
    [0.2, 0.2, 0.3],
  ];
  const faces = [
    [a, c, b],
    [a, b, d],
    [b, c, d],
    [c, a, d],
  ];
  const isInside = ([x, y, z]) => {
    const t = z / 0.3;
    const [u, v] = [(x - 0.2 * t) / 4, (y - 0.2 * t) / 3];
    return Math.min(t, u, v, 1 - t - u - v) > 0;
  };
  test.each([
    ['sound', faces],
    ['inside out', faces.map((face) => face.toReversed())],
    ['with one face turned', faces.with(1, faces[1].toReversed())],
  ])('a point is negative just when it is inside a wedge that is %s', async (_, triangles) => {
    const points = randomPoints(4000, (random) => [6 * random() - 1, 5 * random() - 1, random() - 0.4]);
    const { found } = await compared(points, await buildMesh(newJob(), soup(triangles.flat(2))), { signed: true });
    expect(found.filter(({ distance }) => distance < 0).length).toBeGreaterThan(40);
    expect(found.filter(({ distance, place }) => distance < 0 !== isInside(place))).toEqual([]);
  });

  test.each([1, -1])('below terrain is negative, whichever way it faces (%d)', async (way) => {
    const terrain = await buildMesh(
      newJob(),
      sheet(4, (u, v) => [way * (10 * u - 5), 10 * v - 5, 0]),
    );
    const points = randomPoints(2000, (random) => [8 * random() - 4, 8 * random() - 4, 0.4 * random() - 0.3]);
    const result = await compared(points, terrain, { signed: true, tolerance: 0.05 });
    for (const { distance, place } of result.found) expect(distance).toBeCloseTo(place[2], 5);
    expect(result.withinTolerance).toBe(result.found.filter(({ place }) => Math.abs(place[2]) <= 0.05).length / 2000);
    expect(result.signedMean).toBeCloseTo(-0.1, 1.5);
    expect(result.attribute.diverging).toEqual({ reach: 0.3, tolerance: 0.05 });
    expect(meanOf(result.plots[0].series[0].y) * 61).toBeCloseTo(1, 9);
  });

  test('the fraction within tolerance of a mesh is by area', async () => {
    const measured = await buildMesh(
      newJob(),
      sheet(6, (u, v) => [u ** 3, v, 0.1 * u ** 3]),
    );
    const reference = await buildMesh(
      newJob(),
      sheet(1, (u, v) => [u, v, 0]),
    );
    const { report } = await runTool(newJob(), compare, { measured, reference }, { tolerance: 0.025, samples: 5000 });
    expect(report.facts.withinTolerance).toBeCloseTo(0.25, 2);
  });
});

describe('against a cloud', () => {
  const change = (x, y) => (Math.hypot(x - 20, y - 20) < 6 ? 4 : Math.hypot(x - 45, y - 40) < 6 ? -0.15 : 0);
  const survey = (count, seed, noise, lift = (_x, _y) => 0, side = 60) =>
    randomPoints(
      count,
      (random) => {
        const [x, y] = [side * random(), 60 * random()];
        return [x, y, 0.5 * x + lift(x, y) + noise * gaussian(random)].map(
          (value, axis) => value + SURVEY_ORIGIN[axis],
        );
      },
      seed,
    );

  test.each([
    [70_000, 0.03],
    [15_000, 0.25],
  ])('change on a slope is along its normal, with %d points and noise of %d', async (count, noise) => {
    const before = await numberedCloud(survey(count, 1, noise));
    const { found } = await compared(survey(8000, 2, 0, change, 55), before, { signed: true });
    for (const lift of [0, 4, -0.15]) {
      const errors = found
        .filter(({ place: [x, y] }) => change(x - SURVEY_ORIGIN[0], y - SURVEY_ORIGIN[1]) === lift)
        .map(({ distance }) => distance - lift / Math.hypot(1, 0.5));
      expect(Math.abs(meanOf(errors))).toBeLessThan(0.15 * noise);
      expect(rmsOf(errors)).toBeLessThan(0.5 * noise);
    }
  });

  test('a cloud does not differ from itself, and what lies beside it has no sign', async () => {
    const points = survey(5000, 1, 0.05);
    const before = await numberedCloud(points);
    expect((await compared(points, before, { signed: true })).hausdorff).toBe(0);
    const wider = survey(3000, 2, 0, undefined, 90);
    const [signed, plain] = [await compared(wider, before, { signed: true }), await compared(wider, before, {})];
    expect(signed.noData / 3000).toBeCloseTo(0.31, 1);
    expect(signed.rms).toBeLessThan(0.2);
    expect(plain.hausdorff).toBeCloseTo(30 * Math.hypot(1, 0.5), -0.5);
  });

  test('inside a scanned object is negative all round, for a cloud and for a mesh', async () => {
    const scan = await numberedCloud(
      randomPoints(
        8000,
        onBall((random) => 1 + 0.002 * gaussian(random)),
      ),
    );
    const { found } = await compared(
      randomPoints(
        2000,
        onBall((random) => (random() < 0.5 ? 0.9 : 1.05)),
        2,
      ),
      scan,
      { signed: true },
    );
    for (const { distance, place } of found)
      expect(Math.abs(distance - (Math.hypot(...place) - 1))).toBeLessThan(0.008);
    const { points, indices } = ball(24);
    const factor = 0.9 / Math.hypot(...points.slice(0, 3));
    const measured = await buildMesh(newJob(), { indices, points: points.map((value) => factor * value) });
    const { report } = await runTool(newJob(), compare, { measured, reference: scan }, { signed: true, samples: 2000 });
    expect(report.facts.signedMean).toBeCloseTo(-0.1, 2);
  });
});
