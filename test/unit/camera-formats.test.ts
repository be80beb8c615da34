import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { cameras as cameraSchema } from '../../compute/formats/project/schema/cameras.ts';
import { toCamera } from '../../compute/geometry/camera.ts';
import { near, project, readPoints } from '../support/camera-checks.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { file, read } from '../support/workspace.ts';

const names = ({ cameras }) => cameras.map(({ name }) => name);

describe('Metashape XML', () => {
  const at = (x) => `<transform>1 0 0 ${x} 0 1 0 0 0 0 1 0 0 0 0 1</transform>`;
  // A quarter turn about z, twice the size, and then a shift.
  const WORLD = `<transform><rotation>0 -1 0 1 0 0 0 0 1</rotation><translation>10 20 30</translation><scale>2</scale></transform>`;
  const XML = `<?xml version="1.0" encoding="UTF-8"?>
<document version="1.5.0"><chunk label="Site">
  <sensors>
    <sensor id="0" label="wide" type="frame"><resolution width="640" height="480"/>
      <calibration type="frame" class="initial"><f>100</f></calibration>
      <calibration type="frame" class="adjusted"><f>500</f><cx>3</cx><cy>-4</cy><b1>2</b1><b2>1.5</b2>
        <k1>0.1</k1><k2>0.02</k2><k3>0.003</k3><k4>0.04</k4><p1>0.01</p1><p2>-0.02</p2></calibration></sensor>
    <sensor id="1" label="red" type="fisheye" master_id="0"><resolution width="640" height="480"/>
      <rotation>0 0 1 0 1 0 -1 0 0</rotation><location>0.5 0 0</location>
      <calibration type="fisheye" class="adjusted"><f>200</f></calibration></sensor>
    <sensor id="2" label="unused" type="spherical"/>
  </sensors>
  <components active_id="0"><component id="0">${WORLD}</component><component id="1"/></components>
  <cameras>
    <group id="0" label="day 1"><camera id="0" sensor_id="0" component_id="0" label="IMG">${at(1)}</camera></group>
    <camera id="1" sensor_id="1" master_id="0" label="R &amp; G"/>
    <group id="1" label="day 2"><camera id="2" sensor_id="0" component_id="0" label="IMG">${at(2)}</camera></group>
    <camera id="3" sensor_id="2" label="lost"/>
    <camera id="4" sensor_id="0" component_id="1" label="apart">${at(3)}</camera>
    <camera id="5" sensor_id="0" component_id="0" label="0007" enabled="false">${at(4)}</camera>
  </cameras>
</chunk></document>`;

  test('gives poses in the world, and says which cameras it leaves out', async () => {
    const { data, warnings } = await read(file('site.xml', XML));
    expect(names(data)).toEqual(['day 1/IMG', 'R & G', 'day 2/IMG']);
    expect(data.cameras.flatMap(({ centre }) => centre)).toEqual(near([10, 22, 30, 10, 23, 30, 10, 24, 30]));
    // The slave looks along its master's x, which the chunk turns to the world's y.
    expect(data.cameras[1].rotation[2]).toEqual(near([0, 1, 0]));
    expect(warnings).toEqual([
      'left out 1 camera that Metashape did not align: lost',
      'left out 1 camera in components with unrelated coordinates: apart',
      'left out 1 camera disabled in Metashape: 0007',
    ]);
  });

  test("projects by Metashape's own formulas, and keeps every term in a saved project", async () => {
    const data = cameraSchema.parse((await read(file('site.xml', XML))).data);
    const [x, y] = [0.5, -0.3];
    const r2 = x * x + y * y;
    const d = 1 + 0.1 * r2 + 0.02 * r2 ** 2 + 0.003 * r2 ** 3 + 0.04 * r2 ** 4;
    const [dx, dy] = [x * d + 0.01 * (r2 + 2 * x * x) - 0.04 * x * y, y * d - 0.02 * (r2 + 2 * y * y) + 0.02 * x * y];
    expect(project(data, 0, [10 - y, 22 + x, 31])).toEqual(near([323 + 502 * dx + 1.5 * dy, 236 + 500 * dy]));
    expect(project(data, 1, [10, 24, 29])).toEqual(near([320 + 50 * Math.PI, 240]));
  });

  test("is in its local system's unit", async () => {
    const local = '<reference>LOCAL_CS["mm",LOCAL_DATUM["Local",0],UNIT["millimetre",0.001]]</reference></chunk>';
    const { data, units } = await read(file('local.xml', XML.replace('</chunk>', local)));
    expect([units, ...data.cameras[0].centre]).toEqual(['mm', ...near([10_000, 22_000, 30_000], 6)]);
  });

  test('is found in a folder among other XML, and as UTF-16', async () => {
    file('export/ortho.tif.aux.xml', '<PAMDataset/>');
    const path = file('export/cameras.xml', Buffer.from(`\ufeff${XML}`, 'utf16le'));
    expect((await read(dirname(path))).data.cameras).toHaveLength(3);
    file('export/more.xml', XML);
    await expect(read(dirname(path))).rejects.toThrow('several camera files (cameras.xml and more.xml)');
  });

  test.each([
    [XML.replace(/"fisheye"|"frame"/g, '"spherical"'), 'sensor "wide": the lens model "spherical" is not supported'],
    [XML.replace('<f>500', '<f>-500'), 'sensor "wide": the focal length must be positive'],
    [XML.replace('1 0 0 2 0', '1 0 2 0'), '<transform> of "IMG" must hold 16 numbers'],
    [XML.replace('1 0 0 2 0', '0 0 0 2 0'), 'the transform of "day 2/IMG" is not a rotation'],
    [XML.replace(/<transform>[^<]+<\/transform>/g, ''), 'the file has no aligned cameras'],
    [XML.slice(0, 900), 'the file is cut short'],
  ])('is refused with the cause (%#)', async (xml, message) => {
    await expect(read(file('bad.xml', xml))).rejects.toThrow(message);
  });
});

describe('Pix4D', () => {
  const HEADER = 'fileName imageWidth imageHeight \ncamera matrix K [3x3]\ncamera model m = K [R|-Rt] X\n\n';
  const entry = (name) =>
    `${name} 400 300\n500 0 210\n0 500 140\n0 0 1\n0.1 0 0\n0.01 0.02\n1 2 50\n1 0 0\n0 -1 0\n0 0 -1\n`;
  const TEXT = HEADER + entry('flight 1 20.JPG') + entry('b.JPG');

  test("opens from its project's file or folder, with its offset and system", async () => {
    const params = 'farm/1_initial/params/farm';
    const path = file(`${params}_calibrated_camera_parameters.txt`, TEXT.replaceAll('\n', '\r\n'));
    file(`${params}_offset.xyz`, '368109.000 3956043.000 96.000');
    file(`${params}_wkt.prj`, 'PROJCS["x",GEOGCS["y",UNIT["degree",0.017]],UNIT["US survey foot",0.3048006096]]');
    for (const opened of [path, dirname(dirname(dirname(path))), file('farm.p4d', '<?xml version="1.0"?>')]) {
      const { data, units } = await read(opened);
      expect([names(data), data.lenses.length, units]).toEqual([['flight 1 20.JPG', 'b.JPG'], 1, 'us-ft']);
      expect(cameraSchema.parse(data).frame).toEqual({ offset: [368109, 3956043, 96], system: expect.any(String) });
      // x = 0.2 and y = 0, so x' = 0.2 (1 + 0.004) + 0.02 * 0.12, and y' = 0.01 * 0.04.
      expect(project(data, 0, [11, 2, 0])).toEqual(near([311.6, 140.2]));
    }
  });

  test('is known by its header under any name, and says that its offset is missing', async () => {
    const { data, warnings } = await read(file('alone/renamed.txt', TEXT));
    expect([data.cameras.length, warnings]).toEqual([2, [expect.stringContaining('no offset.xyz')]]);
  });

  test.each([
    [TEXT.replace('camera matrix K', 'fisheye polynomial'), 'the lens model "fisheye" of Pix4D is not supported'],
    [TEXT.slice(0, -7), 'the file is cut short: it ends inside the entry of "b.JPG"'],
    [TEXT.replace('0 -1 0', '0 1 0'), 'line 14: the matrix R of "flight 1 20.JPG" is not a rotation'],
    [HEADER, 'the file lists no images'],
  ])('is refused with the cause (%#)', async (text, message) => {
    await expect(read(file('bad/x_calibrated_camera_parameters.txt', text))).rejects.toThrow(message);
  });

  test.skipIf(!hasRealFiles)('agrees with its own pmatrix file', async () => {
    const { data } = await read(realFile('cameras/pix4d'));
    const rows = readFileSync(realFile('cameras/pix4d/test_pmatrix.txt'), 'utf8').trim().split(/\s*\n/);
    expect([rows.length, data.cameras.length, data.frame.offset]).toEqual([168, 168, [368109, 3956043, 96]]);
    for (const row of rows) {
      const [name, ...words] = row.split(' ');
      const camera = data.cameras.find((one) => one.name === name);
      const { fx, fy, cx, cy } = data.lenses[camera.lens];
      const columns = [0, 1, 2].map((axis) => camera.rotation.map((line) => line[axis]));
      const pixels = [...columns, toCamera(camera, [0, 0, 0])].map(([x, y, z]) => [
        fx * x + cx * z,
        fy * y + cy * z,
        z,
      ]);
      expect([0, 1, 2].flatMap((line) => pixels.map((column) => column[line]))).toEqual(near(words.map(Number), 5));
    }
  });
});

describe('an OpenSfM reconstruction', () => {
  const brown = { focal_x: 0.5, focal_y: 0.6, c_x: 0.01, c_y: -0.02, k1: 0.1, p1: 0.01, p2: 0.02 };
  const part = (shot: string, more = {}) => ({
    cameras: {
      'v2 "a" {b}': { projection_type: 'brown', width: 300, height: 400, ...brown },
      unused: { projection_type: 'spherical', width: 2, height: 1 },
    },
    shots: { [shot]: { camera: 'v2 "a" {b}', rotation: [0, 0, Math.PI / 2], translation: [1, 0, 0] } },
    points: { 7: { coordinates: [1, 2, 3], color: [10, 20, 30] } },
    ...more,
  });
  const GPS = { reference_lla: { latitude: 52.5, longitude: 13.4, altitude: 10 } };
  const json = (...parts) => JSON.stringify(parts, null, 4);

  test('has lengths in units of the longer side', async () => {
    const { data } = await read(file('one.json', json(part('a b.jpg'))));
    expect([names(data), data.frame]).toEqual([['a b.jpg'], undefined]);
    expect(data.cameras[0].centre).toEqual(near([0, 1, 0]));
    // As for Pix4D, x' = 0.2032 and y' = 0.0004.
    expect(project(data, 0, [0, 0.8, 1])).toEqual(near([154 + 200 * 0.2032, 192 + 240 * 0.0004]));
  });

  test('joins its parts only if GPS placed them', async () => {
    const [joined, apart] = [GPS, {}].map((gps, index) =>
      file(`parts${index}/reconstruction.json`, json(part('b', gps), part('a', gps))),
    );
    expect(await read(joined)).toMatchObject({ data: { cameras: [{ name: 'a' }, { name: 'b' }] }, alsoHolds: 'cloud' });
    expect(await read(apart)).toMatchObject({
      data: { cameras: [{ name: 'b' }] },
      warnings: [expect.stringContaining('left out 1 camera')],
    });
    expect([(await readPoints(joined)).position.length / 3, (await readPoints(apart)).position.length / 3]).toEqual([
      2, 1,
    ]);
  });

  test("in an OpenDroneMap project has that project's offset, unless it is the topocentric copy", async () => {
    const coords = file('odm/odm_georeferencing/coords.txt', 'WGS84 UTM 33N\r\n391390 5817855\r\n1 2 3\r\n');
    file('odm/opensfm/reconstruction.json', json(part('a', GPS)));
    const frame = { topocentricOrigin: [13.4, 52.5, 10], system: 'EPSG:32633' };
    const { data } = await read(dirname(dirname(coords)));
    expect(cameraSchema.parse(data).frame).toEqual({ ...frame, offset: [391390, 5817855, 0] });
    const copy = file('odm/opensfm/reconstruction.topocentric.json', json(part('a', GPS)));
    expect((await read(copy)).data.frame).toEqual(frame);
  });

  test("streams points across blocks, in the file's order", async () => {
    const ids = Array.from({ length: 40_000 }, (_, index) => (index * 7919) % 40_000);
    const points = ids.map(
      (id) => `"${id}": {"color": [${id % 256}, 0.0, 1], "coordinates": [${id}, 0.5, 0], "s": "]\\",:"}`,
    );
    const text = json(part('a', { points: 'P', ...GPS })).replace('"P"', `{${points.join(',\n')}}`);
    const path = file('big.json.gz', gzipSync(text));
    const { position, color } = await readPoints(path);
    expect(position.filter((_, at) => at % 3 === 0)).toEqual(ids);
    expect(color.slice(-3)).toEqual([ids.at(-1) % 256, 0, 1]);
    expect((await read(path)).data.frame.topocentricOrigin).toEqual([13.4, 52.5, 10]);
  });

  test.each([
    [json(part('a')).replace('brown', 'dual'), 'the lens model "dual" is not supported'],
    [json(part('a')).replace('0.6', 'NaN'), 'the focal length must be positive'],
    [json(part('a')).replace('"translation"', '"t"'), 'the shot "a" needs a rotation and a translation'],
    [json(part('a')).replace('300', '3 0'), 'the JSON of "cameras" is damaged'],
    [json(part('a')).slice(0, -30), 'the file is cut short'],
    ['{"cameras": {}}', 'this is not an OpenSfM reconstruction'],
  ])('is refused with the cause (%#)', async (text, message) => {
    await expect(read(file('bad/reconstruction.json', text))).rejects.toThrow(message);
  });

  test.skipIf(!hasRealFiles)('of Berlin has its three cameras and its points', async () => {
    const folder = realFile('cameras/opensfm_berlin');
    const { data } = await read(folder);
    expect(names(data)).toEqual(['01.jpg', '02.jpg', '03.jpg']);
    expect(data.cameras[0].centre).toEqual(near([-2.93985, -4.57762, 31.0402], 4));
    expect((await readPoints(folder)).position.length / 3).toBe(1430);
  });
});
