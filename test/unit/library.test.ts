import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { createSession, formats, tools } from '../../compute/hosts/node/library/library.ts';
import { file, folder } from '../support/workspace.ts';

const scratch = join(folder, 'scratch');
vi.stubEnv('MESHWRIGHT_SCRATCH', scratch);
const session = createSession({ backend: 'cpu' });
afterAll(() => session.close());

const FACES = '1 3 4 2,5 6 8 7,1 2 6 5,3 7 8 4,1 5 7 3,2 4 8 6'.split(',');
const cornersOf = (low, size) =>
  Array.from({ length: 8 }, (_, corner) => low.map((start, axis) => start + size[axis] * ((corner >> axis) & 1)));
const boxFile = (name, low, size) =>
  file(
    name,
    [...cornersOf(low, size).map((corner) => `v ${corner.join(' ')}`), ...FACES.map((face) => `f ${face}`)].join('\n'),
  );
const triples = (values) =>
  Array.from({ length: values.length / 3 }, (_, at) => [...values.subarray(3 * at, 3 * at + 3)]);
const cube = boxFile('cube.obj', [0, 0, 0], [4, 4, 4]);

test('a far-off mesh gives absolute positions, and its triangles by range', async () => {
  const low = [500_000.125, 4_500_000.25, 100];
  const mesh = await session.open(boxFile('far.obj', low, [1, 2, 3]), { kind: 'mesh' });
  expect(triples(await mesh.positions()).sort()).toEqual(cornersOf(low, [1, 2, 3]).sort());
  const all = await mesh.triangles();
  expect(all).toHaveLength(36);
  expect(await mesh.triangles({ first: 10, count: 99 })).toEqual(all.subarray(30));
  expect(await mesh.triangles({ first: 99 })).toHaveLength(0);
  await expect(mesh.triangles({ first: -1 })).rejects.toThrow('whole numbers');
});

test("a cloud's arrays lead back to the rows of its files", async () => {
  const rows = Array.from({ length: 3000 }, (_, row) => [(row * 37) % 101, (row * 53) % 89, row / 8, 3 * row]);
  const tiles = [rows.slice(0, 1000), rows.slice(1000)].map((part, at) =>
    file(`tile-${at}.csv`, `x,y,z,heat\n${part.join('\n')}\n`),
  );
  const cloud = await session.open(tiles, { kind: 'cloud' });
  const range = { first: 700, count: 1500 };
  const [positions, heat, sources] = await Promise.all([
    cloud.positions(range),
    cloud.attribute('heat', range),
    cloud.sourceIndices(range),
  ]);
  expect(sources).toHaveLength(1500);
  expect(triples(positions).map((point, at) => [...point, heat[at]])).toEqual([...sources].map((row) => rows[row]));
  await expect(cloud.attribute('cold')).rejects.toThrow('there is no attribute named cold; this has heat');
});

test('repeated inputs are merged, and a grid gives its mask and labels by layer', async () => {
  const parts = [await session.open(cube), await session.open(boxFile('top.obj', [0, 0, 6], [2, 4, 2]))];
  const merged = await session.run('merge', parts);
  const { model, facts } = await session.run('voxelize', merged.model, {
    resolution: 8,
    solid: true,
    material: 'parts',
  });
  expect(facts).toMatchObject({ voxels: 64 + 16, dims: [4, 4, 8] });
  const halfLayer = Array.from({ length: 16 }, (_, at) => Number(at % 4 < 2));
  expect([...(await model.mask({ first: 5, count: 2 }))]).toEqual([...Array(16).fill(0), ...halfLayer]);
  expect([...(await model.attribute('material', { first: 7 }))]).toEqual(halfLayer.map((isSet) => 2 * isSet));
});

test('a tool takes further inputs and files among its options', async () => {
  const block = (await session.run('voxelize', await session.open(cube), { resolution: 4, solid: true })).model;
  const tool = await session.open(boxFile('blade.obj', [0, 0, 0], [0.1, 2, 1]));
  const { facts } = await session.run('sweep', block, { tool, poses: file('poses.csv', 'x,y,z\n-1,0,0\n5,0,0\n') });
  expect(facts.removedVoxels).toBe(4 * 2 * 1);
});

test('curves give their nodes and edges', async () => {
  const rod = await session.open(boxFile('rod.obj', [-1, -1, 0], [2, 2, 12]));
  const { model } = await session.run('centre-line', rod, { from: [0, 0, 2], to: [0, 0, 10], resolution: 48 });
  const nodes = triples(await model.positions());
  expect(Math.max(...nodes.map(([x, y]) => Math.hypot(x, y)))).toBeLessThan(0.25);
  expect(new Set(await model.edges()).size).toBe(nodes.length);
  expect(await model.attribute('radius')).toHaveLength(nodes.length);
});

test('saving converts units, says so, and replaces a file', async () => {
  const mesh = await session.open(cube, { units: 'm', up: 'z' });
  const path = file('print.stl', 'an older file');
  expect((await mesh.save(path, { text: true })).warnings).toEqual([expect.stringContaining('4000 x 4000 x 4000 mm')]);
  expect(readFileSync(path, 'utf8')).toMatch(/^solid/);
  expect((await session.open(path)).bounds.max).toEqual([4000, 4000, 4000]);
});

test('mistakes are named, and the session goes on', async () => {
  const mesh = await session.open(cube);
  const refusals: [Promise<unknown>, string, string][] = [
    [session.open(join(folder, 'absent.stl')), 'InputError', 'absent.stl: no such file'],
    [session.open(cube, { kind: 'voxels' }), 'InputError', 'is a mesh, not a voxel grid'],
    [session.open(cube, { units: 'yd' }), 'UsageError', 'units must be'],
    [session.run('polish', mesh), 'UsageError', 'no tool named polish'],
    [session.run('voxelize', mesh, { resolutoin: 8 }), 'UsageError', 'no parameter named resolutoin'],
    [session.run('compare', mesh), 'UsageError', 'needs its input named reference'],
    [session.run('voxelize', [mesh, mesh]), 'UsageError', 'takes only one mesh'],
    [session.run('voxelize', cube), 'UsageError', 'must be a model of this session'],
    [mesh.save(join(folder, 'cube.las')), 'UsageError', 'a mesh is written as'],
    [mesh.save(join(folder, 'cube.ply'), { toUnits: 'yd' }), 'UsageError', 'toUnits must be'],
  ];
  expect(await Promise.all(refusals.map(([call]) => call.catch(({ name, message }) => [name, message])))).toEqual(
    refusals.map(([, name, words]) => [name, expect.stringContaining(words)]),
  );
  expect((await session.run('health', mesh)).model.triangleCount).toBe(12);
});

test('a cancelled run leaves nothing, and closing removes the scratch folder', async () => {
  const others = readdirSync(scratch);
  const own = createSession({ backend: 'cpu' });
  const blobs = () =>
    readdirSync(
      join(
        scratch,
        readdirSync(scratch).find((name) => !others.includes(name)),
      ),
    );
  const mesh = await own.open(cube);
  const before = blobs();
  const stop = new AbortController();
  const control = { signal: stop.signal, onProgress: () => stop.abort() };
  await expect(own.run('voxelize', mesh, {}, control)).rejects.toMatchObject({ name: 'CancelledError' });
  expect(blobs()).toEqual(before);
  const pending = mesh.positions();
  await own.close();
  expect(await pending).toHaveLength(24);
  expect(readdirSync(scratch)).toEqual(others);
  await expect(mesh.positions()).rejects.toThrow('the session is closed');
});

test("the lists are plain data, and no tool's options share a name", () => {
  expect(JSON.parse(JSON.stringify({ tools, formats }))).toEqual({ tools, formats });
  expect(formats).toContainEqual({ name: 'LAZ', extensions: ['laz'], isRead: true, writes: ['cloud'] });
  for (const { inputs, parameters } of tools) {
    const names = [...inputs.slice(1), ...parameters].map(({ name }) => name);
    expect(names).toEqual([...new Set(names)]);
  }
});
