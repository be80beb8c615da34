import { describe, expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { restated } from '../../compute/geometry/frame.ts';
import { openTiles } from '../../compute/hosts/node/open-model.ts';
import { writeResult } from '../../compute/hosts/node/write-result.ts';
import { TOOLS, toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { MemoryJob } from '../fuzz/memory.ts';
import { FRAMES } from '../fuzz/models.ts';
import { inputsOf, settingsOf } from '../fuzz/tool-cases.ts';
import { numberedCloud, randomPoints } from '../support/clouds.ts';
import { cube } from '../support/shapes.ts';
import { inSystem, surveyCloud, utm } from '../support/survey-cloud.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

const run = (name, inputs, parameters = {}) => runTool(newJob(), toolNamed(name), inputs, parameters);
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const hausdorff = async (a, b) => {
  const [first, second] = toolNamed('compare').inputs;
  return (await run('compare', { [first.name]: a, [second.name]: b }, { samples: 1000 })).report.facts.hausdorff;
};
const saved = async (model, name) => {
  await writeResult(newJob(), { ...model, summary: {} }, { output: `${folder}/${name}`, force: true });
  return read(`${folder}/${name}`);
};

/** One box, from 10, 5, 0 to 50, 35, 20 mm with z up. */
async function box(units, up, millimetres = 1) {
  const place = ([x, y, z]) => [10 + 40 * x, 5 + 30 * y, 20 * z].map((value) => value / millimetres);
  const turn = ([x, y, z]) => (up === 'y' ? [x, z, -y] : [x, y, z]);
  const raw = cube(1, (point) => turn(place(point)));
  return { data: await buildMesh(newJob(), raw), units, up };
}
const [mm, inches, metres] = [await box('mm', 'z'), await box('in', 'z', 25.4), await box('m', 'y', 1000)];

describe('further inputs', () => {
  test('are converted between known units and up axes', async () => {
    for (const other of [inches, metres]) expect(await hausdorff(mm, other)).toBeLessThan(1e-4);
    expect(await hausdorff(metres, inches)).toBeLessThan(1e-7);
    const { data, frame } = await run('merge', { layers: mm, 'layers#2': inches, 'layers#3': metres });
    expect([data.bounds, frame]).toEqual([
      { min: near([10, 5, 0]), max: near([50, 35, 20]) },
      { units: 'mm', up: 'z' },
    ]);
  });

  test('of unknown units are taken as they are, and a guessed up axis turns nothing', async () => {
    expect(await hausdorff({ ...mm, units: 'unknown', up: 'y' }, mm)).toBeLessThan(1e-4);
    const scan = restated(await saved({ ...inches, units: 'unknown' }, 'scan.ply'), { units: 'in' });
    expect(await hausdorff(scan, mm)).toBeLessThan(1e-5);
    expect(await hausdorff(restated(scan, { up: 'y' }), mm)).toBeGreaterThan(1);
  });

  test.each(['glb', '3mf'])('lie on our own %s of them', async (extension) => {
    for (const part of [mm, inches, metres])
      expect(await hausdorff(mm, await saved(part, `own.${extension}`))).toBeLessThan(1e-4);
  });

  test('and points sampled from a model with y up still lie on it', async () => {
    const { data, frame } = await run('sample', { mesh: metres }, { points: 100 });
    for (const name of ['points.ply', 'points.xyz'])
      expect(await hausdorff(await saved({ ...frame, data }, name), mm)).toBeLessThan(1e-5);
  });

  test.each(['nrrd', 'nii.gz'])(
    'and a grid made from a model with y up still lies on it, through %s',
    async (extension) => {
      const { data, frame } = await run('voxelize', { mesh: metres }, { resolution: 40, solid: true });
      const [solid, other] = toolNamed('boolean').inputs.map(({ name }) => name);
      const inputs = { [solid]: await saved({ ...frame, data }, `grid.${extension}`), [other]: mm };
      expect((await run('boolean', inputs, { operation: 'intersect' })).data.voxelCount).toBe(40 * 30 * 20);
    },
  );

  test("take what is said of the first one's file, if theirs says the same", () => {
    expect(restated(metres, { units: 'mm', up: 'z' }, metres)).toMatchObject({ units: 'mm', up: 'z' });
    expect(restated(inches, { units: 'mm', up: 'y' }, metres)).toMatchObject({ units: 'in', up: 'z' });
  });

  test('in another coordinate system are refused, naming both', async () => {
    const [west, east] = [17, 18].map((zone) => ({ ...mm, units: 'm', ...inSystem(utm(zone)) }));
    await expect(hausdorff(west, east)).rejects.toThrow(/zone 17N, but the reference is in .* zone 18N/);
    await expect(hausdorff(west, { ...mm, space: 'LPS' })).rejects.toThrow("a patient's LPS space");
  });

  test('in US survey feet are scaled by that foot', async () => {
    const data = await surveyCloud([0, 0, 0], { offset: [3_937_000, 0, 0] });
    const feet = {
      data,
      units: 'us-ft',
      up: 'z',
      ...inSystem('PROJCS["State plane",UNIT["US survey foot",0.3048006]]'),
    };
    const site = { data: await surveyCloud([0, 0, 0], { offset: [0, 0, 0] }), units: 'm', up: 'z' };
    const merged = await run('merge', { layers: site, 'layers#2': feet });
    expect([merged.data.bounds.max, merged.frame.crs]).toEqual([near([1_200_000, 0, 0]), undefined]);
  });
});

test('tiles in different units are converted to those of the first', async () => {
  const data = await numberedCloud(Float64Array.of(0, 0, 0, 100, 10, 1));
  const paths = [];
  for (const units of ['ft', 'm']) paths.push((await write(data, `${units}.ply`, { units })).path);
  const joined = await openTiles(newJob(), paths);
  expect([joined.units, joined.data.bounds.max]).toEqual(['ft', near([328.084, 32.8084, 3.28084], 3)]);
});

test('a result inherits the coordinate system, unless it is scaled', async () => {
  const cloud = { data: await surveyCloud([0, 0, 0, 500, 500, 500]), units: 'm', up: 'z', ...inSystem(utm(17)) };
  expect((await run('voxelize', { mesh: cloud }, { resolution: 4 })).frame.crs).toEqual(cloud.crs);
  expect((await run('transform', { layer: cloud }, { scale: 1.02 })).frame).toEqual({ units: 'm', up: 'z' });
});

describe('a layer in degrees', () => {
  const points = randomPoints(50, (random) => [random() - 94, random() + 31, random()]);
  const forClouds = TOOLS.filter(({ inputs }) => inputs[0].kinds.includes('cloud'));

  test.each(forClouds.map(({ name }) => name))('is refused by %s if that measures', async (name) => {
    const [job, tool] = [new MemoryJob(), toolNamed(name)];
    const { buildCloudFromColumns } = await import('../../compute/geometry/cloud/from-columns.ts');
    const data = await buildCloudFromColumns(job, points.slice());
    const inputs = await inputsOf(job, tool, data, FRAMES.plain);
    inputs[tool.inputs[0].name] = { data, units: 'unknown', up: 'z', ...inSystem('EPSG:4326') };
    const said = await runTool(job, tool, inputs, settingsOf(tool, 'cloud', FRAMES.plain)[0]).then(() => '', String);
    expect(said.includes('is in degrees (EPSG:4326)')).toBe(
      !['crop', 'filter', 'select', 'merge', 'transform', 'reproject'].includes(name),
    );
  });

  test('is known by the names of its columns, and a small site in lengths is not taken for one', async () => {
    const table = await read(file('places.csv', 'lat,lon,alt\n31.1,-94.2,10\n31.2,-94.1,12\n'));
    await expect(run('subsample', { cloud: table })).rejects.toThrow('in degrees');
    const data = await numberedCloud(points.slice());
    for (const system of ['LOCAL_CS["site"]', 'EPSG:32617'])
      await run('subsample', { cloud: { data, units: 'm', up: 'z', ...inSystem(system) } });
  });
});
