import { readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { expect, test, vi } from 'vitest';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { recipeToSave } from '../../compute/hosts/node/named-paths.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { storedPath } from '../../compute/hosts/node/project-paths.ts';
import { recipeOf } from '../../compute/tools/recipes/from-layers.ts';
import { importLayers } from '../../electron/workers/import-layers.ts';
import { cube } from '../support/shapes.ts';
import { file, folder, newJob } from '../support/workspace.ts';

const cache = join(folder, 'cache');
vi.stubEnv('MESHWRIGHT_CACHE', cache);
const data = await buildMesh(newJob(), cube());
const layer = (id, made, more) => ({ id, name: id, visible: true, units: 'mm', up: 'z', data, made, ...more });
const step = (tool, inputs, parameters, facts = {}, problem = undefined) => ({
  type: 'tool',
  tool,
  inputs,
  parameters,
  problem,
  report: { backend: 'cpu', adapter: null, computeMs: 1, stagesMs: {}, facts },
});
const secret = (name) => file(`Jane Doe/${name}`, '');
const photos = dirname(file('photos/a.jpg', ''));
const layers = [
  layer('inside', { type: 'file', path: file('work/scans/a.ply', '') }, { photoFolder: photos }),
  layer('outside', { type: 'file', path: secret('b.las'), tiles: [secret('c.las')] }),
  layer('second', { type: 'file', path: secret('d.xml') }),
  layer('views', step('occlusion', { cloud: 'inside', cameras: 'second' }, { maps: secret('maps') })),
  layer(
    'colored',
    step(
      'colorize',
      { cloud: 'views', cameras: 'second' },
      { images: photos },
      { missing: [secret('e 1.jpg')], unit: 'points / m' },
      `${secret('f.jpg')}: no such file`,
    ),
  ),
];

async function manifestOf(path) {
  const [entry] = await new ZipReader(new Uint8ArrayReader(new Uint8Array(readFileSync(path)))).getEntries();
  return entry.getData(new TextWriter());
}

const pathsOf = (some) => some.map(({ made, photoFolder }) => [made.path, made.tiles, made.parameters, photoFolder]);

test("a project holds no folder's name but those that lead from it to what it needs", async () => {
  const path = join(folder, 'work/p.mwproj');
  const { data: _data, visible: _visible, ...gone } = layer('gone', { type: 'file', path: secret('g.ply') });
  await saveProjectFile(newJob(), { layers, deleted: [{ ...gone, signature: '' }] }, path);
  const text = await manifestOf(path);
  expect(text).not.toMatch(/Jane|meshwright-test/);
  expect(JSON.parse(text).layers).toMatchObject([
    { made: { path: 'scans/a.ply' }, photoFolder: '../photos' },
    { made: { path: 'b.las', tiles: ['c.las'] } },
    {},
    { made: { parameters: { maps: 'maps' } } },
    { made: { problem: 'f.jpg: no such file', report: { facts: { missing: ['e 1.jpg'], unit: 'points / m' } } } },
  ]);
  expect(pathsOf((await openProjectFile(newJob(), path)).layers)).toEqual(pathsOf(layers));

  rmSync(cache, { recursive: true });
  renameSync(join(folder, 'work'), join(folder, 'shared'));
  const shared = await openProjectFile(newJob(), join(folder, 'shared/p.mwproj'));
  expect(shared.layers.slice(0, 2).map(({ made }) => made.path)).toEqual(
    ['shared/scans/a.ply', 'shared/b.las'].map((name) => join(folder, name)),
  );
});

test('a relative path that would pass the root is stored as a bare name', () => {
  expect(storedPath(folder, join(parse(folder).root, 'clients/Doe/photos'), 'read')).toBe('photos');
});

test('a linked cloud is found on the machine that saved its bare name', async () => {
  vi.stubEnv('MESHWRIGHT_LINK_MB', '0');
  const [cloud] = await importLayers(newJob(), [file('Jane Doe/site.xyz', '0.5 0 0\n1 1 0\n0 0 1\n')]);
  const path = file('links/p.mwproj', '');
  await saveProjectFile(newJob(), { layers: [{ ...cloud, id: 'cloud', visible: true }] }, path);
  // The link's own path no longer leads there.
  const moved = file('links/deeper/p.mwproj', readFileSync(path));
  expect((await openProjectFile(newJob(), moved)).layers[0].made.path).toBe(cloud.made.path);
});

test.each(['/home/Doe/a.ply', 'C:\\Users\\Doe\\a.ply', '\\\\server\\Doe\\a.ply'])(
  'a project that holds the source %s opens, and is saved without it',
  async (source) => {
    const path = file('old/p.mwproj', '');
    const old = { layers: [layer('old', { type: 'file', path: source })] };
    await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(newJob(), old, outputs, path));
    await saveProjectFile(newJob(), await openProjectFile(newJob(), path), path);
    expect(JSON.parse(await manifestOf(path)).layers[0].made.path).toBe('a.ply');
  },
);

test('a layer that could not be opened again is not saved over a sound project', async () => {
  const path = file('sound.mwproj', 'as it was');
  const broken = layer('broken', { type: 'sample', sample: '' }, { data: { ...data, origin: [Number.NaN, 0, 0] } });
  await expect(saveProjectFile(newJob(), { layers: [broken] }, path)).rejects.toThrow('broken: invalid');
  expect(readFileSync(path, 'utf8')).toBe('as it was');
});

test('an exported recipe names files from its own folder', () => {
  expect(recipeToSave(recipeOf(layers[4], layers), folder).steps).toMatchObject([
    { inputs: { cameras: { file: 'Jane Doe/d.xml' } }, parameters: { maps: 'maps' } },
    { parameters: { images: 'photos' } },
  ]);
});
