import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { section } from '../../compute/tools/section/declaration.ts';
import { numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { gaussian } from '../support/ground-site.ts';
import { rasterOf } from '../support/rasters.ts';
import { cube, sheet } from '../support/shapes.ts';
import { newJob, write } from '../support/workspace.ts';

const cut = async (data, settings = {}) => {
  const { report, ...result } = await runTool(newJob(), section, { model: { units: 'm', up: 'z', data } }, settings);
  return { ...result, ...report.facts, plot: report.plots[0] };
};
const box = (min, max) => {
  const { points, indices } = cube(2, (point) => point);
  const [low, high] = [Math.min(...points), Math.max(...points)];
  return {
    indices,
    points: points.map((value, at) => min[at % 3] + ((max[at % 3] - min[at % 3]) * (value - low)) / (high - low)),
  };
};
/** Unwelded, as in an STL file. */
const meshOf = (parts, change = (triangles) => triangles) => {
  const triangles = parts.flatMap(({ points, indices }) =>
    Array.from({ length: indices.length / 3 }, (_, i) =>
      [0, 1, 2].map((c) => [...points.slice(3 * indices[3 * i + c], 3 * indices[3 * i + c] + 3)]),
    ),
  );
  const points = Float64Array.from(change(triangles).flat(2));
  return buildMesh(newJob(), { points, indices: new Uint32Array(points.length / 3).map((_, at) => at) });
};
const textOf = async (data, name) => readFileSync((await write(data, name, { units: 'm', up: 'z' })).path, 'utf8');

describe('a mesh', () => {
  const [UNIT, turned] = [box([0, 0, 0], [1, 1, 1]), (triangle) => triangle.toReversed()];
  test.each([
    ['through its vertices', [UNIT], undefined, {}, [1, 4, 1]],
    ['in its bottom face', [UNIT], undefined, { at: [0, 0, 0] }, [1, 4, 1]],
    ['in its top face', [UNIT], undefined, { at: [0, 0, 1] }, [1, 4, 1]],
    ['as a hexagon', [UNIT], undefined, { normal: [1, 1, 1] }, [0.75 * Math.sqrt(3), 3 * Math.SQRT2, 1]],
    [
      'with a hole and an island',
      [box([-3, -3, -3], [3, 3, 3]), box([-2, -2, -2], [2, 2, 2]), UNIT],
      undefined,
      { at: [0, 0, 0.3] },
      [21, 44, 3],
    ],
    ['of two bodies that touch', [UNIT, box([1, 0, 0], [2, 1, 1])], undefined, {}, [2, 6, 1]],
    ['with both sides of each face', [UNIT], (all) => [...all, ...all.map(turned)], { at: [0, 0, 0.3] }, [1, 4, 1]],
    [
      'with faces either way',
      [UNIT],
      (all) => all.map((one, at) => (at % 3 ? one : turned(one))),
      { at: [0, 0, 0.3] },
      [1, 4, 1],
    ],
    [
      'with hairline cracks',
      [UNIT],
      (all) => all.map((one, at) => one.map(([x, y, z]) => [x + 2e-6 * (at % 3), y, z])),
      { at: [0, 0, 0.3] },
      [1, 4, 1],
    ],
  ])('is cut %s', async (_, parts, change, settings, expected) => {
    const { area, length, loops, openLines } = await cut(await meshOf(parts, change), settings);
    for (const [at, value] of [area, length, loops, openLines].entries())
      expect(value).toBeCloseTo([...expected, 0][at], 4);
  });

  test('far from the origin has the area of its slanted cut, at any angle', async () => {
    const random = seededRandom(3);
    const mesh = await meshOf([
      box(
        SURVEY_ORIGIN,
        [2, 3, 40].map((side, axis) => side + SURVEY_ORIGIN[axis]),
      ),
    ]);
    for (let trial = 0; trial < 20; trial++) {
      const normal = [4 * random() - 2, 4 * random() - 2, random() < 0.5 ? 1 : -1];
      const { area, data } = await cut(mesh, { normal });
      expect(area).toBeCloseTo(6 * Math.hypot(...normal), 4);
      expect(data.nodeCount).toBe(4);
    }
  });

  test('is written as closed outlines, and says so when it is missed', async () => {
    const mesh = await meshOf([box([0, 0, 0], [0.2, 0.1, 0.1])]);
    const { data } = await cut(mesh);
    expect(await textOf(data, 'cut.dxf')).toMatch(/POLYLINE\n8\nCURVES\n66\n1\n10\n0\n20\n0\n30\n0\n70\n9\n/);
    expect(await textOf(data, 'cut.svg')).toMatch(/width="220mm" height="120mm"[\s\S]*Z"/);
    await expect(cut(mesh, { at: [0, 0, 5] })).rejects.toThrow('misses the mesh, which lies from 0,0,0 to 0.2,0.1,0.1');
    await expect(cut(mesh, { line: [0, 0, 0, 0, 0, 1] })).rejects.toThrow('two points that are apart');
  });
});

describe('along a bent line, a slope', () => {
  const heightAt = (x, y) => 100 + 0.1 * x + 0.2 * y;
  const line = [20, 20, 0, 280, 20, 7, 280, 50, 0];
  const noisy = (random) => {
    const [x, y] = [300 * random(), 60 * random()];
    return [x, y, heightAt(x, y) + 0.05 * gaussian(random)];
  };
  test.each([
    ['mesh', () => meshOf([sheet(7, (u, v) => [300 * u, 300 * v, heightAt(300 * u, 300 * v)])]), 1e-3, 1e-3],
    ['raster', () => rasterOf(newJob(), { dims: [300, 60], corner: [0, 60], cell: 1 }, heightAt), 1e-3, 1e-3],
    ['cloud', () => numberedCloud(randomPoints(40_000, noisy)), 0.3, 2.5],
  ])('as a %s gives one line at its heights', async (_, make, error, short) => {
    const { data, length, area, openLines, plot } = await cut(await make(), { line });
    expect([area, openLines]).toEqual([0, 1]);
    expect(Math.abs(length - 260 * Math.hypot(1, 0.1) - 30 * Math.hypot(1, 0.2))).toBeLessThan(short);
    const [head, ...rows] = (await textOf(data, 'profile.csv')).trim().split('\n');
    expect(head).toBe('x,y,z,line,station');
    for (const [x, y, z, , station] of rows.map((row) => row.split(',').map(Number))) {
      expect(Math.abs(z - heightAt(x, y))).toBeLessThan(error);
      expect(station).toBeCloseTo(x + y - 40, 2);
    }
    const { x, y } = plot.series.at(-1);
    expect(Math.abs(y[0] - heightAt(20 + x[0], 20))).toBeLessThan(error);
    // 290 m at 1:1000, unrolled, and the margins.
    expect(Number(/width="([\d.]+)mm"/.exec(await textOf(data, 'profile.svg'))[1])).toBeCloseTo(310, -1);
  });
});

test("a raster's profile breaks where it has no data", async () => {
  const raster = await rasterOf(newJob(), { dims: [40, 9], corner: [0, 9], cell: 1 }, (x) =>
    Math.abs(x - 20) < 3 ? Number.NaN : 5,
  );
  expect(await cut(raster)).toMatchObject({ openLines: 2, length: 32 });
});

test.each([0.001, 0.02])('a scanned pipe with noise of %d closes, with its area', async (noise) => {
  const points = randomPoints(30_000, (random) => {
    const [angle, radius] = [2 * Math.PI * random(), 1 + noise * gaussian(random)];
    return [radius * Math.cos(angle), radius * Math.sin(angle), 2 * random()];
  });
  const { area, loops, openLines, length } = await cut(await numberedCloud(points));
  expect([loops, openLines]).toEqual([1, 0]);
  expect(Math.abs(area / Math.PI - 1)).toBeLessThan(0.01);
  expect(Math.abs(length / (2 * Math.PI) - 1)).toBeLessThan(0.03);
});
