import { mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { blobsIn } from '../../compute/core/store.ts';
import { previewFile } from '../../compute/formats/read-model.ts';
import { joinClouds } from '../../compute/geometry/cloud/join-clouds.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { ImportCache } from '../../compute/hosts/node/import-cache.ts';
import { openModel, openTiles, previewModel } from '../../compute/hosts/node/open-model.ts';
import { valuesOf } from '../support/contents.ts';
import { inSystem, surveyCloud, utm } from '../support/survey-cloud.ts';
import { near } from '../support/textured.ts';
import { file, folder, newJob, read, store, write } from '../support/workspace.ts';

describe('tiles', () => {
  test('differing grids and attributes are joined without loss', async () => {
    const job = newJob();
    const cloud = await joinClouds(job, [
      await surveyCloud([9, 2, 3, 1, 2, 3], { color: Uint8Array.of(255, 0, 1, 0, 0, 0), n: Uint8Array.of(200, 1) }),
      await surveyCloud([1, 2, 3], {
        scale: 0.001,
        offset: [501_000, 4.5e6, 0],
        color: Uint16Array.of(300, 0, 0),
        n: Int32Array.of(-1),
        heat: Float32Array.of(0.5),
      }),
    ]);
    expect(cloud.coordinates).toMatchObject({ type: 'int32', scaling: { scale: [0.001, 0.001, 0.001] } });
    expect(await valuesOf(cloud, 'position')).toEqual(
      near([500_000.09, 4_500_000.02, 0.03, 500_000.01, 4_500_000.02, 0.03, 501_000.001, 4_500_000.002, 0.003], 8),
    );
    expect(await valuesOf(cloud, 'color')).toEqual([65_535, 0, 257, 0, 0, 0, 300, 0, 0]);
    expect(await valuesOf(cloud, 'n')).toEqual([200, 1, -1]);
    expect(await valuesOf(cloud, 'heat')).toEqual([Number.NaN, Number.NaN, 0.5]);
    expect(job.warnings).toEqual(['not every cloud has heat; the missing values are NaN']);
  });

  test('grids that do not line up become float64', async () => {
    const tiles = [await surveyCloud([1, 2, 3]), await surveyCloud([1, 2, 3], { offset: [0.0042, 0, 0] })];
    const expected = [...(await valuesOf(tiles[0], 'position')), ...(await valuesOf(tiles[1], 'position'))];
    expect(await valuesOf(await joinClouds(newJob(), tiles), 'position')).toEqual(expected);
  });

  test('a folder opens in the order of its names, is exported so, and leaves no tile behind', async () => {
    for (const n of [10, 2, 1])
      await write(await surveyCloud([0, 0, 100 * n], { offset: [n, 0, 0] }), `tiles/t${n}.las`, inSystem(utm(17)));
    file('tiles/index.csv', 'name\n');
    const before = readdirSync(store.folder).length;
    const { data, units, warnings } = await read(join(folder, 'tiles'));
    expect(readdirSync(store.folder).length - before).toBe(blobsIn(data).length);
    expect([units, warnings]).toEqual(['m', ['opened 3 tiles, and passed over index.csv']]);
    const { data: back, crs } = await read((await write(data, 'joined.las')).path);
    expect([await valuesOf(back, 'position'), crs.epsg]).toEqual([[1, 0, 1, 2, 0, 2, 10, 0, 10], 32617]);
  });

  test('tiles in different systems are refused by name', async () => {
    const paths = [];
    for (const zone of [17, 18])
      paths.push((await write(await surveyCloud([0, 0, 0]), `z${zone}.las`, inSystem(utm(zone)))).path);
    await expect(openTiles(newJob(), paths)).rejects.toThrow(
      'z17.las is in WGS 84 / UTM zone 17N, but z18.las is in WGS 84 / UTM zone 18N',
    );
  });
});

describe('the import cache', () => {
  const TEXT = '1 2 3\nnan 0 0\n4 5 6\n';
  const cacheIn = (name, limit = 1e9) => ({ cache: new ImportCache(join(folder, name), limit), bigBytes: 1 });
  const entriesOf = (name) => readdirSync(join(folder, name));
  async function open(path, options, jobOptions = {}) {
    const stages = [];
    const job = newJob({ onProgress: ({ stage }) => stages.push(stage), ...jobOptions });
    const { data } = await openModel(job, path, undefined, options);
    return { data, warnings: job.warnings, wasRead: stages.includes('Reading') };
  }

  test('a file is read once, and outlives the store that it was read into', async () => {
    const [path, options] = [file('once.xyz', TEXT), cacheIn('once')];
    mkdirSync(join(folder, 'other'));
    const first = await open(path, options, { store: new FileStore(join(folder, 'other')) });
    rmSync(join(folder, 'other'), { recursive: true });
    const second = await open(path, options);
    expect([first.wasRead, second.wasRead, second.warnings]).toEqual([true, false, first.warnings]);
    expect(first.warnings).toHaveLength(1);
    expect(await previewModel(newJob(), path, options)).toBeUndefined();
    rmSync(join(folder, 'once'), { recursive: true });
    expect(await valuesOf(second.data, 'position')).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('a change that keeps the size and the time is noticed', async () => {
    const options = cacheIn('changed');
    const version = (text) => {
      utimesSync(file('changed.xyz', text), 1000, 1000);
      return open(join(folder, 'changed.xyz'), options);
    };
    await version(TEXT);
    expect((await version(TEXT.replace('6', '7'))).data.bounds.max).toEqual([4, 5, 7]);
  });

  test.each(['0', 'entry.json'])('an entry whose file %s is cut short is made again', async (name) => {
    const [path, options] = [file('hurt.xyz', TEXT), cacheIn(`hurt${name}`)];
    await open(path, options);
    truncateSync(join(folder, `hurt${name}`, entriesOf(`hurt${name}`)[0], name), 3);
    expect([(await open(path, options)).wasRead, (await open(path, options)).wasRead]).toEqual([true, false]);
  });

  test('two imports at once leave one entry', async () => {
    const [path, options] = [file('twice.xyz', TEXT), cacheIn('twice')];
    const results = await Promise.all([open(path, options), open(path, options)]);
    expect([...results.map(({ data }) => data.pointCount), entriesOf('twice').length]).toEqual([2, 2, 1]);
  });

  test('the entry that was used longest ago makes way', async () => {
    const rows = '1 2 3\n'.repeat(1000);
    const [a, b, c] = [...'abc'].map((name) => file(`${name}.xyz`, rows));
    const options = cacheIn('limited', 100_000);
    for (const path of [a, b]) await open(path, options);
    for (const key of entriesOf('limited')) utimesSync(join(folder, 'limited', key), 1000, 1000);
    for (const path of [a, c]) await open(path, options);
    const wasRead = [];
    for (const path of [a, c, b]) wasRead.push((await open(path, options)).wasRead);
    expect(wasRead).toEqual([false, false, true]);
  });

  test('small files are not kept, and a cache that cannot be written fails nothing', async () => {
    await open(file('small.xyz', TEXT), { cache: cacheIn('unused').cache });
    expect(readdirSync(folder)).not.toContain('unused');
    expect((await open(file('small.xyz', TEXT), cacheIn('small.xyz/cache'))).data.pointCount).toBe(2);
  });
});

describe('a preview', async () => {
  const COUNT = 60_000;
  const line = await surveyCloud(Array.from({ length: COUNT }, (_, i) => [i, 2 * i, 0]).flat(), {
    scale: 1,
    offset: [0, 0, 0],
  });
  const text = readFileSync((await write(line, 'line.csv')).path, 'utf8')
    .slice(6)
    .replaceAll(',', ' ');
  const pcd = (encoding, body) =>
    Buffer.concat([Buffer.from(`FIELDS x y z\nPOINTS ${COUNT}\nDATA ${encoding}\n`), Buffer.from(body)]);

  test.each(
    Object.entries({
      LAS: async () => (await write(line, 'line.las')).path,
      'binary PLY': async () => (await write(line, 'line.ply')).path,
      'text PLY': async () => (await write(line, 'text.ply', { text: true })).path,
      CSV: () => join(folder, 'line.csv'),
      PTS: () => file('line.pts', `${COUNT}\r\n${text.replaceAll('\n', '\r\n')}`),
      'text PCD': () => file('text.pcd', pcd('ascii', text)),
      'binary PCD': () => file('line.pcd', pcd('binary', Float32Array.from(text.trim().split(/\s/)).buffer)),
    }),
  )('of %s has true points from all over the file', async (_, make) => {
    const { data } = await previewFile(newJob(), nodeFiles, await make(), 5000);
    const points = await valuesOf(data, 'position');
    const tenths = new Array(10).fill(0);
    for (let at = 0; at < points.length; at += 3)
      if (points[at + 1] === 2 * points[at]) tenths[Math.floor((10 * points[at]) / COUNT)]++;
    expect(tenths.reduce((sum, count) => sum + count)).toBe(data.pointCount);
    expect(Math.abs(data.pointCount - 5000)).toBeLessThan(100);
    expect(Math.min(...tenths)).toBeGreaterThan(350);
  });

  test('is not given of a small, gzipped, missing or damaged file, and is of tiles', async () => {
    const options = { cache: new ImportCache(join(folder, 'none')), bigBytes: 1 };
    expect(await previewModel(newJob(), file('few.xyz', text))).toBeUndefined();
    for (const path of [file('line.xyz.gz', gzipSync(text)), join(folder, 'absent.las'), file('bad.las', 'LASF')])
      expect(await previewModel(newJob(), path, options)).toBeUndefined();
    const { path } = await write(line, 'tile.las');
    expect((await previewModel(newJob(), [path, path], options)).data.pointCount).toBe(2 * COUNT);
  });
});

test('an import that the disk has no room for is refused before it starts', async () => {
  const { path } = await write(await surveyCloud([1, 2, 3]), 'roomy.las');
  const full = Object.assign(new FileStore(store.folder), { needRoom: () => Promise.reject(new Error('no room')) });
  await expect(openModel(newJob({ store: full }), path)).rejects.toThrow('no room');
  expect(readdirSync(store.folder).filter((name) => name.startsWith(full.scope))).toEqual([]);
});
