import { Euler, Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { mix32 } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { graphOfPoints, loadCurves, storeCurves } from '../../compute/geometry/curves.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { flightOver } from '../../resources/samples/survey.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import { cube, sheet } from '../support/shapes.ts';
import { newJob, store } from '../support/workspace.ts';

const run = (tool, inputs, parameters = {}) => runTool(newJob(), toolNamed(tool), inputs, parameters);
const randoms = (seed, count, size = 1) =>
  Array.from({ length: count }, (_, index) => (size * (mix32(seed * 1e6 + index) >>> 0)) / 2 ** 32);
const column = (name, components, values) => ({
  name,
  components,
  type: 'float32',
  bytes: bytesOf(Float32Array.from(values)),
});
const applied = (matrix, triples) =>
  triples.flatMap((_, at) => (at % 3 ? [] : new Vector3().fromArray(triples, at).applyMatrix4(matrix).toArray()));
const worstGap = (a, b) =>
  a.reduce((worst, value, at) => Math.max(worst, Math.abs(value - b[at])), Math.abs(a.length - b.length));
const turnOf = (degrees) =>
  new Matrix4().makeRotationFromEuler(new Euler(...degrees.map((angle) => (angle * Math.PI) / 180), 'ZYX'));
const matrixOf = (degrees, scale, shift) =>
  turnOf(degrees)
    .scale(new Vector3(scale, scale, scale))
    .setPosition(...shift);

test('a cloud is moved as three.js moves points, to survey coordinates, with its normals turned and lengths scaled', async () => {
  const [points, normals, distances] = [randoms(1, 3000, 10), randoms(2, 3000), randoms(3, 1000)];
  const layer = await buildCloudFromColumns(newJob(), Float64Array.from(points), [
    column('normal', 3, normals),
    column('distance', 1, distances),
  ]);
  const [rotate, move] = [
    [20, -50, 130],
    [500_000, 4_500_000, 100],
  ];
  const { data } = await run('transform', { layer }, { rotate, move, scale: 2.5, pivot: [0, 0, 0] });
  expect(worstGap(await valuesOf(data, 'position'), applied(matrixOf(rotate, 2.5, move), points))).toBeLessThan(1e-8);
  expect(worstGap(await valuesOf(data, 'normal'), applied(turnOf(rotate), normals))).toBeLessThan(1e-6);
  expect(
    worstGap(
      await valuesOf(data, 'distance'),
      distances.map((value) => 2.5 * value),
    ),
  ).toBeLessThan(1e-6);
});

test('a quarter turn about the centre is exact', async () => {
  const layer = await buildMesh(
    newJob(),
    cube(1, ([x, y, z]) => [4 * x, 2 * y, z]),
  );
  expect((await run('transform', { layer }, { rotate: [0, 0, 90] })).data.bounds).toEqual({
    min: [1, -1, 0],
    max: [3, 3, 1],
  });
  await expect(run('transform', { layer }, { scale: 1e30 })).rejects.toThrow('out of range');
});

test('cameras and voxels go where the points do', async () => {
  const [parameters, matrix] = [
    { rotate: [10, 20, 30], move: [1, 2, 3], scale: 2, pivot: [0, 0, 0] },
    matrixOf([10, 20, 30], 2, [1, 2, 3]),
  ];
  const cameras = flightOver({ lots: 2, columns: 2, rows: 1, width: 40, height: 30 });
  const [before, after] = [cameras, (await run('transform', { layer: cameras }, parameters)).data].map(
    (set) => set.cameras[1],
  );
  expect(worstGap(after.centre, applied(matrix, before.centre))).toBeLessThan(1e-7);
  expect(worstGap(after.rotation.flat(), applied(turnOf([10, 20, 30]), before.rotation.flat()))).toBeLessThan(1e-12);
  const grid = (await run('voxelize', { mesh: await buildMesh(newJob(), cube()) }, { resolution: 8 })).data;
  const turned = (await run('transform', { layer: grid }, parameters)).data;
  expect(worstGap(gridToWorld(turned, [3, 5, 7]), applied(matrix, gridToWorld(grid, [3, 5, 7])))).toBeLessThan(1e-12);
});

test('a curve that is scaled has its length and radii scaled', async () => {
  const layer = await storeCurves(
    store,
    graphOfPoints(Float64Array.of(1, 0, 0, 4, 4, 0), Uint32Array.of(0, 1), Float32Array.of(1, 3)),
  );
  const { data } = await run('transform', { layer }, { scale: 2, rotate: [0, 0, 90], pivot: [0, 0, 0] });
  expect([data.measures.length, data.bounds, [...(await loadCurves(store, data)).radii]]).toEqual([
    10,
    { min: [-8, 2, 0], max: [0, 8, 0] },
    [2, 6],
  ]);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])('Align finds random similarity %i from exact pairs', async (seed) => {
  const matrix = matrixOf(seed === 1 ? [180, 0, 0] : randoms(seed, 3, 360), 0.5 + seed, [4e5, 5e6, seed]);
  const from = randoms(seed + 10, 3 * (3 + (seed % 3)), 20);
  const layer = await buildMesh(newJob(), cube());
  const { data, report } = await run('align', { layer }, { from, to: applied(matrix, from), scale: true });
  expect(report.facts.rms).toBeLessThan(1e-7);
  expect(report.facts.scaleFactor).toBeCloseTo(0.5 + seed, 8);
  expect(worstGap(await trianglesOf(data), applied(matrix, await trianglesOf(layer)))).toBeLessThan(1e-5);
});

test('without scale, a square set on one twice its size misses each corner by the half diagonal', async () => {
  const layer = await buildMesh(newJob(), cube());
  const from = [1, 1, 0, -1, 1, 0, -1, -1, 0, 1, -1, 0];
  const { facts } = (await run('align', { layer }, { from, to: from.map((value) => 2 * value) })).report;
  expect(worstGap(facts.residuals, Array(4).fill(Math.SQRT2))).toBeLessThan(1e-12);
  const line = [0, 0, 0, 1, 1, 1, 2, 2, 2];
  await expect(run('align', { layer }, { from: line, to: line })).rejects.toThrow('on one line');
  await expect(run('align', { layer }, { from, to: line })).rejects.toThrow('from has 12 numbers and to has 9');
});

test('a concave outline takes a prism of points, or from an eye a cone that does not reach behind it', async () => {
  const points = randoms(9, 30_000, 8).map((value) => value - 4);
  const layer = await buildCloudFromColumns(newJob(), Float64Array.from(points));
  const outline = [0, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0];
  const inL = (x, y) => x > 0 && y > 0 && Math.max(x, y) < 2 && Math.min(x, y) < 1;
  const those = (holds) => points.filter((_, at) => holds(...points.slice(at - (at % 3), at - (at % 3) + 3)));
  const { data, extras } = await run('select', { layer }, { outline, action: 'split' });
  expect(await valuesOf(extras[0].data, 'position')).toEqual(those(inL));
  expect(await valuesOf(data, 'position')).toEqual(those((x, y) => !inL(x, y)));
  const cone = await run('select', { layer }, { outline, eye: [0, 0, 2], action: 'keep' });
  expect(await valuesOf(cone.data, 'position')).toEqual(
    those((x, y, z) => z < 2 && inL((2 * x) / (2 - z), (2 * y) / (2 - z))),
  );
});

test('a mesh that is split and merged has its triangles back, and an outline that misses is an error', async () => {
  const layer = await buildMesh(
    newJob(),
    sheet(8, (u, v) => [8 * u, 8 * v, 0]),
  );
  const box = (low, high) => [low, low, 5, high, low, 5, high, high, 5, low, high, 5];
  const { data, extras } = await run('select', { layer }, { outline: box(2, 5), action: 'split' });
  expect([data.triangleCount, extras[0].data.triangleCount, extras[0].data.bounds]).toEqual([
    110,
    18,
    { min: [2, 2, 0], max: [5, 5, 0] },
  ]);
  const merged = (await run('merge', { layers: data, 'layers#2': extras[0].data })).data;
  const sorted = async (mesh) =>
    (await trianglesOf(mesh))
      .join()
      .match(/([^,]+,?){9}/g)
      .map((text) => text.replace(/,$/, ''))
      .sort();
  expect(await sorted(merged)).toEqual(await sorted(layer));
  await expect(run('select', { layer }, { outline: box(20, 25) })).rejects.toThrow('no triangle is inside');
  await expect(run('select', { layer }, { outline: box(-1, 9) })).rejects.toThrow('nothing would be left');
});

test('merging fills in what only some meshes have, and keeps materials apart', async () => {
  const red = { name: 'red', color: [1, 0, 0, 1], textures: {} };
  const columns = [
    { name: 'color', components: 3, type: 'uint8', bytes: new Uint8Array(24).fill(9) },
    column('heat', 1, Array(8).fill(2)),
  ];
  const [plain, rich] = [
    await buildMesh(newJob(), cube()),
    await buildMesh(newJob(), { ...cube(), columns, materials: [red] }),
  ];
  const { data } = await run('merge', { layers: plain, 'layers#2': rich });
  expect(await valuesOf(data, 'color')).toEqual([...Array(24).fill(255), ...Array(24).fill(9)]);
  expect(await valuesOf(data, 'heat')).toEqual([...Array(8).fill(Number.NaN), ...Array(8).fill(2)]);
  expect(data.materials.map(({ name }) => name)).toEqual(['default', 'red']);
  await expect(run('merge', { layers: plain })).rejects.toThrow('two or more');
});

test('the nearest point of a cloud of several chunks is the one that brute force finds', async () => {
  const points = randoms(4, 450_000, 100);
  const layer = await buildCloudFromColumns(newJob(), Float64Array.from(points));
  for (const at of [
    [50, 50, 50],
    [-30, 10, 200],
  ]) {
    let best = 0;
    const gap = (first) => Math.hypot(points[first] - at[0], points[first + 1] - at[1], points[first + 2] - at[2]);
    for (let first = 0; first < points.length; first += 3) if (gap(first) < gap(best)) best = first;
    expect((await run('nearest', { layer }, { at })).report.facts.point).toEqual(points.slice(best, best + 3));
  }
});
