import { describe, expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { loadCoordinates, loadMeshShape } from '../../compute/geometry/mesh.ts';
import { vectorsIn } from '../../compute/geometry/vector.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { cube, soup, torus } from '../support/shapes.ts';
import { folder, newJob, read, store, write } from '../support/workspace.ts';

const SITE = [500_000.123, 4_500_000.456, 101.7];
const run = (name, inputs, parameters = {}) => runTool(newJob(), toolNamed(name), inputs, parameters);
const built = ({ points, indices }) => buildMesh(newJob(), { points: Float64Array.from(points), indices });
const ring = torus(32, 16);
const site = { ...ring, points: ring.points.map((value, at) => value + SITE[at % 3]) };
const part = cube(3, ([x, y, z]) => [0.1 + 1.3 * x, 0.2 + 1.1 * y, 0.7 * z]);
const speck = soup([0.013, 0.02, 0, 0.05, 0.02, 0, 0.013, 0.07, 0]);
const merged = async (other) =>
  (await run('merge', { layers: await built(site), 'layers#2': await built(other) })).data;

/** How far the farthest vertex of a mesh is from every true one. */
async function drift(data, ...truths) {
  const all = truths.flatMap(({ points }) => vectorsIn(points));
  const gapOf = (point) =>
    Math.min(...all.map((truth) => Math.hypot(...truth.map((value, axis) => value - point[axis]))));
  return Math.max(...vectorsIn(await loadCoordinates(store, data)).map(gapOf));
}

describe.each([
  ['a speck', speck],
  ['a part', part],
])('a site with %s at the origin', (_, other) => {
  test.each(['ply', 'obj', 'off', 'stl', '3mf', 'glb'])('keeps its coordinates through %s', async (extension) => {
    const whole = await merged(other);
    const { data } = await read((await write(whole, `wide.${extension}`)).path);
    expect([data.triangleCount, data.vertexCount]).toEqual([whole.triangleCount, whole.vertexCount]);
    expect(await drift(data, site, other)).toBeLessThan(1e-5);
  });

  test('keeps them through Clean, Select, Transform and a project', async () => {
    const mesh = await merged(other);
    const cleaned = (await run('clean', { mesh }, { minPart: 0 })).data;
    expect(cleaned.triangleCount).toBe(mesh.triangleCount);
    expect(await drift(cleaned, site, other)).toBeLessThan(1e-5);
    const outline = [-5, -5, 0, 5, -5, 0, 5, 5, 0, -5, 5, 0];
    const { data, extras } = await run('select', { layer: mesh }, { outline, action: 'split' });
    expect(Math.max(await drift(data, site), await drift(extras[0].data, other))).toBeLessThan(1e-5);
    const away = (await run('transform', { layer: mesh }, { rotate: [0, 0, 30], pivot: [0, 0, 0] })).data;
    const back = (await run('transform', { layer: away }, { rotate: [0, 0, -30], pivot: [0, 0, 0] })).data;
    const layer = { id: 'a', name: 'a', visible: true, units: 'm', up: 'z', made: { type: 'sample', sample: 'a' } };
    await saveProjectFile(newJob(), { layers: [{ ...layer, data: back }] }, `${folder}/wide.mwproj`);
    const { layers } = await openProjectFile(newJob(), `${folder}/wide.mwproj`);
    expect(await drift(layers[0].data, site, other)).toBeLessThan(1e-5);
  });
});

test('far pieces are measured, decimated and compared as if they lay together', async () => {
  const mesh = await merged(part);
  const alone = (await run('health', { mesh: await built(ring) })).report.facts;
  const { facts } = (await run('health', { mesh })).report;
  expect([facts.closed, facts.volume]).toEqual([true, expect.closeTo(alone.volume + 1.3 * 1.1 * 0.7, 3)]);
  const light = (await run('decimate', { mesh }, { triangles: 700 })).data;
  expect(light.bounds.min).toEqual([0.1, 0.2, 0].map((value) => expect.closeTo(value, 3)));
  const { hausdorff } = (await run('compare', { measured: light, reference: mesh }, { samples: 2000 })).report.facts;
  expect(hausdorff).toBeLessThan(0.05);
});

test('another tool has the body precise beside a speck, and refuses to spoil a second part', async () => {
  const { positions, origin } = await loadMeshShape(store, await merged(speck));
  expect(Math.max(...site.points.map((value, at) => Math.abs(origin[at % 3] + positions[at] - value)))).toBeLessThan(
    1e-5,
  );
  await run('sample', { mesh: await merged(speck) }, { points: 100 });
  await expect(run('sample', { mesh: await merged(part) }, { points: 100 })).rejects.toThrow('split it with Select');
});

test('an ordinary mesh at survey coordinates needs no second copy of them', async () => {
  expect((await built(site)).coordinates).toBeUndefined();
});
