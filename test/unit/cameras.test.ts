import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { flightOver } from '../../resources/samples/survey.ts';
import { near, project, readPoints } from '../support/camera-checks.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { file, read, write } from '../support/workspace.ts';

const CAMERAS = '# list\n7 SIMPLE_RADIAL 640 480 500 320 240 -0.1\n3 OPENCV 100 80 90 91 50 40 0.1 0.2 0.01 0.02\n';
const HALF = Math.SQRT1_2;
const IMAGES = `# Number of images: 2\n1 1 0 0 0 1 2 3 3 day 1/a #1.jpg\n\n9 ${HALF} 0 0 ${HALF} 1 0 0 7 b.jpg\n1.5 2.5 -1 3 4 12\n`;

let models = 0;
function model(cameras, images, others = {}) {
  file(`work${++models}/sparse/0/cameras.txt`, cameras);
  for (const [name, content] of Object.entries<string>(others)) file(`work${models}/sparse/0/${name}`, content);
  return file(`work${models}/sparse/0/images.txt`, images);
}

describe('a COLMAP text model', () => {
  test.each([
    ['as it is', IMAGES],
    ['with CRLF', IMAGES.replaceAll('\n', '\r\n')],
    ['without its empty keypoint line', IMAGES.replace('\n\n', '\n')],
    ['with extra blank lines', IMAGES.replaceAll('\n', '\n\n')],
  ])('reads %s', async (_, images) => {
    const { cameras, lenses } = (await read(model(CAMERAS, images))).data;
    expect(cameras.map(({ name, lens }) => [name, lens])).toEqual([
      ['day 1/a #1.jpg', 1],
      ['b.jpg', 0],
    ]);
    expect(cameras[0].centre).toEqual([-1, -2, -3]);
    // A quarter turn about z takes the world's x to the camera's y.
    expect([...cameras[1].rotation.flat(), ...cameras[1].centre]).toEqual(
      [0, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0].map((value) => expect.closeTo(value, 12)),
    );
    expect(lenses[0]).toMatchObject({ fx: 500, fy: 500, radial: [-0.1, 0, 0] });
    expect(lenses[1]).toMatchObject({ width: 100, fy: 91, cy: 40, radial: [0.1, 0.2, 0], tangential: [0.01, 0.02] });
  });

  test('is found from any of its files, its folder or its workspace', async () => {
    const images = model(CAMERAS, IMAGES);
    for (const path of [images.replace('images', 'cameras'), dirname(images), dirname(dirname(dirname(images)))]) {
      expect((await read(path)).data.cameras).toHaveLength(2);
    }
  });

  test.each([
    [CAMERAS.replace('SIMPLE_RADIAL', 'ODD'), IMAGES, 'cameras.txt: line 2: the lens model "ODD" is not supported'],
    [CAMERAS.replace(' -0.1', ''), IMAGES, 'cameras.txt: line 2: the line ends before all its values'],
    [CAMERAS.replace('640', '999999'), IMAGES, "cameras.txt: line 2: an image's sides must be from 1 to 65,536"],
    ['', IMAGES, 'cameras.txt: the file is empty'],
    [CAMERAS, IMAGES.replace('7 b', '8 b'), 'images.txt: line 4: the image uses camera 8'],
    [CAMERAS, IMAGES.replace('1 1 0 0 0', '1 0 0 0 0'), 'images.txt: line 2: the quaternion is not a rotation'],
    [CAMERAS, IMAGES.slice(0, 50), 'images.txt: the file is cut short: its header counts 2 images, but it lists 1'],
    [CAMERAS, IMAGES.slice(0, 75), 'images.txt: line 4: the file is cut short'],
  ])('is refused with the file and the cause (%#)', async (cameras, images, message) => {
    await expect(read(model(cameras, images))).rejects.toThrow(message);
  });

  test('round-trips through the writer', async () => {
    const flight = flightOver({ lots: 4, columns: 3, rows: 3, width: 200, height: 100 });
    const { data } = await read((await write(flight, 'flight/images.txt')).path);
    const poses = ({ cameras }) => cameras.flatMap(({ centre, rotation }) => [...centre, ...rotation.flat()]);
    expect(data.lenses).toEqual(flight.lenses);
    expect(poses(data)).toEqual(poses(flight).map((value) => expect.closeTo(value, 7)));
  });
});

describe("COLMAP's lens models", () => {
  const [x, y] = [0.6, -0.35];
  const r = Math.hypot(x, y);
  const t = Math.atan(r);
  const [a, b] = [(x * t) / r, (y * t) / r];
  const series = (...k) => k.reduce((sum, term, i) => sum + term * t ** (2 * i + 2), 1);
  const prism = series(0.1, -0.02, 0.003, 0.004);

  test.each([
    ['SIMPLE_FISHEYE 300 320 240', [300 * a + 320, 300 * b + 240]],
    ['FISHEYE 300 310 320 240', [300 * a + 320, 310 * b + 240]],
    ['SIMPLE_RADIAL_FISHEYE 300 320 240 0.1', [300 * a * series(0.1) + 320, 300 * b * series(0.1) + 240]],
    ['RADIAL_FISHEYE 300 320 240 0.1 0.2', [300 * a * series(0.1, 0.2) + 320, 300 * b * series(0.1, 0.2) + 240]],
    ['OPENCV_FISHEYE 300 310 320 240 0.1 -0.02 0.003 0.004', [300 * a * prism + 320, 310 * b * prism + 240]],
    [
      'THIN_PRISM_FISHEYE 300 310 320 240 0.1 -0.02 0.01 0.02 0.003 0.004 0.03 0.04',
      [
        300 * (a * prism + 0.02 * a * b + 0.02 * (t * t + 2 * a * a) + 0.03 * t * t) + 320,
        310 * (b * prism + 0.01 * (t * t + 2 * b * b) + 0.04 * a * b + 0.04 * t * t) + 240,
      ],
    ],
    [
      'FULL_OPENCV 300 310 320 240 0 0 0 0 0.1 0.2 0 0',
      [300 * x, 310 * y].map((side, axis) => (side * (1 + 0.1 * r ** 6)) / (1 + 0.2 * r * r) + [320, 240][axis]),
    ],
  ])('%s follows its formula, before and after being written', async (line, pixel) => {
    const { data } = await read(model(`1 ${line.replace(' ', ' 640 480 ')}`, '1 1 0 0 0 0 0 0 1 a.jpg\n'));
    const written = await write(data, 'lens/images.txt');
    expect(written.warnings).toEqual([]);
    for (const set of [data, (await read(written.path)).data]) expect(project(set, 0, [x, y, 1])).toEqual(near(pixel));
  });

  test('the writer says what a term that it has no place for is worth', async () => {
    const { data } = await read(model('1 PINHOLE 640 480 400 400 320 240', '1 1 0 0 0 0 0 0 1 a.jpg\n'));
    // The top and bottom rows are 0.6 focal lengths from the axis.
    const { warnings } = await write({ ...data, lenses: [{ ...data.lenses[0], skew: 5 }] }, 'skew/images.txt');
    expect(warnings).toEqual(["COLMAP's PINHOLE has no place for a lens's skew, which moves pixels by up to 3"]);
  });
});

/** Little-endian fields: b is a byte, i 32 bits, q 64 bits, d a double and s a string. */
function packed(types: string, ...values) {
  const fields = [...types.replaceAll(' ', '')].map((type, index) => {
    if (type === 's') return Buffer.from(`${values[index]}\0`);
    const bytes = Buffer.alloc(8);
    if (type === 'd') bytes.writeDoubleLE(values[index]);
    else bytes.writeBigInt64LE(BigInt(values[index]));
    return bytes.subarray(0, { b: 1, i: 4 }[type] ?? 8);
  });
  return Buffer.concat(fields);
}

describe('a COLMAP model with rigs and points', () => {
  const STILL = [1, 0, 0, 0, 0, 0, 0];
  // The rig is a quarter turn about z and at (0, 1, 0). Its second camera is 2 along the rig's x, and half a turn about it.
  const [RIG, SENSOR] = [
    [HALF, 0, 0, HALF, 1, 0, 0],
    [0, 1, 0, 0, -2, 0, 0],
  ];
  const BINARY = {
    'cameras.bin': packed('q iiqq ddd iiqq dddd', 2, 1, 0, 64, 48, 50, 32, 24, 2, 8, 64, 48, 50, 32, 24, 0.1),
    'images.bin': Buffer.concat([
      packed('q iddddddd is q ddq', 2, 5, ...STILL, 1, 'left/é 1.jpg', 1, 1.5, 2.5, -1),
      packed('iddddddd is q', 6, ...STILL, 2, 'right/1.jpg', 0),
    ]),
    'points3D.bin': packed(
      'q qddd bbb d q ii qddd bbb d q',
      2,
      9,
      1,
      2,
      3,
      10,
      20,
      30,
      0.5,
      1,
      5,
      0,
      4,
      -1,
      0,
      4500000.001,
      255,
      0,
      7,
      1,
      0,
    ),
    'rigs.bin': packed('q ii ii iib ddddddd iib', 1, 3, 3, 0, 1, 0, 2, 1, ...SENSOR, 1, 1, 0),
    'frames.bin': packed('q ii ddddddd i iiq iiq iiq', 1, 1, 3, ...RIG, 3, 0, 1, 5, 0, 2, 6, 1, 1, 5),
  };
  const binary = (changes = {}) => {
    models++;
    const paths = Object.entries({ ...BINARY, ...changes }).map(([name, bytes]) =>
      file(`work${models}/${name}`, bytes),
    );
    return dirname(paths[0]);
  };
  const text = () =>
    model(
      '1 SIMPLE_PINHOLE 64 48 50 32 24\n2 SIMPLE_RADIAL_FISHEYE 64 48 50 32 24 0.1\n',
      `5 ${STILL.join(' ')} 1 left/é 1.jpg\n1.5 2.5 -1\n6 ${STILL.join(' ')} 2 right/1.jpg\n\n`,
      {
        'points3D.txt': '# Number of points: 2\n9 1 2 3 10 20 30 0.5 5 0\n4 -1 0 4500000.001 255 0 7 1\n',
        'rigs.txt': `# rigs\n3 3 CAMERA 1 CAMERA 2 1 ${SENSOR.join(' ')} IMU 1 0\n`,
        'frames.txt': `1 3 ${RIG.join(' ')} 3 CAMERA 1 5 CAMERA 2 6 IMU 1 5\n`,
      },
    );

  test.each([
    ['binary', binary],
    ['text', text],
  ])('in %s takes its poses from its frames, and gives its points when they are wanted', async (_, make) => {
    const path = make();
    const reading = await read(path);
    const { cameras, lenses } = reading.data;
    expect(reading).toMatchObject({ alsoHolds: 'cloud' });
    expect(cameras.map(({ name, lens }) => [name, lenses[lens].fisheye])).toEqual([
      ['left/é 1.jpg', undefined],
      ['right/1.jpg', true],
    ]);
    expect([...cameras[0].centre, ...cameras[1].centre]).toEqual(near([0, 1, 0, 0, -1, 0]));
    expect(cameras[1].rotation.flat()).toEqual(near([0, -1, 0, -1, 0, 0, 0, 0, -1]));
    expect(await readPoints(path)).toEqual({
      position: [1, 2, 3, -1, 0, 4500000.001],
      color: [10, 20, 30, 255, 0, 7],
    });
  });

  test.each([
    [
      { 'cameras.bin': packed('q iiqq ddddd iiqq dd', 2, 1, 7, 64, 48, 1, 1, 1, 1, 1, 2, 17, 64, 32, 64, 32) },
      'the lens model "FOV" is not',
    ],
    [{ 'cameras.bin': packed('q iiqq ddd', 1, 1, 99, 64, 48, 1, 1, 1) }, 'the lens model "number 99" is not supported'],
    [
      { 'images.bin': packed('qq', 2 ** 50, 0) },
      'images.bin: the file is cut short: it promises 1,125,899,906,842,624',
    ],
    [
      { 'images.bin': BINARY['images.bin'].subarray(0, -3) },
      'images.bin: the file is cut short: it ends inside record 2',
    ],
    [{ 'images.bin': packed('q iddddddd is q', 1, 5, ...STILL, 1, 'a', 2 ** 40) }, 'it ends inside record 1'],
  ])('in binary is refused with the file and the cause (%#)', async (changes, message) => {
    await expect(read(binary(changes))).rejects.toThrow(message);
  });

  test('without points says so when they are wanted', async () => {
    const path = binary({ 'points3D.bin': packed('q', 0) });
    expect(await read(path)).not.toHaveProperty('alsoHolds');
    await expect(readPoints(path)).rejects.toThrow('the reconstruction has cameras, but no points');
  });
});

test.skipIf(!hasRealFiles)("the binary Sceaux model's points reproject to its keypoints", async () => {
  const folder = realFile('cameras/colmap_sceaux_bin');
  const { data } = await read(folder);
  const { position } = await readPoints(folder);
  const [points, images] = ['points3D', 'images'].map((name) => readFileSync(`${folder}/sparse/${name}.bin`));
  const indices = new Map();
  for (let at = 8; at < points.length; at += 51 + 8 * points.readUInt32LE(at + 43)) {
    indices.set(points.readBigInt64LE(at), indices.size);
  }
  const errors = [];
  for (let [at, camera] = [8, 0]; at < images.length; camera++) {
    at = images.indexOf(0, at + 64) + 9;
    for (let left = images.readUInt32LE(at - 8); left > 0; left--, at += 24) {
      const index = indices.get(images.readBigInt64LE(at + 16));
      if (index === undefined) continue;
      const [u, v] = project(data, camera, position.slice(3 * index, 3 * index + 3));
      errors.push(Math.hypot(u - images.readDoubleLE(at), v - images.readDoubleLE(at + 8)));
    }
  }
  expect([indices.size, errors.length]).toEqual([7862, 37_123]);
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeCloseTo(0.628, 2);
});
