import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { joinClouds } from '../../compute/geometry/cloud/join-clouds.ts';
import { systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { moveData } from '../../compute/geometry/motion/move-data.ts';
import { aboutPivot, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { column, numberedCloud, terrain } from '../support/clouds.ts';
import { valuesOf } from '../support/contents.ts';
import { lasOf, partsOfLas, variableRecord } from '../support/las-file.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const ORIGIN: Vec3 = [500_000, 4_500_000, 0];
const NOTE = variableRecord('Surveyor', 7, Buffer.from('flown at dawn'));
const keysOf = (code: number) =>
  variableRecord(
    'LASF_Projection',
    34735,
    Buffer.from(Uint16Array.of(1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, code).buffer),
  );

function tile({ format = 6, count = 20, time = 3e8, also = (_row: Buffer, _i: number) => {}, ...rest } = {}) {
  const fill = (row: Buffer, i: number) => {
    for (let axis = 0; axis < 3; axis++) row.writeInt32LE(137 * i * (axis + 1), 4 * axis);
    if (format !== 0) row.writeDoubleLE(time + i, format < 6 ? 20 : 22);
    also(row, i);
  };
  return lasOf({ format, count, fill, encoding: format < 6 ? 1 : 17, records: [NOTE], ...rest });
}

const cloudOf = async (bytes: Buffer) => (await read(file('in.las', bytes))).data;
const written = async (data, frame?) => partsOfLas(readFileSync((await write(data, 'out.las', frame)).path));
const motion = (turn: Vec3, scale: number, shift: Vec3) =>
  aboutPivot(rotationOfDegrees(turn), scale, ORIGIN, ORIGIN.map((value, axis) => value + shift[axis]) as Vec3);

test.each([
  ['a shift', motion([0, 0, 0], 1, [1, -2.5, 0.07]), [0.01, 0.01, 0.001], ORIGIN],
  [
    'a shift of less than a step',
    motion([0, 0, 0], 1, [0, 0, 0.0003]),
    [0.01, 0.01, 0.001],
    [...ORIGIN.slice(0, 2), 0.0003],
  ],
  ['a shift beyond 32 bits', motion([0, 0, 0], 1, [3e7, 0, 0]), [0.01, 0.01, 0.001], [30_500_000, 4_500_000, 0]],
  ['an alignment', motion([0.1, 0.2, 31], 1.0004, [3, 2, 1]), [0.01, 0.01, 0.001], ORIGIN],
  ['a quarter turn', motion([90, 0, 0], 1, [0, 0, 0]), [0.01, 0.001, 0.01], ORIGIN],
  ['a change of unit', motion([0, 0, 0], 0.3048, [0, 0, 0]), [0.001, 0.001, 0.0001], [0, 4_500_000, 0]],
])('%s keeps the header, the records and the fields', async (_, move, scale, offset) => {
  const source = tile({ scale: [0.01, 0.01, 0.001] });
  const moved = await moveData(newJob(), await cloudOf(source), move);
  const [before, after] = [partsOfLas(source), await written(moved)];
  expect(after).toMatchObject({ scale, offset, encoding: 17, sourceId: 77, format: 6, records: before.records });
  for (let i = 0; i < before.count; i++) {
    expect(after.point(i).subarray(12)).toEqual(before.point(i).subarray(12));
    const [from, to] = [before, after].map((las) =>
      [0, 1, 2].map((axis) => las.point(i).readInt32LE(4 * axis) * las.scale[axis] + las.offset[axis]),
    );
    for (const [axis, row] of move.rotation.entries()) {
      const truth = move.shift[axis] + move.scale * row.reduce((sum, term, k) => sum + term * from[k], 0);
      expect(Math.abs(to[axis] - truth)).toBeLessThan(0.5001 * scale[axis]);
    }
  }
});

async function joined(...files: Buffer[]) {
  const [job, clouds] = [newJob(), []];
  for (const bytes of files) clouds.push(await cloudOf(bytes));
  return { data: await joinClouds(job, clouds), warnings: job.warnings };
}

test('tiles whose grids do not meet keep the finest scale', async () => {
  const { data } = await joined(tile(), tile({ scale: [0.001, 0.001, 0.001], offset: [500_000.123456, 4_500_100, 3] }));
  expect(await written(data)).toMatchObject({ scale: [0.001, 0.001, 0.001], offset: ORIGIN });
});

test('week times are never joined to standard times', async () => {
  const { data, warnings } = await joined(tile({ format: 1 }), tile({ format: 1, encoding: 0, time: 4000 }));
  expect([(await written(data)).format, warnings]).toEqual([0, [expect.stringContaining('left out gps_time')]]);
  const untimed = await joined(tile({ format: 0, encoding: 0 }), tile({ format: 1 }));
  expect(await written(untimed.data)).toMatchObject({ format: 1, encoding: 1 });
});

test('tiles of an older and a newer format share one header and one scan angle', async () => {
  const older = tile({ format: 1, also: (row) => row.writeInt8(-15, 16) });
  const newer = tile({ also: (row) => row.set([64, 0, 7], 16) });
  const las = await written((await joined(older, newer)).data);
  expect(las).toMatchObject({ minor: 4, format: 6, encoding: 17, sourceId: 77, records: [{ user: 'Surveyor' }] });
  expect([las.point(0).length, las.point(0).readInt16LE(18), las.point(20).readInt16LE(18)]).toEqual([30, -2500, 7]);
});

test("the frame's coordinate system replaces the source's, and the other records stay", async () => {
  const data = await cloudOf(tile({ format: 1, records: [keysOf(32633), NOTE] }));
  for (const [epsg, users] of [
    [32633, ['LASF_Projection', 'Surveyor']],
    [25832, ['LASF_Projection', 'Surveyor']],
    [undefined, ['Surveyor']],
  ] as const) {
    const { path } = await write(data, 'framed.las', { units: 'm', crs: epsg && systemOfEpsg(epsg) });
    expect((await read(path)).crs?.epsg).toBe(epsg);
    expect([...new Set(partsOfLas(readFileSync(path)).records.map(({ user }) => user))]).toEqual(users);
  }
});

test('points from another format are return 1 of 1, and late times are standard times', async () => {
  const times = column('gps_time', 'float64', new Float64Array(5).fill(3e8));
  const bytes = readFileSync((await write(await numberedCloud(terrain(5), [times]), 'plain.las')).path);
  expect([partsOfLas(bytes).point(4)[14], bytes.readUInt32LE(255), bytes[6]]).toEqual([0x11, 5, 17]);
});

test.each([
  ['int16', 4, 2, 'writeInt16LE'],
  ['float32', 9, 4, 'writeFloatLE'],
])('a no-data value of %s is no number, and is written back', async (type, code, spare, store) => {
  const descriptor = Buffer.alloc(192);
  descriptor.set([code, 1 + 8], 2);
  descriptor.write('depth', 4);
  if (type === 'int16') descriptor.writeBigInt64LE(-9999n, 40);
  else descriptor.writeDoubleLE(-9999, 40);
  descriptor.writeDoubleLE(0.5, 112);
  const records = [variableRecord('LASF_Spec', 4, descriptor)];
  const source = tile({ count: 3, spare, records, also: (row, i) => row[store]([3, -9999, 8][i], 30) });
  const data = await cloudOf(source);
  expect([await valuesOf(data, 'depth'), data.attributes.at(-1).range]).toEqual([
    [1.5, Number.NaN, 4],
    [3, 8],
  ]);
  const { points, records: kept } = await written(data);
  expect({ points, records: kept }).toEqual({ points: partsOfLas(source).points, records: partsOfLas(source).records });
});

test('normals and other vectors are written as single fields, which read back as one', async () => {
  const normals = column('normal', 'float32', Float32Array.of(0, 0, 1, 1, 0, 0), 3);
  const flow = column('flow', 'int16', Int16Array.of(1, 2, 3, 4), 2);
  const { path } = await write(await numberedCloud(terrain(2), [normals, flow]), 'vectors.las');
  const { payload } = partsOfLas(readFileSync(path)).records[0];
  const described = [1, 2, 3, 4, 5].map(
    (i) => `${payload[192 * i + 2]} ${payload.toString('latin1', 192 * i + 4, 192 * i + 36).replaceAll('\0', '')}`,
  );
  expect(described).toEqual(['9 NormalX', '9 NormalY', '9 NormalZ', '4 flow [0]', '4 flow [1]']);
  const { data } = await read(path);
  expect([await valuesOf(data, 'normal'), await valuesOf(data, 'flow')]).toEqual([
    [0, 0, 1, 1, 0, 0],
    [1, 2, 3, 4],
  ]);
});

test("LAS 1.5 keeps its header and its times' offset, which COPC adds in", async () => {
  const source = tile({ minor: 5, encoding: 17 + 64, time: 500 });
  source.writeUInt16LE(1300, 391);
  const data = await cloudOf(source);
  const bytes = readFileSync((await write(data, 'new.las')).path);
  expect([bytes[25], bytes.readDoubleLE(375), bytes.readDoubleLE(383), bytes.readUInt16LE(391)]).toEqual([
    5, 519, 500, 1300,
  ]);
  const { path } = await write(data, 'new.copc.laz');
  expect(partsOfLas(readFileSync(path))).toMatchObject({ minor: 4, encoding: 17 });
  expect(Math.min(...(await valuesOf((await read(path)).data, 'gps_time')))).toBe(3e8 + 500);
  const mixed = await joined(tile({ count: 1 }), source);
  expect((await valuesOf(mixed.data, 'gps_time')).slice(0, 2)).toEqual([3e8, 3e8 + 500]);
});
