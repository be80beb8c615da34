// LAS files laid out by hand from the specification, and their parts read back the same way.

/** The bytes of a point in formats 0 to 10. */
export const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];

export function variableRecord(user: string, id: number, payload: Uint8Array) {
  const header = Buffer.alloc(54);
  header.write(user, 2);
  header.writeUInt16LE(id, 18);
  header.writeUInt16LE(payload.length, 20);
  return Buffer.concat([header, payload]);
}

interface LasParts {
  format: number;
  count: number;
  fill(row: Buffer, index: number): unknown;
  spare?: number;
  records?: Buffer[];
  encoding?: number;
  minor?: number;
  scale?: number[];
  offset?: number[];
}

export function lasOf({
  format,
  count,
  fill,
  spare = 0,
  records = [],
  encoding = 0,
  minor = format < 4 ? 2 : 4,
  scale = [0.01, 0.01, 0.01],
  offset = [500_000, 4_500_000, 0],
}: LasParts) {
  const stride = RECORD_BYTES[format] + spare;
  const points = Buffer.alloc(count * stride);
  for (let i = 0; i < count; i++) fill(points.subarray(i * stride, (i + 1) * stride), i);
  const header = Buffer.alloc([227, 227, 227, 235, 375, 393][minor]);
  header.write('LASF');
  header.writeUInt16LE(77, 4);
  header.writeUInt16LE(encoding, 6);
  header.set([1, minor], 24);
  header.writeUInt16LE(header.length, 94);
  header.writeUInt32LE(header.length + Buffer.concat(records).length, 96);
  header.writeUInt32LE(records.length, 100);
  header[104] = format;
  header.writeUInt16LE(stride, 105);
  header.writeUInt32LE(count, minor < 4 ? 107 : 247);
  for (const [index, value] of [...scale, ...offset].entries()) header.writeDoubleLE(value, 131 + 8 * index);
  return Buffer.concat([header, ...records, points]);
}

export function partsOfLas(bytes: Buffer) {
  const records: { user: string; id: number; payload: Buffer }[] = [];
  for (let at = bytes.readUInt16LE(94); records.length < bytes.readUInt32LE(100); ) {
    const payload = bytes.subarray(at + 54, at + 54 + bytes.readUInt16LE(at + 20));
    const user = bytes.toString('latin1', at + 2, at + 18).replace(/\0.*/s, '');
    records.push({ user, id: bytes.readUInt16LE(at + 18), payload });
    at += 54 + payload.length;
  }
  const triple = (at: number) => [0, 8, 16].map((step) => bytes.readDoubleLE(at + step));
  const [start, stride] = [bytes.readUInt32LE(96), bytes.readUInt16LE(105)];
  const count = bytes.readUInt32LE(bytes[25] < 4 ? 107 : 247);
  return {
    sourceId: bytes.readUInt16LE(4),
    encoding: bytes.readUInt16LE(6),
    minor: bytes[25],
    format: bytes[104],
    scale: triple(131),
    offset: triple(155),
    records,
    count,
    points: bytes.subarray(start, start + count * stride),
    point: (i: number) => bytes.subarray(start + i * stride, start + (i + 1) * stride),
  };
}
