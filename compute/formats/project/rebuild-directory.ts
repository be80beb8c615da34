import type { Job } from '../../core/job.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { type ByteSource, hasSignature, readRange } from '../io/files.ts';

const [LOCAL_HEADER_BYTES, DESCRIPTOR_BYTES, CENTRAL_BYTES, ZIP64_FIELD_BYTES, END_BYTES] = [
  30,
  24,
  46,
  28,
  56 + 20 + 22,
];
const SCAN_BYTES = 4 * MEGABYTE;
const SEE_ZIP64 = 0xffffffff;

/**
 * A project that is cut short has lost the directory at its end. This walks the entries that are whole, as Meshwright
 * writes them, and gives the file with a new directory after them. Undefined if there is none.
 */
export async function withRebuiltDirectory(job: Job, file: ByteSource): Promise<ByteSource | undefined> {
  const records: Uint8Array[] = [];
  let end = 0;
  for (;;) {
    const header = await readRange(file, end, LOCAL_HEADER_BYTES);
    if (header.length < LOCAL_HEADER_BYTES || !hasSignature(header, 'PK\x03\x04')) break;
    const [nameBytes, extraBytes] = [26, 28].map((at) => dataViewOf(header).getUint16(at, true));
    const start = end + LOCAL_HEADER_BYTES + nameBytes + extraBytes;
    const descriptorAt = await findDescriptor(job, file, start);
    if (descriptorAt === undefined) break;
    const [name, descriptor] = [
      await readRange(file, end + LOCAL_HEADER_BYTES, nameBytes),
      await readRange(file, descriptorAt, DESCRIPTOR_BYTES),
    ];
    records.push(centralRecord(header, name, descriptor, end));
    end = descriptorAt + DESCRIPTOR_BYTES;
  }
  if (records.length === 0) return undefined;
  const directory = directoryOf(records, end);
  return {
    size: end + directory.length,
    async read(offset, into): Promise<void> {
      const own = Math.max(0, Math.min(into.length, end - offset));
      await file.read(offset, into.subarray(0, own));
      if (own < into.length) into.set(directory.subarray(offset + own - end, offset + into.length - end), own);
    },
  };
}

/** An entry's data is followed by a signature, its checksum, and its own length. */
async function findDescriptor(job: Job, file: ByteSource, start: number): Promise<number | undefined> {
  for (let first = start, step = 4096; first < file.size; first += step, step = Math.min(SCAN_BYTES, 8 * step)) {
    await job.advance('Searching a damaged project', first / file.size);
    const bytes = await readRange(file, first, step + DESCRIPTOR_BYTES);
    const view = dataViewOf(bytes);
    for (
      let at = bytes.indexOf(0x50);
      at >= 0 && at + DESCRIPTOR_BYTES <= bytes.length;
      at = bytes.indexOf(0x50, at + 1)
    ) {
      if (view.getUint32(at, true) === 0x08074b50 && Number(view.getBigUint64(at + 8, true)) === first + at - start)
        return first + at;
    }
  }
  return undefined;
}

function centralRecord(header: Uint8Array, name: Uint8Array, descriptor: Uint8Array, offset: number): Uint8Array {
  const record = new Uint8Array(CENTRAL_BYTES + name.length + ZIP64_FIELD_BYTES);
  const view = dataViewOf(record);
  view.setUint32(0, 0x02014b50, true);
  // The version, flags, method and time, and then the checksum.
  record.set(header.subarray(4, 14), 6);
  record.set(descriptor.subarray(4, 8), 16);
  for (const at of [20, 24, 42]) view.setUint32(at, SEE_ZIP64, true);
  view.setUint16(28, name.length, true);
  view.setUint16(30, ZIP64_FIELD_BYTES, true);
  record.set(name, CENTRAL_BYTES);
  const field = CENTRAL_BYTES + name.length;
  record.set([1, 0, ZIP64_FIELD_BYTES - 4, 0, ...descriptor.subarray(16, 24), ...descriptor.subarray(8, 16)], field);
  view.setBigUint64(field + 20, BigInt(offset), true);
  return record;
}

/** The records, then the zip64 end record, its locator, and the plain end record. */
function directoryOf(records: Uint8Array[], offset: number): Uint8Array {
  const size = records.reduce((sum, { length }) => sum + length, 0);
  const bytes = new Uint8Array(size + END_BYTES);
  let at = 0;
  for (const record of records) {
    bytes.set(record, at);
    at += record.length;
  }
  const view = dataViewOf(bytes.subarray(size));
  for (const [place, word] of [
    [0, 0x06064b50],
    [56, 0x07064b50],
    [72, 1],
    [76, 0x06054b50],
    [84, SEE_ZIP64],
    [88, SEE_ZIP64],
    [92, SEE_ZIP64],
  ])
    view.setUint32(place, word, true);
  for (const [place, long] of [
    [4, 44],
    [24, records.length],
    [32, records.length],
    [40, size],
    [48, offset],
    [64, offset + size],
  ])
    view.setBigUint64(place, BigInt(long), true);
  return bytes;
}
