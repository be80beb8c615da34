import { expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { sample } from '../../compute/tools/sample/declaration.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { cube, soup } from '../support/shapes.ts';
import { near, twoMaterialObj } from '../support/textured.ts';
import { file, newJob, read } from '../support/workspace.ts';

async function triplesOf(data, name) {
  const values = await valuesOf(data, name);
  return Array.from({ length: data.pointCount }, (_, at) => values.slice(3 * at, 3 * at + 3));
}

const run = (mesh, parameters, job = newJob()) => runTool(job, sample, { mesh }, parameters);

/** The unit square as a grid of rectangles. */
function grid(columns, rows) {
  const corners = Array.from({ length: columns * rows }, (_, cell) =>
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 0],
      [1, 1],
      [0, 1],
    ].flatMap(([x, y]) => [((cell % columns) + x) / columns, (Math.floor(cell / columns) + y) / rows, 0]),
  );
  return buildMesh(newJob(), soup(corners.flat()));
}

function nearestDistances(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0]);
  return sorted.map(([x, y], at) => {
    let least = Infinity;
    for (const step of [-1, 1]) {
      for (let other = at + step; sorted[other] && Math.abs(sorted[other][0] - x) < least; other += step) {
        least = Math.min(least, Math.sqrt((sorted[other][0] - x) ** 2 + (sorted[other][1] - y) ** 2));
      }
    }
    return least;
  });
}

// For independent random points the mean is half the spacing, and 1 - exp(-pi / 4) = 54% are nearer than that.
test.each([
  ['two triangles', 1, 1, 3000],
  ['slivers', 500, 1, 3000],
  ['triangles smaller than the spacing', 120, 120, 3000],
  ['several batches', 7, 5, 70_000],
])('points keep their distance on %s', async (_, columns, rows, points) => {
  const { data } = await run(await grid(columns, rows), { points });
  const distances = nearestDistances(await triplesOf(data, 'position')).map((distance) => distance * Math.sqrt(points));
  expect(distances).toHaveLength(points);
  expect(distances.reduce((sum, distance) => sum + distance) / points).toBeGreaterThan(0.75);
  expect(distances.filter((distance) => distance < 0.5).length / points).toBeLessThan(0.08);
});

test('a far box gets points by area, on its sides, with their outward normals', async () => {
  const [start, size] = [
    [500_000.125, 4_500_000.001, 0],
    [1, 2, 4],
  ];
  const box = await buildMesh(
    newJob(),
    cube(3, (point) => point.map((value, axis) => start[axis] + size[axis] * value)),
  );
  const { data, report } = await run(box, { spacing: 0.1 });
  expect([data.pointCount, report.facts.area, report.facts.spacing]).toEqual(near([2800, 28, 0.1], 4));
  expect(data.attributes.map(({ name }) => name)).toEqual(['normal']);
  const [points, normals] = [await triplesOf(data, 'position'), await triplesOf(data, 'normal')];
  for (const axis of [0, 1, 2]) {
    for (const side of [0, 1]) {
      const on = points.filter((_, at) => normals[at][axis] === 2 * side - 1);
      expect(Math.abs(on.length / (800 / size[axis]) - 1)).toBeLessThan(0.08);
      expect(on.filter((point) => Math.abs(point[axis] - start[axis] - side * size[axis]) > 1e-6)).toEqual([]);
    }
  }
});

test('the same input gives the same points under any budget', async () => {
  const mesh = await grid(3, 3);
  const [first, second] = [
    await run(mesh, { points: 999 }),
    await run(mesh, { points: 999 }, newJob({ memoryMb: 16 })),
  ];
  expect(countDifferences(await valuesOf(first.data, 'position'), await valuesOf(second.data, 'position'))).toBe(0);
});

test("colours come from each triangle's texture times its material", async () => {
  const { data: mesh } = await read(twoMaterialObj('square'));
  mesh.materials[0].color = [1, 0.4, 1, 1];
  const { data } = await run(mesh, { points: 500 });
  const colors = await triplesOf(data, 'color');
  const expectedAt = ([x, y]) =>
    y > x ? [51, 102, 153] : y > 0.5 ? [0, 102, 0] : x < 0.5 ? [0, 0, 255] : [255, 102, 255];
  const clearOfEdges = (await triplesOf(data, 'position'))
    .map((point, at) => ({ point, color: colors[at] }))
    .filter(({ point: [x, y] }) => [x, y].every((value) => Math.abs((value % 0.5) - 0.25) < 0.23));
  expect(clearOfEdges.length).toBeGreaterThan(400);
  expect(clearOfEdges.map(({ color }) => color)).toEqual(clearOfEdges.map(({ point }) => expectedAt(point)));
});

test('vertex colours and normals are blended', async () => {
  const text = 'v 0 0 0 0 0 1\nv 1 0 0 1 0 0\nv 0 1 0 0 1 0\nvn 0 0 1\nvn 1 0 0\nvn 0 1 0\nf 1//1 2//2 3//3\n';
  const { data } = await run((await read(file('blend.obj', text))).data, { points: 40 });
  const weights = (await triplesOf(data, 'position')).map(([x, y]) => [x, y, 1 - x - y]);
  expect(await triplesOf(data, 'color')).toEqual(weights.map((all) => all.map((weight) => Math.round(255 * weight))));
  expect(await triplesOf(data, 'normal')).toEqual(
    weights.map((all) => near(all.map((weight) => weight / Math.hypot(...all)))),
  );
});

test('a mesh with no area, and a spacing that is too fine, are refused', async () => {
  await expect(run(await buildMesh(newJob(), soup([0, 0, 0, 1, 1, 1, 2, 2, 2])), {})).rejects.toThrow(
    'the mesh has no area',
  );
  await expect(run(await grid(1, 1), { spacing: 1e-9 })).rejects.toThrow('a spacing of 1e-9 needs more than');
});
