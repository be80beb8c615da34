import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { dot, subtract, vectorsIn } from '../../compute/geometry/vector.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { filesWrittenBy, MemoryFiles } from '../fuzz/memory.ts';
import { column, numberedCloud, terrain } from '../support/clouds.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { e57File } from '../support/e57-file.ts';
import { surveyCloud } from '../support/survey-cloud.ts';
import { near } from '../support/textured.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const structure = (name, values) =>
  `<${name} type="Structure">${Object.entries(values)
    .map(([key, value]) => `<${key} type="Float">${value}</${key}>`)
    .join('')}</${name}>`;
const poseXml = ([x, y, z], turn = 0) =>
  `<pose type="Structure">${structure('rotation', { w: Math.cos(turn / 2), x: 0, y: 0, z: Math.sin(turn / 2) })}${structure('translation', { x, y, z })}</pose>`;
const channelsOf = (points) =>
  [...'XYZ'].map((axis, c) => ({ name: `cartesian${axis}`, values: points.map((point) => point[c]) }));
const stationsOf = ({ scans }) => scans.map(({ pose }) => pose?.position);

async function run(name, data, parameters = {}) {
  const tool = toolNamed(name);
  const inputs = { [tool.inputs[0].name]: { data, units: 'm', up: 'z' } };
  return (await runTool(newJob(), tool, inputs, parameters)).data;
}

/** A floor and a ceiling, as a scanner between them sees them. */
const ROOM = [-1.5, 1.2].flatMap((z) =>
  Array.from({ length: 100 }, (_, at) => [(at % 10) / 10, Math.floor(at / 10) / 10, z]),
);

describe('scanner poses', async () => {
  // The upper scanner is nearer to the lower room's ceiling than that room's own.
  const STATIONS = [
    [10, 20, 1.5],
    [10.25, 20, 5],
  ];
  const storeys = e57File([
    {
      xml: `<name type="String">Hall</name>${poseXml(STATIONS[0])}`,
      channels: channelsOf(ROOM.map(([x, y, z]) => [x, y, z > 0 ? 1.9 : z])),
    },
    { xml: poseXml(STATIONS[1], Math.PI / 2), channels: channelsOf(ROOM.map(([x, y, z]) => [x, y, z < 0 ? -1 : z])) },
  ]);
  const { data } = await read(file('storeys.e57', storeys));

  async function expectFacing(cloud, stationOf) {
    const result = await run('normals', cloud);
    const normals = vectorsIn(await valuesOf(result, 'normal'));
    const points = vectorsIn(await valuesOf(result, 'position'));
    expect(points.filter((point, at) => dot(subtract(stationOf(at), point), normals[at]) < 0.9)).toEqual([]);
  }

  test("turn each normal to its own scan's scanner", () => expectFacing(data, (at) => STATIONS[Math.floor(at / 200)]));

  test('move with the cloud, and outlast a filter', async () => {
    const moved = await run('transform', data, { rotate: [180, 0, 0], pivot: [0, 0, 0], move: [1, 0, 0] });
    const stations = STATIONS.map(([x, y, z]) => [x + 1, -y, -z]);
    expect(stationsOf(moved).flat()).toEqual(near(stations.flat(), 9));
    expect(moved.scans[1].pose.rotation.flat()).toEqual(near([0, -1, 0, -1, 0, 0, 0, 0, -1], 9));
    await expectFacing(await run('filter', moved, { max: -1 }), (at) => stations[at < 100 ? 0 : 1]);
  });

  test('are reprojected with the cloud', async () => {
    const onMap = await run('transform', data, { move: [800_000, 4_500_000, 0] });
    const other = await run('reproject', onMap, { from: 'EPSG:32617', to: 'EPSG:32618' });
    const points = vectorsIn(await valuesOf(other, 'position'));
    // Each scan's first point lies straight below its scanner.
    expect(stationsOf(other).flat()).toEqual(near([...points[0].with(2, 1.5), ...points[200].with(2, 5)], 2));
  });

  test('stay with their points among tiles, and in a project', async () => {
    file('tiles/1.e57', e57File([{ channels: channelsOf(ROOM.map(([x, y]) => [x, y, 0]).slice(0, 100)) }]));
    const { data: joined } = await read(dirname(file('tiles/2.e57', storeys)));
    expect(joined.scans.map(({ first }) => first)).toEqual([0, 100, 300]);
    await expectFacing(joined, (at) => (at < 100 ? [0, 0, 9] : STATIONS[at < 300 ? 0 : 1]));
    const layer = { id: 'a', name: 'a', visible: true, units: 'm', up: 'z', made: { type: 'file', path: 'a' } };
    const project = {
      layers: [{ ...layer, data: joined }],
      viewpoint: { eye: [1, 2, 3], target: [0, 0, 0], up: 'z' },
      settings: {},
    };
    const files = await filesWrittenBy((outputs) => saveProject(newJob(), project, outputs, '/a/m.mwproj'));
    const { layers } = await openProject(newJob(), new MemoryFiles(files), '/a/m.mwproj');
    expect(JSON.stringify(layers[0].data.scans)).toBe(JSON.stringify(joined.scans));
  });

  test('are written to E57, with names and turned normals, but not those whose points are gone', async () => {
    const oriented = await run('normals', await run('transform', data, { rotate: [20, 30, 40] }));
    const { data: again } = await read((await write(oriented, 'again.e57')).path);
    expect(again.scans.map(({ first, name }) => [first, name])).toEqual([
      [0, 'Hall'],
      [200, undefined],
    ]);
    const numbers = ({ scans }) => scans.flatMap(({ pose }) => [...pose.position, ...pose.rotation.flat()]);
    expect(numbers(again)).toEqual(near(numbers(oriented), 9));
    expect(await valuesOf(again, 'position')).toEqual(near(await valuesOf(oriented, 'position'), 9));
    expect(await valuesOf(again, 'normal')).toEqual(near(await valuesOf(oriented, 'normal'), 5));
    const upper = await run('filter', data, { min: 3.9 });
    expect(stationsOf((await read((await write(upper, 'upper.e57')).path)).data)).toEqual([STATIONS[1]]);
  });

  const rows = { name: 'rowIndex', range: [0, 9], values: ROOM.map((_, at) => at % 10) };
  test.each([
    ['a pose that does nothing', poseXml([0, 0, 0]), channelsOf(ROOM), undefined],
    ["a map's offset", poseXml([500_000, 4_500_000, 0]), channelsOf(ROOM), undefined],
    ['a station on a map', poseXml([500_010, 4_500_020, 102]), channelsOf(ROOM), [500_010, 4_500_020, 102]],
    ['rows and no pose', '', [...channelsOf(ROOM), rows], [0, 0, 0]],
    ['rows, registered far from zero', '', [...channelsOf(ROOM.map(([x, y, z]) => [x + 5e5, y, z])), rows], undefined],
  ])('are told from other poses: %s', async (_, xml, channels, station) => {
    expect((await read(file('one.e57', e57File([{ xml, channels }])))).data.scans?.[0].pose?.position).toEqual(station);
  });
});

describe('E57 intensities', () => {
  const scan = (intensity, limits, ...more) => ({
    xml: limits ? structure('intensityLimits', { intensityMinimum: limits[0], intensityMaximum: limits[1] }) : '',
    channels: [...channelsOf(ROOM.slice(0, 3)), { name: 'intensity', ...intensity }, ...more],
  });

  test("are fractions of each scan's limits, and fill LAS's 16 bits by them", async () => {
    const scans = [
      scan({ values: [512, 1024, 2048] }, [0, 4096]),
      scan({ values: [-1536, -1024, 0], range: [-2048, 2047] }, [-2048, 2048]),
      scan({ values: [100, 200, 400], range: [0, 800] }),
    ];
    const { data } = await read(file('limits.e57', e57File(scans)));
    expect(await valuesOf(data, 'intensity')).toEqual(Array(3).fill([0.125, 0.25, 0.5]).flat());
    const las = await read((await write(data, 'limits.las')).path);
    expect(await valuesOf(las.data, 'intensity')).toEqual(Array(3).fill([8192, 16_384, 32_768]).flat());
  });

  test('that are marked as invalid have no value, through an export too', async () => {
    const states = { name: 'isIntensityInvalid', range: [0, 1], values: [0, 1, 0] };
    const { data } = await read(file('invalid.e57', e57File([scan({ values: [1, 2, 3] }, [0, 4], states)])));
    for (const cloud of [data, (await read((await write(data, 'invalid-again.e57')).path)).data])
      expect(await valuesOf(cloud, 'intensity')).toEqual([0.25, Number.NaN, 0.75]);
  });
});

test("each of an E57 scan's colours has its own limits", async () => {
  const limits = { colorRedMaximum: 10, colorGreenMaximum: 100, colorBlueMinimum: 5, colorBlueMaximum: 10 };
  const bands = ['Red', 'Green', 'Blue'].map((band) => ({ name: `color${band}`, range: [0, 100], values: [10] }));
  const scan = { xml: structure('colorLimits', limits), channels: [...channelsOf([[1, 2, 3]]), ...bands] };
  expect(await valuesOf((await read(file('bands.e57', e57File([scan])))).data, 'color')).toEqual([
    65_535, 6554, 65_535,
  ]);
});

describe('an E57 export', () => {
  test('keeps every value over many packets and pages, and the coordinate system', async () => {
    const [count, random] = [40_001, seededRandom(1)];
    const whole = (Type, span, least = 0, length = count) =>
      Type.from({ length }, () => least + Math.floor(span * random()));
    const cloud = await numberedCloud(terrain(count), [
      column('color', 'uint16', whole(Uint16Array, 65_536, 0, 3 * count), 3),
      column('intensity', 'uint16', whole(Uint16Array, 3000)),
      column('classification', 'uint8', whole(Uint8Array, 19)),
      column('same', 'uint8', whole(Uint8Array, 0, 7)),
      column('wide', 'int32', whole(Int32Array, 2 ** 32, -(2 ** 31))),
      column('gps_time', 'float64', Float64Array.from({ length: count }, random)),
      column('pair', 'uint8', new Uint8Array(2 * count), 2),
    ]);
    const { path, warnings } = await write(cloud, 'all.e57', { crs: systemOfEpsg(32617), units: 'm' });
    expect(warnings).toEqual(['E57 cannot hold pair; PLY can']);
    const { data, crs } = await read(path);
    expect(crs.epsg).toBe(32617);
    for (const name of ['position', 'id', 'color', 'intensity', 'classification', 'same', 'wide', 'gps_time'])
      expect(countDifferences(await valuesOf(data, name), await valuesOf(cloud, name)), name).toBe(0);
  });

  test('of a map in feet reads back in feet', async () => {
    const { path, warnings } = await write(await numberedCloud(terrain(9)), 'feet.e57', {
      crs: systemOfEpsg(2263),
      units: 'us-ft',
    });
    expect([warnings[0], (await read(path)).units]).toEqual([expect.stringContaining('stay in us-ft'), 'us-ft']);
  });

  test("keeps a survey's grid", async () => {
    const cloud = await surveyCloud([1.25, -2.5, 3, 700.01, 8, 3], { scale: 0.01, offset: [0, 0, 0] });
    const { data } = await read((await write(cloud, 'grid.e57')).path);
    expect(data.coordinates.scaling).toEqual(cloud.coordinates.scaling);
    expect(await valuesOf(data, 'position')).toEqual(await valuesOf(cloud, 'position'));
  });
});

describe('PTX', () => {
  const AXES = '1 0 0\n0 1 0\n0 0 1\n';
  const STILL = '1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n';
  // A quarter turn about z.
  const TURNED = '2\n2\n10 20 1.5\n0 1 0\n-1 0 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n10 20 1.5 1\n';
  const POINTS = '1 0 0 0.25 1 2 3\n0 0 0 0.5 0 0 0\n1 2 0 0.5 4 5 6\n1 2 3 1 7 8 255\n';

  test.each(['\n', '\r\n'])('scans are moved by their matrices, without their missed rays', async (end) => {
    const registered = `1\n2\n5 6 7\n${AXES}${STILL}4 4 4 0.75\n5 5 5 0.125`;
    const { data, warnings } = await read(file('two.ptx', `${TURNED}${POINTS}\n${registered}`.replaceAll('\n', end)));
    expect(warnings).toEqual([]);
    expect(await valuesOf(data, 'position')).toEqual([10, 21, 1.5, 8, 21, 1.5, 8, 21, 4.5, 4, 4, 4, 5, 5, 5]);
    expect(await valuesOf(data, 'intensity')).toEqual([0.25, 0.5, 1, 0.75, 0.125]);
    expect(await valuesOf(data, 'color')).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 255, 0, 0, 0, 0, 0, 0]);
    expect(await valuesOf(data, 'scan')).toEqual([1, 1, 1, 2, 2]);
    expect(await valuesOf(data, 'row_index')).toEqual([0, 0, 1, 0, 1]);
    expect(data.scans.map(({ first }) => first)).toEqual([0, 3]);
    expect(stationsOf(data).flat()).toEqual([10, 20, 1.5, 5, 6, 7]);
    expect(data.scans[0].pose.rotation.flat()).toEqual(near([0, -1, 0, 1, 0, 0, 0, 0, 1], 9));
  });

  test('a list of several blocks is read whole, and has no scanner', async () => {
    const rows = Array.from({ length: 100_000 }, (_, at) => `${at + 1} 2.000000 3.000000 0.5\n`);
    const { data } = await read(file('list.ptx', `${rows.length}\n1\n0 0 0\n${AXES}${STILL}${rows.join('')}`));
    expect(
      countDifferences(
        await valuesOf(data, 'position'),
        rows.flatMap((_, at) => [at + 1, 2, 3]),
      ),
    ).toBe(0);
    expect([data.scans, data.attributes.map(({ name }) => name)]).toEqual([undefined, ['intensity']]);
  });

  test.each([
    [`${TURNED}1 0 0 0.5\n`, 'cut short: scan 1 promises 2 by 2 points, but holds 1'],
    [`${TURNED}1 0 0 0.5\n${TURNED}${POINTS}`, 'line 12: the scan ends before its 2 by 2 points'],
    [`${TURNED}${POINTS}${POINTS}`, 'line 15: a scan should begin with its numbers of columns and rows'],
    [`${TURNED}1 0 0 0.5 3\n${POINTS}`, 'line 11: a point should have 3, 4, 6, 7 or 10 values'],
    [`2\n2\n0 0 0\n${AXES}`, "it ends inside a scan's header"],
  ])('a faulty file is refused (%#)', async (text, message) => {
    await expect(read(file('bad.ptx', text))).rejects.toThrow(message);
  });
});

describe("PLY's colours", () => {
  const BYTES = Array.from({ length: 258 }, (_, at) => at % 256);
  const colored = (type, values) => numberedCloud(terrain(86), [column('color', type, values, 3)]);

  test.each([
    ['16 bits, times 256', 'uint16', Uint16Array.from(BYTES, (byte) => 256 * byte)],
    ['16 bits, times 257', 'uint16', Uint16Array.from(BYTES, (byte) => 257 * byte)],
    ['8 bits in 16', 'uint16', Uint16Array.from(BYTES)],
    ['fractions', 'float32', Float32Array.from(BYTES, (byte) => byte / 255)],
  ])('are bytes, from %s, unless 16 bits are asked for', async (_, type, values) => {
    const cloud = await colored(type, values);
    for (const text of [false, true]) {
      const { path } = await write(cloud, 'bytes.ply', { text });
      expect(readFileSync(path, 'latin1')).toContain('property uchar red');
      expect(await valuesOf((await read(path)).data, 'color')).toEqual(BYTES);
    }
    const { path } = await write(cloud, 'deep.ply', { colorBits: 16 });
    expect(await valuesOf((await read(path)).data, 'color')).toEqual([...values]);
  });
});
