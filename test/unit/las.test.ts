import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { valuesOf } from '../support/contents.ts';
import { RECORD_BYTES, variableRecord } from '../support/las-file.ts';
import { file, read, write } from '../support/workspace.ts';

function lasFile({ format, count = 200, spare = 0, records = [], tail = Buffer.alloc(0) }) {
  const stride = RECORD_BYTES[format] + spare;
  const random = seededRandom(format);
  const points = Buffer.from(Uint8Array.from({ length: count * stride }, () => 256 * random()));
  const header = Buffer.alloc(format < 4 ? 227 : 375);
  const start = header.length + Buffer.concat(records).length;
  header.write('LASF');
  header.set([1, format < 4 ? 2 : 4], 24);
  header.writeUInt16LE(header.length, 94);
  header.writeUInt32LE(start, 96);
  header.writeUInt32LE(records.length, 100);
  header[104] = format;
  header.writeUInt16LE(stride, 105);
  header.writeUInt32LE(count, format < 4 ? 107 : 247);
  for (const [index, value] of [0.001, 0.01, 0.0001, 500_000, 4_500_000, -5].entries())
    header.writeDoubleLE(value, 131 + 8 * index);
  if (tail.length > 0) {
    header.writeUInt32LE(start + points.length, 235);
    header.writeUInt32LE(1, 243);
  }
  return { bytes: Buffer.concat([header, ...records, points, tail]), points, stride };
}

async function rewritten(bytes) {
  return readFileSync((await write((await read(file('in.las', bytes))).data, 'out.las')).path);
}

test.each(RECORD_BYTES.map((_, format) => format))(
  'format %i keeps every bit of every point, spare bytes too',
  async (format) => {
    const { bytes, points, stride } = lasFile({ format, spare: format % 3 });
    const out = await rewritten(bytes);
    expect([out[104], out.readUInt16LE(105)]).toEqual([format, stride]);
    expect(out.subarray(out.readUInt32LE(96)).equals(points)).toBe(true);
  },
);

test.each([
  [
    3,
    {
      classification: (row) => row[15] & 31,
      return_number: (row) => row[14] & 7,
      scan_angle_rank: (row) => row.readInt8(16),
      color: (row) => row.readUInt16LE(28),
    },
  ],
  [
    8,
    {
      classification: (row) => row[16],
      number_of_returns: (row) => row[14] >> 4,
      gps_time: (row) => row.readDoubleLE(22),
      near_infrared: (row) => row.readUInt16LE(36),
    },
  ],
])('format %i has its fields where the specification puts them', async (format, fields) => {
  const { bytes, points } = lasFile({ format, count: 1 });
  const { data } = await read(file('one.las', bytes));
  expect(await valuesOf(data, 'position')).toEqual([
    500_000 + 0.001 * points.readInt32LE(0),
    4_500_000 + 0.01 * points.readInt32LE(4),
    -5 + 0.0001 * points.readInt32LE(8),
  ]);
  for (const [name, valueIn] of Object.entries(fields))
    expect((await valuesOf(data, name))[0], name).toBe(valueIn(points));
});

test('the coordinate system, extended records and scaled extra bytes are read and kept', async () => {
  const system = variableRecord(
    'LASF_Projection',
    2112,
    Buffer.from('PROJCS["x",GEOGCS["y",UNIT["degree",1]],PROJECTION["z"],UNIT["US survey foot",0.3048]]'),
  );
  const descriptor = Buffer.alloc(192);
  descriptor.set([4, 8], 2);
  descriptor.write('Amplitude', 4);
  descriptor.writeDoubleLE(0.5, 112);
  descriptor.write('kept as it is', 160);
  const records = [system, variableRecord('LASF_Spec', 4, descriptor)];
  const { bytes, points } = lasFile({ format: 6, spare: 2, records, tail: Buffer.alloc(70, 9) });

  const { data, units } = await read(file('full.las', bytes));
  expect(units).toBe('us-ft');
  expect((await valuesOf(data, 'Amplitude'))[0]).toBe(0.5 * points.readInt16LE(30));
  const out = await rewritten(bytes);
  expect(out.subarray(375).equals(bytes.subarray(375))).toBe(true);
  expect(out.subarray(235, 255)).toEqual(bytes.subarray(235, 255));
  expect([out.readDoubleLE(179), out.readDoubleLE(187)]).toEqual([data.bounds.max[0], data.bounds.min[0]]);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 227 + 20 * 150 + 7), 'its header promises 200 points, but it holds 150'],
  ['cut in its header', (bytes) => bytes.subarray(0, 100), 'it ends inside the LAS header'],
  ['wrongly marked as compressed', (bytes) => bytes.fill(0x80, 104, 105), 'the file has no LASzip record'],
  ['with records too short', (bytes) => bytes.fill(3, 104, 105), 'point format 3 needs 34 bytes a point, not 20'],
  ['with no scale', (bytes) => bytes.fill(0, 131, 139), 'its scale or offset is not a usable number'],
])('a file %s is refused', async (_, damage, message) => {
  await expect(read(file('bad.las', damage(lasFile({ format: 0 }).bytes)))).rejects.toThrow(message);
});
