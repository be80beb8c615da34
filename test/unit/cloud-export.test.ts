import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { registered } from '../../compute/formats/georeference/registered.ts';
import { parseCoordinateSystem } from '../../compute/geometry/coordinate-system.ts';
import { isSameSystem } from '../../compute/geometry/same-system.ts';
import { valuesOf } from '../support/contents.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { inSystem, surveyCloud, utm } from '../support/survey-cloud.ts';
import { file, read, write } from '../support/workspace.ts';

const STEPS = [1, -2, 3, 2_000_000_001, 50, -60];
const modelThrough = async ({ data, crs }, name) => read((await write(data, name, { crs })).path);
const through = async (data, name) => (await modelThrough({ data }, name)).data;

test.each(
  ['las', 'ply', 'xyz'].flatMap((extension) =>
    [utm(17), 'EPSG:32617+5703'].map((crs) => [extension, crs.slice(0, 10), crs]),
  ),
)('%s keeps the scale, the offset and a system given as %s', async (extension, _, crs) => {
  const cloud = await surveyCloud(STEPS, { scale: 0.00025, heat: Float32Array.of(1.5, -2) });
  const { data: back, crs: kept } = await modelThrough({ data: cloud, ...inSystem(crs) }, `kept.${extension}`);
  expect([kept, back.coordinates.scaling]).toEqual([registered(inSystem(crs).crs), cloud.coordinates.scaling]);
  expect(await valuesOf(back, 'position')).toEqual(await valuesOf(cloud, 'position'));
  expect(await valuesOf(back, 'heat')).toEqual([1.5, -2]);
});

test('CSV has the digits of the grid, and its coordinate system beside it', async () => {
  const { path, warnings } = await write(await surveyCloud(STEPS), 'grid.csv', inSystem(utm(17)));
  expect(readFileSync(path, 'utf8')).toBe('x,y,z\n500000.01,4499999.98,0.03\n20500000.01,4500000.50,-0.60\n');
  expect([warnings, readFileSync(path.replace(/csv$/, 'prj'), 'utf8').trim()]).toEqual([[], utm(17)]);
});

test('a grid in a comment is not forced on points that were moved off it', async () => {
  const { data } = await read(file('moved.xyz', '# grid 0.01 0.01 0.01 0 0 0\n1.234 2 3\n'));
  expect(await valuesOf(data, 'position')).toEqual([1.234, 2, 3]);
});

test('colours that are added to a LAS cloud go in its colour fields, at full scale', async () => {
  const plain = await through(await surveyCloud(STEPS), 'plain.las');
  const { attributes } = await surveyCloud(STEPS, { color: Uint8Array.of(255, 1, 0, 0, 2, 0) });
  const { path } = await write({ ...plain, attributes: [...plain.attributes, ...attributes] }, 'colored.las');
  expect(readFileSync(path)[104]).toBe(7);
  expect(await valuesOf((await read(path)).data, 'color')).toEqual([65_535, 257, 0, 0, 514, 0]);
});

test("a scanner's fractional intensity fills the LAS field, and is also kept exactly", async () => {
  const back = await through(await surveyCloud(STEPS, { intensity: Float32Array.of(0.25, 1) }), 'bright.las');
  expect([await valuesOf(back, 'intensity'), await valuesOf(back, 'original_intensity')]).toEqual([
    [16_384, 65_535],
    [0.25, 1],
  ]);
});

test('systems are compared by code, or else by their numbers', () => {
  const uncoded = (zone) =>
    utm(zone)
      .replace(/,AUTHORITY\[.*?\]/g, '')
      .replace('WGS 84 / ', '');
  const same = (a, b) => isSameSystem(parseCoordinateSystem(a), parseCoordinateSystem(b));
  expect([same(utm(17), 'EPSG:32617'), same(utm(17), uncoded(17))]).toEqual([true, true]);
  expect([same(utm(17), utm(18)), same(uncoded(17), uncoded(18)), same('EPSG:1+2', 'EPSG:1+3')]).toEqual([
    false,
    false,
    false,
  ]);
});

test
  .skipIf(!hasRealFiles)
  .each(
    ['mvk-thin', 'epsg_4326', 'autzen-bmx-2010', 'simple'].flatMap((name) => ['ply', 'xyz'].map((via) => [name, via])),
  )('%s.las has the same points and system after a trip through %s', async (name, via) => {
  const { data, crs } = await read(realFile(`clouds/${name}.las`));
  const { data: back, crs: kept } = await modelThrough(await modelThrough({ data, crs }, `trip.${via}`), 'trip.las');
  expect(kept?.epsg).toBe(crs?.epsg);
  for (const { name } of [data.coordinates, ...data.attributes.filter(({ name }) => name !== 'color')])
    expect(await valuesOf(back, name), name).toEqual(await valuesOf(data, name));
});
