import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { migratedLayers } from '../../compute/formats/project/migrate.ts';
import { frameOfModel } from '../../compute/geometry/frame.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { inSystem, surveyCloud, utm } from '../support/survey-cloud.ts';
import { folder, newJob, read, write } from '../support/workspace.ts';

const RELEASED = join(import.meta.dirname, '../../../shared/released/format-1.mwproj');

test("a saved project keeps each layer's frame", async () => {
  const data = await surveyCloud([1, 2, 3]);
  const frames = [
    { units: 'm', up: 'z', ...inSystem(utm(17)) },
    { units: 'unknown', up: 'z', ...inSystem('EPSG:32617+5703') },
    { units: 'mm', up: 'z', space: 'LPS' },
    { units: 'mm', up: 'y', isUpGuessed: true },
  ];
  const made = { type: 'sample', sample: 'survey' };
  const layers = frames.map((frame, at) => ({ ...frame, id: `${at}`, name: `${at}`, visible: true, made, data }));
  const path = join(folder, 'frames.mwproj');
  await saveProjectFile(newJob(), { layers }, path);
  expect((await openProjectFile(newJob(), path)).layers.map(frameOfModel)).toEqual(frames);
});

test("format 1's layers get their cloud's system, and only glTF's y up is trusted", () => {
  const { crs } = inSystem('EPSG:32617');
  const layers = [
    { id: 'a', up: 'z', made: { type: 'file', path: 'a.las' }, data: { crs, las: {} } },
    { id: 'b', up: 'y', made: { type: 'file', path: 'b.GLB' }, data: {} },
    { id: 'c', up: 'y', made: { type: 'file', path: 'c.obj' }, data: {} },
    { id: 'd', up: 'y', made: { type: 'tool', inputs: { mesh: 'b', reference: 'c' } }, data: {} },
  ];
  const migrated = migratedLayers(layers, 1);
  expect(migrated[0]).toEqual({ ...layers[0], crs, data: { las: { hasSystem: true } } });
  expect(migrated.map(({ isUpGuessed }) => isUpGuessed)).toEqual([undefined, undefined, true, undefined]);
});

test.skipIf(!existsSync(RELEASED))("the released project's clouds keep their system, and export it", async () => {
  const { layers, losses = [] } = await openProjectFile(newJob(), RELEASED);
  expect([layers.length, losses]).toEqual([8, []]);
  const clouds = layers.filter(({ data }) => data.kind === 'cloud');
  expect(clouds.map(({ crs }) => crs.epsg)).toEqual([2991, 2991]);
  for (const cloud of clouds)
    expect((await read((await write(cloud.data, 'again.las', frameOfModel(cloud))).path)).crs).toEqual(cloud.crs);
});
