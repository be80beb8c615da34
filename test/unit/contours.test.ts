import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { loadPolylines } from '../../compute/formats/curves/polylines.ts';
import { systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { contours } from '../../compute/tools/contours/declaration.ts';
import { rasterOf } from '../support/rasters.ts';
import { cone, largest, run, SITE, scattered, surveyOf } from '../support/sites.ts';
import { newJob, store } from '../support/workspace.ts';

const linesOf = async (data) => [...(await loadPolylines(store, data, {}))];
const sidesOf = ({ points, isClosed }) =>
  points.slice(isClosed ? 0 : 1).map((_, at) => [points[at], points[(at + 1) % points.length]]);
const lengthOf = (line) => sidesOf(line).reduce((sum, [a, b]) => sum + Math.hypot(b[0] - a[0], b[1] - a[1]), 0);

test('a noisy cone on a yard at a round level gives one smooth circle for each level', async () => {
  const survey = await surveyOf(scattered((x, y) => cone(x, y, 16, 5.2), { noise: 0.03 }));
  const { data, lines: count } = await run(contours, { survey }, { interval: 0.5, of: 'surface' });
  const lines = await linesOf(data);
  expect([count, ...lines.map(({ points, isClosed, isMajor }) => [points[0][2], isClosed, isMajor])]).toEqual([
    11,
    ...Array.from({ length: 11 }, (_, level) => [300 + level / 2, true, level % 5 === 0]),
  ]);
  for (const line of lines.slice(1, -1)) {
    const height = line.points[0][2] - SITE[2];
    expect(largest(line.points.map(([x, y]) => cone(x - SITE[0], y - SITE[1], 16, 5.2) - height))).toBeLessThan(0.06);
    expect(lengthOf(line) / (2 * Math.PI * 16 * (1 - height / 5.2))).toBeCloseTo(1, 1);
  }
});

test('the levels are round in the unit of the heights, where x and y have another', async () => {
  const survey = { ...(await surveyOf(scattered((x) => x, { density: 2 }))), crs: systemOfEpsg(26915, 6360) };
  const heights = (await linesOf((await run(contours, { survey })).data)).map(({ points }) => points[0][2]);
  expect(heights.slice(1, 4)).toEqual([2, 4, 6].map((feet) => expect.closeTo(Math.round(heights[0]) + feet, 3)));
});

test("a cloud's contours are those of its terrain, and pass under a roof", async () => {
  const survey = await surveyOf(
    scattered((x, y) => (Math.max(Math.abs(x - 20), Math.abs(y - 20)) < 6 ? 9 : 0.3 + x / 20)),
  );
  const lines = await linesOf((await run(contours, { survey }, { interval: 0.5 })).data);
  expect(lines.map(({ points }) => points[0][2])).toEqual([300.5, 301, 301.5, 302]);
  for (const line of lines) expect(Math.abs(lengthOf(line) / 39.5 - 1)).toBeLessThan(0.015);
});

test('lines are joined across tiles, and end at a hole', async () => {
  const heightAt = (x, y) => (Math.abs(y - 256) < 3 && x > 500 ? Number.NaN : -Math.hypot(x - 290, y - 270));
  const survey = await rasterOf(newJob(), { dims: [600, 540], corner: [0, 540], cell: 1 }, heightAt);
  const lines = await linesOf((await run(contours, { survey }, { interval: 50 })).data);
  const inner = lines.filter(({ points }) => points[0][2] >= -250);
  expect(inner.map(({ points, isClosed }) => [points[0][2], isClosed])).toEqual(
    [-250, -200, -150, -100, -50].map((level) => [level, level > -250]),
  );
  for (const { points } of inner)
    expect(largest(points.map(([x, y, z]) => Math.hypot(x - 290, y - 270) + z))).toBeLessThan(0.02);
});

test.each([1, 2, 3])('lines never cross on rough ground with cliffs (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const heightAt = (x, y) => 2 * random() + 3 * Math.sin(x / 2 + seed) * Math.cos(y / 3) + (x + 0.6 * y > 16 ? 9 : 0);
  const survey = await rasterOf(newJob(), { dims: [20, 20], corner: [0, 20], cell: 1 }, heightAt);
  const sides = (await linesOf((await run(contours, { survey }, { interval: 1 })).data)).flatMap(sidesOf);
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const parts = ([a, b], [c, d]) => turn(a, b, c) * turn(a, b, d) < 0;
  expect(sides.length).toBeGreaterThan(300);
  expect(sides.filter((one) => sides.some((other) => parts(one, other) && parts(other, one)))).toEqual([]);
});

test('an interval that gives no line, or too many, is refused', async () => {
  const survey = await rasterOf(newJob(), { dims: [99, 99], corner: [0, 99], cell: 1 }, (x) => 1 + x / 100);
  await expect(run(contours, { survey }, { interval: 5 })).rejects.toThrow('give a smaller interval');
  await expect(run(contours, { survey }, { interval: 1e-7 })).rejects.toThrow('give a larger interval');
  expect((await run(contours, { survey })).interval).toBe(0.05);
});
