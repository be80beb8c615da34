import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { TextReader, TextWriter, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';
import { expect, test, vi } from 'vitest';
import { blobsIn, mapBlobs } from '../../compute/core/store.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { fingerprintOf } from '../../compute/hosts/node/fingerprint.ts';
import { resolveNamedPath } from '../../compute/hosts/node/named-paths.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { trianglesOf, valuesOf, voxelsOf } from '../support/contents.ts';
import { cube } from '../support/shapes.ts';
import { EVERY_FACTOR, QUARTERS, twoMaterialObj } from '../support/textured.ts';
import { file, folder, newJob, read, store, write } from '../support/workspace.ts';

function layerOf(id, data, made = { type: 'file', path: `${id}.dat` }) {
  return { id, name: `<b>${id}</b> é`, data, made, units: 'm', up: 'z', visible: id !== 'mesh' };
}

async function resultLayer(id, tool, inputs, given) {
  const { data, parameters, report } = await runTool(newJob(), toolNamed(tool), inputs, given);
  return layerOf(id, data, {
    type: 'tool',
    tool,
    inputs: Object.fromEntries(Object.keys(inputs).map((name) => [name, name])),
    parameters,
    report,
  });
}

const mesh = await buildMesh(newJob(), cube());
const cloud = (await read((await write(await buildTown(newJob(), { points: 500, lots: 1 }), 'town.las')).path)).data;
const cameras = flightOver({ lots: 1, columns: 2, rows: 1, width: 40, height: 30 });
const project = {
  layers: [
    layerOf('mesh', mesh),
    await resultLayer('voxels', 'voxelize', { mesh }, { resolution: 5 }),
    layerOf('cloud', cloud),
    layerOf('cameras', cameras, { type: 'sample', sample: 'survey' }),
    { ...(await resultLayer('views', 'occlusion', { cloud, cameras }, {})), colorBy: 'views' },
  ],
  viewpoint: { eye: [1, 2, 3], target: [0, 0, 4500000.001], up: 'z' },
};

async function save(name, job = newJob()) {
  await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(job, project, outputs, join(folder, name)));
  return readFileSync(join(folder, name));
}

const open = (path) => openProject(newJob(), nodeFiles, path);
const withBytes = (value) =>
  JSON.parse(JSON.stringify(mapBlobs(value, ({ blob }) => readFileSync(join(store.folder, blob), 'hex'))));
const saved = await save('all.mwproj');

/** The saved project, zipped again with its manifest changed. */
async function edited(change) {
  const zip = new ZipWriter(new Uint8ArrayWriter());
  for (const entry of await new ZipReader(new Uint8ArrayReader(new Uint8Array(saved))).getEntries()) {
    if (entry.filename !== 'manifest.json') {
      await zip.add(entry.filename, new Uint8ArrayReader(await entry.getData(new Uint8ArrayWriter())));
      continue;
    }
    const manifest = JSON.parse(await entry.getData(new TextWriter()));
    change(manifest);
    await zip.add(entry.filename, new TextReader(JSON.stringify(manifest)));
  }
  return zip.close();
}

test('a project reopens with identical data, and shared columns stay shared', async () => {
  const opened = await open(join(folder, 'all.mwproj'));
  expect(withBytes(opened)).toEqual(withBytes(project));
  expect(blobsIn(opened)).toHaveLength(blobsIn(project).length);
  expect(saved.includes('PK\x06\x06'), 'a zip64 end record').toBe(true);
});

test('a project keeps materials, textures and which triangle has which', async () => {
  const { data } = await read(twoMaterialObj('textured'));
  const path = join(folder, 'textured.mwproj');
  const layers = [
    layerOf('textured', { ...data, materials: [data.materials[0], { ...data.materials[1], ...EVERY_FACTOR }] }),
  ];
  await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(newJob(), { layers }, outputs, path));
  const opened = await open(path);
  expect(withBytes(opened)).toEqual(withBytes({ layers }));
  expect(withBytes(opened).layers[0].data).toMatchObject({
    triangleMaterials: '00000100',
    materials: [{ textures: { color: { image: Buffer.from(QUARTERS).toString('hex') } } }, EVERY_FACTOR],
  });
});

test('the kept project of format 1 opens whole', async () => {
  const { layers } = await open(join(import.meta.dirname, '../fixtures/format-1.mwproj'));
  expect(layers.map(({ data }) => data.kind)).toEqual(['mesh', 'voxels', 'cloud', 'cameras', 'cloud']);
  expect(await trianglesOf(layers[0].data)).toEqual(await trianglesOf(mesh));
  expect(await voxelsOf(layers[1].data)).toHaveLength(5 ** 3 - 3 ** 3);
  expect(layers[3].data.cameras).toHaveLength(2);
  expect((await valuesOf(layers[4].data, 'views')).filter(Boolean)).toHaveLength(layers[4].made.report.facts.seen);
  expect((await read((await write(layers[4].data, 'kept.las')).path)).data.pointCount).toBe(500);
});

test('a save that is cancelled leaves the old file, and nothing else', async () => {
  const path = file('saves/old.mwproj', 'the old project');
  const abort = new AbortController();
  await expect(
    save('saves/old.mwproj', newJob({ signal: abort.signal, onProgress: () => abort.abort() })),
  ).rejects.toThrow('cancelled');
  expect([readFileSync(path, 'utf8'), readdirSync(join(folder, 'saves'))]).toEqual(['the old project', ['old.mwproj']]);
});

test('a project that was zipped again with compression opens', async () => {
  expect((await open(file('again.mwproj', await edited(() => undefined)))).layers).toHaveLength(5);
});

test.each([
  ['empty', () => '', 'the file is empty'],
  ['not a zip', () => 'ply\n', 'not a Meshwright project'],
  ['cut short in its manifest', () => saved.subarray(0, 200), 'may be cut short'],
  [
    'from a newer version',
    () => edited((manifest) => Object.assign(manifest, { version: 99 })),
    'a newer Meshwright saved this project (format 99)',
  ],
])('a project that is %s is refused', async (_, content, message) => {
  await expect(open(file('bad.mwproj', await content()))).rejects.toThrow(message);
});

const entryAt = (blob) => saved.indexOf(`blobs/${blob}`);

test.each([
  ['cut short', () => saved.subarray(0, entryAt(4)), ['mesh', 'voxels', 'cameras'], 'blobs/4 is missing'],
  [
    'changed in one bit',
    () => saved.with(entryAt(1) + 100, saved[entryAt(1) + 100] ^ 1),
    ['voxels', 'cloud', 'cameras', 'views'],
    'blobs/1 fails its checksum',
  ],
  [
    'wrong in its counts',
    () => edited(({ layers }) => layers[2].data.pointCount++),
    ['mesh', 'voxels', 'cameras', 'views'],
    'its arrays do not match its counts',
  ],
  [
    'naming a file outside itself',
    () => edited(({ layers }) => Object.assign(layers[0].data.positions, { blob: '../../x' })),
    ['voxels', 'cloud', 'cameras', 'views'],
    'blobs/../../x is missing',
  ],
])('a project that is %s opens its sound layers, and names the rest', async (_, content, sound, cause) => {
  const { layers, losses } = await open(file('hurt.mwproj', await content()));
  expect(withBytes(layers)).toEqual(withBytes(project.layers.filter(({ id }) => sound.includes(id))));
  expect(losses.map((loss) => loss.split(':')[0])).toEqual(
    project.layers.filter(({ id }) => !sound.includes(id)).map(({ name }) => name),
  );
  expect(losses[0]).toContain(cause);
});

test('a layer that is lost stays in the history of those made from it', async () => {
  const damaged = saved.with(entryAt(1) + 100, saved[entryAt(1) + 100] ^ 1);
  expect((await open(file('hurt.mwproj', damaged))).deleted).toMatchObject([{ id: 'mesh', made: { type: 'file' } }]);
});

test('a project that has lost only the directory at its end opens whole', async () => {
  expect(
    withBytes(await open(file('tailless.mwproj', saved.subarray(0, saved.indexOf('PK\x01\x02', entryAt(4)) + 9)))),
  ).toEqual(withBytes(project));
});

test('a linked cloud follows its project, is found again after a move, and is never taken from another file', async () => {
  vi.stubEnv('MESHWRIGHT_LINK_MB', '0');
  const source = file('site/data/town.las', readFileSync(join(folder, 'town.las')));
  const made = { type: 'file', path: source, fingerprint: await fingerprintOf([source]) };
  const layers = project.layers.map((layer) => (layer.id === 'cloud' ? { ...layer, made } : layer));
  await saveProjectFile(newJob(), { layers }, join(folder, 'site/linked.mwproj'));
  expect(statSync(join(folder, 'site/linked.mwproj')).size).toBeLessThan(saved.length - 500 * 30);
  renameSync(join(folder, 'site'), join(folder, 'moved'));
  const reopen = (hints) => openProjectFile(newJob(), join(folder, 'moved/linked.mwproj'), hints);
  const dataOf = (some) => withBytes(some.map(({ data }) => data));
  expect(dataOf((await reopen()).layers)).toEqual(dataOf(layers));

  const elsewhere = file('other/renamed.las', '');
  renameSync(join(folder, 'moved/data/town.las'), elsewhere);
  await write(await buildTown(newJob(), { points: 501, lots: 1 }), 'moved/data/town.las');
  const without = await reopen();
  expect([without.missingFiles, without.layers.map(({ id }) => id)]).toEqual([
    ['town.las'],
    ['mesh', 'voxels', 'cameras'],
  ]);
  const relinked = await reopen([elsewhere]);
  expect([dataOf(relinked.layers), relinked.layers[2].made.path]).toEqual([dataOf(layers), elsewhere]);
  vi.unstubAllEnvs();
});

test('a project cannot name a network path', () => {
  for (const named of ['//host/share/x.las', '\\\\host\\share'])
    expect(() => resolveNamedPath(folder, named)).toThrow('network path');
});

test('the kept project that links its cloud still gives each point its own values', async () => {
  const { layers, losses } = await openProjectFile(
    newJob(),
    join(import.meta.dirname, '../fixtures/format-1-linked.mwproj'),
  );
  expect(losses).toBeUndefined();
  // The derived layer's column was made to hold each point's x.
  const [points, marks] = [await valuesOf(layers[1].data, 'position'), await valuesOf(layers[1].data, 'x')];
  expect(marks).toEqual(points.filter((_, at) => at % 3 === 0));
});
