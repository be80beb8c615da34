import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { radiusLimit } from '../../compute/geometry/lens.ts';
import { flightOver } from '../../resources/samples/survey.ts';
import { file, read, write } from '../support/workspace.ts';

const CAMERAS = '# list\n7 SIMPLE_RADIAL 640 480 500 320 240 -0.1\n3 OPENCV 100 80 90 91 50 40 0.1 0.2 0.01 0.02\n';
const HALF = Math.SQRT1_2;
const IMAGES = `# Number of images: 2\n1 1 0 0 0 1 2 3 3 day 1/a #1.jpg\n\n9 ${HALF} 0 0 ${HALF} 1 0 0 7 b.jpg\n1.5 2.5 -1 3 4 12\n`;

let models = 0;
function model(cameras, images) {
  file(`work${++models}/sparse/0/cameras.txt`, cameras);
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
    [CAMERAS.replace('SIMPLE_RADIAL', 'FOV'), IMAGES, 'cameras.txt: line 2: the lens model "FOV" is not supported'],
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

test("a lens's radius limit is its image corner, or the turning point if that comes first", () => {
  // r (1 - 0.1 r²) reaches the corner's 0.75 at r = 0.8015, and turns at r = sqrt(10 / 3).
  const lens = (f) => lensOfParameters(1200, 900, { f, cx: 600, cy: 450, k1: -0.1 });
  expect(radiusLimit(lens(1000))).toBeGreaterThan(0.8015);
  expect(radiusLimit(lens(1000))).toBeLessThan(0.81);
  expect(radiusLimit(lens(300))).toBeCloseTo(Math.sqrt(10 / 3), 2);
});
