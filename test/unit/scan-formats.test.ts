// MetaImage, VTK and Slicer's markups, from files that their own programs wrote or that follow their documents.
import { readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { loadCurves } from '../../compute/geometry/curves.ts';
import { enclosedVolume } from '../../compute/geometry/enclosed-volume.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { loadMesh } from '../../compute/geometry/mesh.ts';
import { unpackValues } from '../../compute/geometry/voxel-dense.ts';
import { valuesOf } from '../support/contents.ts';
import { file, read, store, write } from '../support/workspace.ts';

describe('a box of 2 x 3 x 4 that VTK 9.1 wrote in RAS, as quads, triangles and a strip', () => {
  async function expectBox({ data, ...model }) {
    expect(model).toMatchObject({ units: 'mm', space: 'LPS', warnings: [] });
    expect(data.bounds).toEqual({ min: [-12, -23, 30], max: [-10, -20, 34] });
    const mesh = await loadMesh(store, data);
    expect(enclosedVolume(mesh)).toBeCloseTo(24, 5);
    expect(mesh.columns.map(({ name }) => name)).toEqual(expect.arrayContaining(['color', 'normal', 'Wall stress']));
    const column = (name) => mesh.columns.find((one) => one.name === name).bytes;
    expect([...column('color').subarray(21)]).toEqual([210, 220, 230]);
    expect(new Float64Array(column('Wall stress').buffer)[7]).toBe(3.5);
    expect(new Float32Array(column('normal').buffer)[0]).toBeCloseTo(1 / Math.sqrt(7.25), 5);
  }

  test.each(['base64.vtp', 'big-endian.vtp', 'inline.vtp', 'text.vtp', 'grid.vtk', 'text.vtk'])('%s', async (name) =>
    expectBox(await read(`test/fixtures/box-${name}`)),
  );

  test.each(['vtp', 'vtk'])('is the same after it is written as %s', async (extension) => {
    const { data, warnings: _, ...frame } = await read('test/fixtures/box-text.vtp');
    for (const text of [false, true])
      await expectBox(await read((await write(data, `box.${extension}`, { ...frame, text })).path));
  });

  test('is read if it ends on a digit, and refused if it ends sooner', async () => {
    const text = readFileSync('test/fixtures/box-text.vtk', 'utf8').trimEnd();
    await expectBox(await read(file('bare.vtk', text)));
    await expect(read(file('short.vtk', text.slice(0, text.indexOf('POLYGONS') + 25)))).rejects.toThrow('cut short');
  });

  test.each([
    ['base64.vtp', 'vtkZLib', 'vtkLZ4', 'save the file with zlib'],
    ['text.vtp', 'NumberOfPoints="8"', 'NumberOfPoints="7"', 'not in the file'],
  ])('%s with %s as %s is refused', async (name, from, to, cause) => {
    const text = readFileSync(`test/fixtures/box-${name}`, 'utf8').replace(from, to);
    await expect(read(file('bad.vtp', text))).rejects.toThrow(cause);
  });
});

describe('a volume has each value in its place', () => {
  const ramp = ([x, y, z]) => Math.round(31 * x - 17 * y + 23 * z);
  const samplesAt = (place) =>
    Int16Array.from({ length: 7 * 5 * 4 }, (_, at) => ramp(place(at % 7, Math.floor(at / 7) % 5, Math.floor(at / 35))));

  async function expectRamp(grid) {
    const [dx, dy] = grid.dims;
    const values = [...(await unpackValues(store, grid, grid.attributes[0]))];
    const centreOf = (at) => [at % dx, Math.floor(at / dx) % dy, Math.floor(at / dx / dy)].map((index) => index + 0.5);
    expect(values).toHaveLength(140);
    for (const [at, value] of values.entries())
      expect(Math.abs(value - ramp(gridToWorld(grid, centreOf(at))))).toBeLessThanOrEqual(1);
  }

  // Each row of the matrix is an axis of the image, so this one would not do transposed.
  const turned = samplesAt((i, j, k) => [-3 + 0.6 * i - 1.6 * j, 4 + 0.8 * i + 1.2 * j, 5 - 3 * k]);
  const bytes = Buffer.from(turned.buffer);
  const header = (...lines) =>
    [
      'ObjectType = Image\r\nNDims = 3\r\nTransformMatrix = 0.6 0.8 0 -0.8 0.6 0 0 0 -1\r\nOffset = -3 4 5',
      'ElementSpacing = 1 2 3\r\nDimSize = 7 5 4\r\nElementType = MET_SHORT',
      ...lines,
      '',
    ].join('\r\n');
  const local = (line, body) => Buffer.concat([Buffer.from(header(line, 'ElementDataFile = LOCAL')), body]);

  test.each([
    ['raw', local('BinaryData = True', bytes)],
    ['deflated', local('CompressedData = True', deflateSync(bytes))],
    ['big-endian', local('ElementByteOrderMSB = True', Buffer.from(bytes).swap16())],
    ['text', local('BinaryData = False', Buffer.from(turned.join(' ')))],
    ['beside its header', header('HeaderSize = -1', 'ElementDataFile = the scan.raw')],
  ])('in MetaImage, %s', async (_, content) => {
    file('the scan.raw', Buffer.concat([Buffer.from('preface'), bytes]));
    const { data, ...model } = await read(file('scan.mha', content));
    expect(model).toMatchObject({ units: 'mm', space: 'LPS' });
    await expectRamp(data);
  });

  test("and a MetaImage is written in its source's order", async () => {
    const { data } = await read(file('scan.mha', local('BinaryData = True', bytes)));
    const { path } = await write(data, 'again.mhd', { units: 'mm', space: 'LPS' });
    const packed = readFileSync(path.replace(/mhd$/, 'zraw'));
    expect(inflateSync(packed)).toEqual(bytes);
    expect(readFileSync(path, 'utf8')).toMatch(new RegExp(`CompressedDataSize = +${packed.length}\n`));
    await expectRamp((await read(path)).data);
    await expect(write(data, 'turned.vtk')).rejects.toThrow('cannot be turned');
  });

  test('in a VTK image', async () => {
    const head =
      '# vtk DataFile Version 3.0\nITK\nBINARY\nDATASET STRUCTURED_POINTS\nDIMENSIONS 7 5 4\nSPACING 1 2 3\n';
    const rest = 'ORIGIN -3 4 5\nPOINT_DATA 140\nSCALARS scalars short 1\nLOOKUP_TABLE default\n';
    const body = Buffer.from(samplesAt((i, j, k) => [i - 3, 4 + 2 * j, 5 + 3 * k]).buffer).swap16();
    await expectRamp((await read(file('image.vtk', Buffer.concat([Buffer.from(head + rest), body])))).data);
  });
});

describe("Slicer's markups", () => {
  const points = (...positions) => positions.map((position) => ({ position }));
  const curve = (radii, ...positions) => ({
    type: 'Curve',
    controlPoints: points(...positions),
    measurements: [{ name: 'length' }, { name: 'Radius', controlPointValues: radii }],
  });
  const opened = (...markups) => read(file('F.mrk.json', JSON.stringify({ markups })));

  test('give points in LPS, without those that are not placed', async () => {
    const controlPoints = [...points([1, 2, 3]), { position: '', positionStatus: 'undefined' }, ...points([4, 5, 6])];
    const csv = '# Markups fiducial file version = 4.8\n# CoordinateSystem = 0\na,1,2,3,0,0,0,1\r\nb,4,5,6,0,0,0,1\n';
    for (const { data, units, space } of [
      await opened({ type: 'Fiducial', coordinateSystem: 'RAS', controlPoints }),
      await read(file('F.fcsv', csv)),
    ])
      expect([units, space, [...(await valuesOf(data, 'position'))]]).toEqual(['mm', 'LPS', [-1, -2, 3, -4, -5, 6]]);
  });

  test('give one tree of the curves that meet, with its radii, and are written as they were', async () => {
    const { data, warnings } = await opened(
      curve([3, 2.5, 2], [0, 0, 0], [0, 0, 2], [0, 0, 5]),
      curve([2, 1], [0, 0, 5], [3, 0, 9]),
      curve([2, 0.5], [0, 0, 5], [-3, 0, 9]),
      { type: 'ClosedCurve', controlPoints: points([10, 0, 0], [13, 0, 0], [13, 4, 0]) },
      { type: 'ROI', controlPoints: points([0, 0, 0]) },
    );
    expect(warnings).toEqual(['passed over 1 plane or region']);
    expect([...(await loadCurves(store, data)).radii]).toEqual([3, 2.5, 2, 1, 0.5, 0, 0, 0]);
    const { path } = await write(data, 'tree.mrk.json', { units: 'mm' });
    const { markups } = JSON.parse(readFileSync(path, 'utf8'));
    expect(markups.map(({ type }) => type).sort()).toEqual(['ClosedCurve', 'Curve', 'Curve', 'Curve']);
    for (const { measures } of [data, (await read(path)).data])
      expect(measures).toMatchObject({ components: 2, ends: 3, loops: 1, length: 27 });
  });
});
