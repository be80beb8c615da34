import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { colon, gridOf } from '../support/axis-solids.ts';
import { json } from '../support/command.ts';
import { dragon } from '../support/real-files.ts';
import { folder, newJob, store, write } from '../support/workspace.ts';

test('a cloud that is indexed and fitted on three threads gets the views that one thread gives it', async () => {
  await write(await buildTown(newJob(), { points: 1_100_000, lots: 3 }), 'town.las');
  await write(flightOver({ lots: 3, columns: 2, rows: 1, width: 400, height: 300 }), 'flight/images.txt');
  const [one, three] = ['1', '3'].map((threads) => {
    const { seen } = json(`occlusion town.las --cameras flight -o seen-${threads}.las --backend cpu`, {
      MESHWRIGHT_THREADS: threads,
    });
    expect(seen).toBeGreaterThan(500_000);
    return readFileSync(join(folder, `seen-${threads}.las`));
  });
  expect(Buffer.compare(one, three)).toBe(0);
});

test('normals on three threads are those of one thread with room for a few chunks', async () => {
  await write(await buildTown(newJob(), { points: 300_000, lots: 2 }), 'street.las');
  json('normals street.las -o one.ply --memory 16', { MESHWRIGHT_THREADS: '1' });
  json('normals street.las -o three.ply', { MESHWRIGHT_THREADS: '3' });
  expect(Buffer.compare(readFileSync(join(folder, 'one.ply')), readFileSync(join(folder, 'three.ply')))).toBe(0);
});

test('a solid that is thinned on another thread gets the skeleton that one thread gives it', async () => {
  const { grid } = await gridOf(store, colon(0.85));
  expect(grid.voxelCount).toBeGreaterThan(100_000);
  await write(grid, 'colon.nrrd');
  const [one, three] = ['1', '3'].map((threads) => {
    json(`skeleton colon.nrrd -o line-${threads}.swc --backend cpu`, { MESHWRIGHT_THREADS: threads });
    return readFileSync(join(folder, `line-${threads}.swc`), 'utf8');
  });
  expect(three).toBe(one);
});

test('a scan that is decimated on three threads is the one that one thread gives', () => {
  const [one, three] = ['1', '3'].map((threads) => {
    json(['decimate', dragon(2), '-o', `light-${threads}.ply`, '--backend', 'cpu'], { MESHWRIGHT_THREADS: threads });
    return readFileSync(join(folder, `light-${threads}.ply`));
  });
  expect(Buffer.compare(one, three)).toBe(0);
});
