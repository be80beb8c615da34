// Every map coordinate here that is not a closed form is from PROJ 9.
import { writeArrayBuffer } from 'geotiff';
import { describe, expect, test } from 'vitest';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { boundsOf } from '../../compute/geometry/layer.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { camerasOf, FRAMES, RANDOM_MODELS } from '../fuzz/models.ts';
import { near } from '../support/camera-checks.ts';
import { valuesOf } from '../support/contents.ts';
import { gtx, ntv2 } from '../support/grid-files.ts';
import { surveyCloud, utm } from '../support/survey-cloud.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

async function run(tool, inputs, parameters) {
  const job = newJob();
  const result = await runTool(job, toolNamed(tool), inputs, parameters, undefined, {
    runTask: tasksInPlace(job, nodeFiles),
  });
  return { ...result.frame, data: result.data, warnings: job.warnings };
}

const reproject = (layer, parameters) => run('reproject', { layer }, parameters);

async function converted(point, from, to, more = {}) {
  const cloud = await buildCloudFromColumns(newJob(), Float64Array.from(point));
  return valuesOf((await reproject(cloud, { from: `EPSG:${from}`, to: `EPSG:${to}`, ...more })).data, 'position');
}

test.each([
  [32633, 32634, [700000, 4500000, 100], [192513.654, 4503668.075, 100]],
  [2227, 26910, [6041600, 2118800, 3937], [561613.992, 4183867.234, 1200]],
  [32632, 2056, [400000, 5200000, 100], [2618830.496, 1199463.119, 100]],
  [28992, 25831, [155000, 463000, 100], [663303.928, 5780984.301, 100]],
  [28355, 7855, [320000, 5810000, 100], [320000.49, 5810001.472, 100]],
  [4326, 6991, [35, 32, 100], [200137.812, 656336.668, 100]],
  [4326, 9295, [53.5, 18, 100], [764725.742, 1991972.249, 100]],
  [4326, 9358, [45, 24, 100], [500000.223, 2654226.738, 100]],
  [4326, 9478, [106.8, -6.2, 100], [699163.616, -685651.064, 100]],
  [4326, 3857, [11.5, 48.1, 100], [1280174.144, 6123507.425, 100]],
  [4326, 2048, [18.5, -33.9, 100], [46246.675, 3752681.842, 100]],
  [25832, 3035, [500000, 5400000, 100], [4247444.684, 2849353.44, 100]],
  [4979, 4978, [11.5, 48.1, 100], [4181843.351, 850805.646, 4724383.696]],
])('EPSG:%i goes to EPSG:%i and back within 2 cm', async (from, to, point, truth) => {
  const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
  expect(distance(await converted(point, from, to), truth)).toBeLessThan(0.02);
  expect(distance(await converted(truth, to, from), point)).toBeLessThan(point[0] < 360 ? 1e-3 : 0.02);
});

test('a LAS file keeps its fields, and takes the new system and a grid that suits it', async () => {
  const cloud = await surveyCloud([10_000, 0, 10_000, 0, 0, 0], { intensity: Uint16Array.of(7, 9) });
  const source = await read((await write(cloud, 'source.las', await reproject(cloud, { to: '32633' }))).path);
  const result = await reproject(source, { to: 'EPSG:4326' });
  const back = await read((await write(result.data, 'degrees.las', result)).path);
  expect([back.crs.epsg, await valuesOf(back.data, 'intensity')]).toEqual([4326, [7, 9]]);
  expect((await valuesOf(back.data, 'position')).slice(0, 3)).toEqual(near([15.00118281946, 40.65085650951, 100], 7));
  await expect(run('subsample', { cloud: back }, { spacing: 1 })).rejects.toThrow('use Reproject');
});

test.each(['mesh', 'curves'])('%s come back from another zone to where they were', async (kind) => {
  const data = await RANDOM_MODELS[kind](newJob(), { size: 20, shift: [700000, 4500000, 100] }, 1, 2);
  const there = await reproject(data, { from: 'EPSG:32633', to: file('zone.prj', utm(34)) });
  expect(Math.abs(boundsOf(there.data).min[0] - 192513.654)).toBeLessThan(40);
  const back = await reproject(there, { to: 'EPSG:32633' });
  expect(Object.values(boundsOf(back.data)).flat()).toEqual(near(Object.values(boundsOf(data)).flat(), 3));
});

test("normals and cameras turn with the map's north", async () => {
  // The two zones' meridians are 6° apart, and the site is at 40.6° N.
  const angle = ((6 * Math.PI) / 180) * Math.sin((40.63 * Math.PI) / 180);
  const zones = { from: 'EPSG:32633', to: 'EPSG:32634' };
  const cloud = await surveyCloud([0, 0, 0], { offset: [700000, 4500000, 100], normal: Float32Array.of(0, 1, 0) });
  expect(await valuesOf((await reproject(cloud, zones)).data, 'normal')).toEqual(
    near([Math.sin(angle), Math.cos(angle), 0], 3),
  );
  const set = camerasOf([0, 0, 0], FRAMES.plain);
  set.cameras = [
    {
      ...set.cameras[0],
      centre: [700000, 4500000, 100],
      rotation: [
        [1, 0, 0],
        [0, -1, 0],
        [0, 0, -1],
      ],
    },
  ];
  const [{ centre, rotation }] = (await reproject(set, zones)).data.cameras;
  expect([centre, rotation[0]]).toEqual([
    near([192513.654, 4503668.075, 100], 2),
    near([Math.cos(angle), -Math.sin(angle), 0], 3),
  ]);
  await expect(reproject(set, { ...zones, to: 'EPSG:4326' })).rejects.toThrow('lengths in one unit');
});

test('a layer with no system is given one, unless its units are others', async () => {
  const data = await surveyCloud([0, 0, 0]);
  const given = await reproject(data, { to: 'EPSG:32633' });
  expect(given).toMatchObject({
    data,
    units: 'm',
    crs: { epsg: 32633 },
    warnings: [expect.stringContaining('not moved')],
  });
  await expect(reproject({ data, units: 'mm', up: 'z' }, { to: 'EPSG:32633' })).rejects.toThrow('is in mm');
  await expect(reproject(data, { to: 'EPSG:5703' })).rejects.toThrow('is not known');
});

test('heights keep their datum, in the unit of the new map', async () => {
  const data = await surveyCloud([0, 0, 393_700], { offset: [6041600, 2118800, 0] });
  const result = await reproject(data, { from: 'EPSG:2227+6360', to: 'EPSG:26910' });
  expect([result.data.bounds.min[2], result.crs.verticalEpsg]).toEqual([expect.closeTo(1200, 6), 5703]);
});

describe('a datum or a geoid that needs a grid', () => {
  test.each([
    [4326, 31467, /DHDN needs a grid, such as BETA2007.gsb/],
    [4326, 27700, /OSGB36 needs a grid/],
    [4326, 2784, /HARN. is not known/],
    [4326, 6984, /IG05 .*is not known/],
    [4326, 23032, /ED50 is not known/],
    [4979, '25832+7837', /from the ellipsoid to DHHN2016/],
    ['4326+5773', '4326+3855', /EGM96 height to EGM2008/],
    [9000, 25832, /depends on the date/],
  ])('is refused from %s to %s', (from, to, cause) => expect(converted([9, 49, 0], from, to)).rejects.toThrow(cause));

  test('is taken from an NTv2 file, both ways', async () => {
    const grid = file(
      'shift.gsb',
      ntv2((longitude, latitude) => [longitude - 12, 0.5 * latitude - 28]),
    );
    const shifted = [9.25 - 2.75 / 3600, 48.5 - 3.75 / 3600, 7];
    expect(await converted([9.25, 48.5, 7], 4314, 4258, { grid })).toEqual(near(shifted, 9));
    expect(await converted(shifted, 4258, 4314, { grid })).toEqual(near([9.25, 48.5, 7], 9));
    await expect(converted([11, 48.5, 7], 4314, 4258, { grid })).rejects.toThrow('or the grid');
    await expect(converted([9, 49, 7], 4277, 4258, { grid })).rejects.toThrow('the grid is not one from');
  });

  const height = (longitude, latitude) => 2 * longitude + 0.5 * latitude;
  const tiff = () => {
    const values = Float32Array.from({ length: 9 }, (_, node) => height(8 + (node % 3), 50 - Math.floor(node / 3)));
    const place = {
      ModelPixelScale: [1, 1, 0],
      ModelTiepoint: [0, 0, 0, 8, 50, 0],
      GeographicTypeGeoKey: 4326,
      GTRasterTypeGeoKey: 2,
    };
    return new Uint8Array(writeArrayBuffer(values, { width: 3, height: 3, ...place }));
  };
  test.each([
    ['geoid.gtx', () => gtx(height)],
    ['geoid.tif', tiff],
  ])('is taken from %s, both ways', async (name, make) => {
    const geoid = file(name, make());
    expect(await converted([9.25, 48.5, 100], 4979, '4326+5773', { geoid })).toEqual(near([9.25, 48.5, 57.25], 6));
    expect(await converted([9.25, 48.5, 57.25], '4326+5773', 4979, { geoid })).toEqual(near([9.25, 48.5, 100], 6));
  });
});
