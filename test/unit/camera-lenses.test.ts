import { describe, expect, test } from 'vitest';
import { Projector } from '../../compute/algorithms/visibility/projector.ts';
import { cameras as cameraSchema } from '../../compute/formats/project/schema/cameras.ts';
import { near, project } from '../support/camera-checks.ts';
import { file, read, write } from '../support/workspace.ts';

const POSE = '<transform>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</transform>';
const metashape = (terms, inCamera = '', label = 'a') =>
  file(
    'cameras.xml',
    `<document><chunk><sensors><sensor id="0" label="s" type="frame"><resolution width="640" height="480"/>
<calibration type="frame" class="adjusted"><f>500</f>${terms}</calibration></sensor></sensors>
<cameras><camera id="0" sensor_id="0" label="${label}">${POSE}${inCamera}</camera></cameras>
<region><center>1 2 50</center></region></chunk></document>`,
  );

function colmap(name, cameras, images, points = '') {
  file(`${name}/cameras.txt`, cameras);
  file(`${name}/points3D.txt`, points);
  return file(`${name}/images.txt`, images);
}

describe('Metashape', () => {
  test('p3 and p4 scale the tangential shift', async () => {
    const opened = await read(metashape('<p1>0.01</p1><p2>-0.02</p2><p3>0.5</p3><p4>-2</p4>'));
    const data = cameraSchema.parse(opened.data);
    const [x, y, r2] = [0.5, -0.3, 0.34];
    const growth = 1 + 0.5 * r2 - 2 * r2 * r2;
    const truth = near([
      320 + 500 * (x + growth * (0.01 * (r2 + 2 * x * x) - 0.04 * x * y)),
      240 + 500 * (y + growth * (-0.02 * (r2 + 2 * y * y) + 0.02 * x * y)),
    ]);
    const projector = new Projector(data.lenses[0]);
    projector.place(x, y);
    expect([project(data, 0, [x, y, 1]), [projector.u, projector.v], opened.warnings]).toEqual([truth, truth, []]);
    expect((await write(data, 'p3/images.txt')).warnings).toEqual([expect.stringContaining('p3 and p4')]);
  });

  const shutter = (inner) => `<rolling_shutter>${inner}</rolling_shutter>`;
  test.each([
    [`<corrections type="fourier"><coeffs>3 -3 ${'0 '.repeat(94)}</coeffs></corrections>`, '', 'Fourier', 3],
    // Half of a metre's travel, seen from 50 m.
    ['', shutter('<rotation>1 0 0 0 1 0 0 0 1</rotation><translation>0 1 0</translation>'), 'rolling-shutter', 5],
    ['', shutter('<rotation>1 -0.002 0 0.002 1 0 0 0 1</rotation>'), 'rolling-shutter', 0.5],
  ])('terms that are not applied are named and sized (%#)', async (terms, inCamera, name, pixels) => {
    const { data, warnings } = await read(metashape(terms, inCamera));
    expect(cameraSchema.parse(data).lenses[0].unapplied).toEqual([
      { name: `${name} corrections`, pixels: expect.closeTo(pixels, 6) },
    ]);
    expect(warnings).toEqual([expect.stringMatching(`${name} corrections are not applied.* about ${pixels}$`)]);
  });
});

describe('a panorama among frame cameras is left out by name', () => {
  const shot = (camera) => ({ camera, rotation: [0, 0, 0], translation: [0, 0, 0] });
  const mixedColmap = () =>
    colmap(
      'mixed',
      '1 EQUIRECTANGULAR 80 40 80 40\n2 PINHOLE 80 60 80 80 40 30\n',
      '1 1 0 0 0 0 0 0 1 round\n1 2 7\n2 1 0 0 0 0 0 0 2 flat\n3 4 7\n',
      '7 0 0 1 9 9 9 0.5 1 0 2 0\n',
    );
  test.each([
    [
      'Metashape',
      () =>
        file(
          'mixed.xml',
          `<document><chunk><sensors><sensor id="0" type="spherical"/><sensor id="1" type="frame">
<calibration><resolution width="80" height="60"/><f>80</f></calibration></sensor></sensors><cameras>
<camera id="0" sensor_id="0" label="round">${POSE}</camera><camera id="1" sensor_id="1" label="flat">${POSE}</camera>
</cameras></chunk></document>`,
        ),
    ],
    [
      'OpenSfM',
      () => {
        const cameras = { a: { projection_type: 'spherical' }, b: { width: 80, height: 60, focal: 1 } };
        return file(
          'sfm/reconstruction.json',
          JSON.stringify([{ cameras, shots: { round: shot('a'), flat: shot('b') } }]),
        );
      },
    ],
    ['COLMAP', mixedColmap],
  ])('%s', async (_, make) => {
    const { data, warnings } = await read(make());
    expect(cameraSchema.parse(data)).toMatchObject({ cameras: [{ name: 'flat', lens: 0 }], lenses: [{ fx: 80 }] });
    expect(warnings).toEqual([expect.stringMatching(/^left out 1 camera \(round\).*is not supported/)]);
  });
});

describe('COLMAP text', () => {
  test('may have a comma after each number', async () => {
    const path = colmap(
      'commas',
      '1, PINHOLE, 80, 60, 80.5, 80.5, 40, 30.0,\n',
      '1 0.0, 1.0, 0.0, 0.0, -2.5, 3.5, 1e1, 1 0.png\n1.5, 2.5, 7,\n',
      '7, 0.5, 0.5, 1.5, 9, 9, 9, 0.5, 1, 0\n',
    );
    const { data } = await read(path);
    expect([data.cameras[0].centre, data.lenses[0].fx, data.sparseModels[0].pointCount]).toEqual([
      near([2.5, 3.5, 10]),
      80.5,
      1,
    ]);
  });

  test('warns of names with spaces, which the binary form keeps', async () => {
    const { data } = await read(metashape('', '', 'north wall 1.jpg'));
    expect((await write(data, 'spaces/images.txt')).warnings).toEqual([
      expect.stringMatching(/spaces in north wall 1/),
    ]);
    expect((await write(data, 'spaces/images.bin')).warnings).toEqual([]);
  });
});
