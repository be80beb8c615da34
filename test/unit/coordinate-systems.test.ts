import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { inConvention } from '../../compute/formats/export-convention.ts';
import { systemOfKeys } from '../../compute/formats/georeference/geo-keys.ts';
import { registered } from '../../compute/formats/georeference/registered.ts';
import { parseCoordinateSystem } from '../../compute/geometry/coordinate-system.ts';
import { unitsIn } from '../../compute/geometry/frame.ts';
import { checkReconcilable } from '../../compute/geometry/motion/common-frame.ts';
import { isSameSystem } from '../../compute/geometry/same-system.ts';
import { applyRecipe } from '../../compute/tools/recipes/apply-recipe.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { RANDOM_MODELS } from '../fuzz/models.ts';
import { near } from '../support/camera-checks.ts';
import { valuesOf } from '../support/contents.ts';
import { surveyCloud } from '../support/survey-cloud.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const system = (text) => registered(parseCoordinateSystem(text));
const frameOf = (crs) => ({ crs, units: unitsIn(crs), up: 'z' });
const modelIn = (text, data) => ({ ...frameOf(system(text)), data });
const run = (tool, inputs, parameters = {}) => runTool(newJob(), toolNamed(tool), inputs, parameters);
const keys = (values) =>
  systemOfKeys(new Map(Object.entries({ 1024: 1, ...values }).map(([key, value]) => [Number(key), value])));

const esriZone15 = (datum) =>
  `PROJCS["UTM_15N",GEOGCS["GCS_${datum}",DATUM["D_${datum}",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-93.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]`;

test('a wording without a code is identified, and only with its own datum', () => {
  expect(['North_American_1983', 'NAD_1983_2011'].map((datum) => system(esriZone15(datum)).epsg)).toEqual([
    26915, 6344,
  ]);
  const same = (a, b) => isSameSystem(system(a), system(b));
  expect([same('EPSG:31467', 'EPSG:5677'), same('EPSG:26915', 'EPSG:26915+5703')]).toEqual([true, true]);
  for (const [a, b] of [
    [26915, 6344],
    [3857, 3395],
    [26915, '26915+6360'],
    [32633, 32733],
    [4326, 4978],
  ])
    expect(same(`EPSG:${a}`, `EPSG:${b}`)).toBe(false);
});

describe("GeoTIFF's keys", () => {
  const own = { 2048: 4326, 3072: 32767, 3075: 1, 3076: 9001, 3080: 10, 3082: 200000, 3092: 1 };
  const join = (a, b) => () =>
    checkReconcilable([
      ['a', frameOf(keys(a))],
      ['b', frameOf(keys(b))],
    ]);

  test('of user-defined maps join only where the maps are alike', () => {
    expect(join(own, own)).not.toThrow();
    expect(join(own, { ...own, 3080: 13 })).toThrow(/about 10°.* about 13°/);
    expect(join(own, { ...own, 3076: 9002 })).toThrow(/\(m\).*\(ft\)/);
    expect(join({ 3072: 26910 }, { 3072: 26910, 4099: 9003 })).toThrow('with heights in us-ft');
  });

  test('give a code to a map that has one, and take it from one in other units', () => {
    expect(keys({ ...own, 3080: 15, 3082: 500000, 3092: 0.9996 }).epsg).toBe(32633);
    expect(keys({ 2048: 4269, 3072: 32767, 3074: 16015 }).epsg).toBe(26915);
    expect(keys({ 3072: 26943, 3076: 9003, 4096: 5703, 4099: 9003 })).toMatchObject({ epsg: 2227, verticalEpsg: 6360 });
  });
});

test('a move or a turn keeps the system, and a change of scale drops it', async () => {
  const layer = modelIn('EPSG:32633', await surveyCloud([0, 0, 0, 500, 500, 500]));
  const codes = [];
  for (const parameters of [{ move: [1, 0, 0] }, { rotate: [0, 0, 3], scale: 1.009 }, { scale: 0.98 }])
    codes.push((await run('transform', { layer }, parameters)).frame.crs?.epsg);
  const points = { from: [0, 0, 0, 1, 0, 0, 0, 1, 0], to: [1, 0, 0, 2, 0, 0, 1, 1, 0] };
  expect([...codes, (await run('align', { layer }, points)).frame.crs.epsg]).toEqual([32633, 32633, undefined, 32633]);
});

describe('feet', () => {
  const cloud = () =>
    surveyCloud([0, 0, 3000, 100, 0, 3100, 0, 100, 3000, 100, 100, 3100], { offset: [3_937_000, 0, 0] });

  test.each([
    ['EPSG:2227', 1_200_000, 36_000 / 3937],
    ['EPSG:2994', 1_199_997.6, 9.144],
    ['EPSG:2227+5703', 1_200_000, 30],
    ['EPSG:26910+8228', 3_937_000, 9.144],
  ])('of %s become metres by their own length', async (text, x, z) => {
    const model = modelIn(text, await cloud());
    const stored = await read((await write(model.data, 'feet.las', model)).path);
    const { data } = await inConvention(newJob(), stored, { units: 'm', up: 'z', isForEveryAxis: true });
    expect(data.bounds.min).toEqual(near([x, 0, z], 5));
  });

  test('under heights in metres give true normals, and stay as they were', async () => {
    const model = modelIn('EPSG:2227+5703', await cloud());
    const { data, frame } = await run('normals', { cloud: model });
    const [x, , z] = await valuesOf(data, 'normal');
    expect([x / z, frame.crs]).toEqual([expect.closeTo(-3937 / 1200, 4), model.crs]);
    expect(await valuesOf(data, 'position')).toEqual(await valuesOf(model.data, 'position'));
  });

  test('are refused by a recipe in metres, and not relabelled by one in feet', async () => {
    const model = modelIn('EPSG:2227', await cloud());
    const thin = { id: 'thin', tool: 'subsample', inputs: { cloud: 'input' }, parameters: { spacing: 0.1 } };
    const apply = (units, steps) => applyRecipe(newJob(), { input: { units }, steps, output: {} }, model, {});
    await expect(apply('m', [thin])).rejects.toThrow('units of m, but this file is in us-ft');
    expect([(await apply('ft', [thin])).model.units, (await apply('m', [])).model.units]).toEqual(['us-ft', 'us-ft']);
  });
});

describe('a .prj file', () => {
  const site = async (kind) =>
    modelIn('EPSG:2227', await RANDOM_MODELS[kind](newJob(), { size: 9, shift: [6e6, 2e6, 0] }, 1, 1));

  test.each([
    ['mesh', 'obj'],
    ['mesh', 'ply'],
    ['cloud', 'csv'],
    ['cloud', 'e57'],
    ['curves', 'swc'],
    ['cameras', 'txt'],
  ])('keeps the system of %s as .%s', async (kind, extension) => {
    const model = await site(kind);
    const { path } = await write(model.data, `${kind}-${extension}/images.${extension}`, model);
    expect(await read(path)).toMatchObject({ crs: { epsg: 2227 }, units: 'us-ft', up: 'z' });
  });

  test('is not shared with a namesake, and goes with the file that it described', async () => {
    const model = await site('mesh');
    const paths = [];
    for (const [name, frame] of [
      ['a.obj', model],
      ['a.off', frameOf(system('EPSG:2994'))],
      ['a.ply', {}],
    ])
      paths.push((await write(model.data, name, frame)).path);
    const codes = await Promise.all(paths.map(async (path) => (await read(path)).crs?.epsg));
    expect(codes).toEqual([2227, 2994, undefined]);
    await write(model.data, 'a.obj');
    expect(existsSync(paths[0].replace(/obj$/, 'prj'))).toBe(false);
  });
});

describe('cameras about a reference point', () => {
  const reconstruction = (longitude, latitude) =>
    JSON.stringify([
      {
        cameras: { c: { projection_type: 'perspective', width: 400, height: 300, focal: 0.8 } },
        shots: { a: { camera: 'c', rotation: [Math.PI, 0, 0], translation: [-300, 0, 90] } },
        reference_lla: { longitude, latitude, altitude: 0 },
      },
    ]);
  const place = async (path, text, offset) =>
    run('place-cameras', { cameras: await read(path), cloud: modelIn(text, await surveyCloud([0, 0, 0], { offset })) });

  test("are only shifted where OpenDroneMap's topocentric twin shows them to be projected", async () => {
    // PROJ puts this point at 290000, 5540000.
    const text = reconstruction(12.071062891743827, 49.975332423426224);
    file('odm/reconstruction.topocentric.json', text);
    const { data } = await place(file('odm/reconstruction.json', text), 'EPSG:32633', [290000, 5540000, 0]);
    expect(data.cameras[0].centre).toEqual(near([290300, 5540000, 90], 3));
  });

  test('are refused on a datum whose shift is not known, and over heights in another unit', async () => {
    const path = file('city/reconstruction.json', reconstruction(9.2, 48.8));
    await expect(place(path, 'EPSG:31467', [3514800, 5407000, 0])).rejects.toThrow('datum DHDN');
    await expect(place(path, 'EPSG:25832+6360', [514700, 5405200, 0])).rejects.toThrow('lengths in one unit');
  });
});
