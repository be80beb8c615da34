import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, isNumberType, scalarLimits, writeScalar } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import { elementBytes } from '../../geometry/attribute.ts';
import { buildCloud, checkCloudSize } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { insertColumn, type RecordField, type Records } from '../../geometry/records.ts';
import type { ReadOptions } from '../format.ts';
import { type ByteSource, cutShort, readRange, sourceFrom, sourceOfBytes } from '../io/files.ts';
import { BATCH_BYTES, buildCloudFromFile } from '../io/record-stream.ts';
import { spreadLines, spreadRecords } from '../io/spread.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { isPackedColor, layoutOfPcd, PADDING, type PcdHeader, readPcdHeader } from './header.ts';
import { inflateLzf, MAX_LZF_RATIO } from './lzf.ts';

export async function readPcd(job: Job, source: ByteSource, { pointOrder }: ReadOptions = {}): Promise<CloudData> {
  const header = await readPcdHeader(source);
  const { encoding, count, stride, bodyOffset } = header;
  const layout = layoutOfPcd(header);
  const body = sourceFrom(source, bodyOffset);
  const leastBytes = { ascii: 5, binary: stride, binary_compressed: stride / MAX_LZF_RATIO }[encoding];
  if (count * leastBytes > body.size) {
    if (encoding === 'binary') throw missingPoints(count, Math.floor(body.size / stride));
    throw cutShort(`its header promises ${counted(count, 'point')}, too many for ${counted(source.size, 'byte')}`);
  }
  checkCloudSize(count);
  if (encoding === 'binary') return buildCloudFromFile(job, layout, body, 0, count, { pointOrder });
  return buildCloud(job, layout, (encoding === 'ascii' ? textRecords : compressedRecords)(job, body, header), {
    count,
    pointOrder,
  });
}

/** Undefined for the compressed encoding, which can only be read from its start. */
export async function previewPcd(job: Job, source: ByteSource, wanted: number): Promise<CloudData | undefined> {
  const header = await readPcdHeader(source);
  const { encoding, count, stride, bodyOffset } = header;
  if (encoding === 'binary_compressed') return undefined;
  const layout = layoutOfPcd(header);
  if (encoding === 'binary')
    return buildCloud(job, layout, [await spreadRecords(source, bodyOffset, stride, count, wanted)]);
  const lines = await spreadLines(source, bodyOffset, wanted);
  return buildCloud(job, layout, textRecords(job, sourceOfBytes(lines.bytes), { ...header, count: lines.count }));
}

function missingPoints(promised: number, present: number): InputError {
  return cutShort(`its header promises ${counted(promised, 'point')}, but it holds ${grouped(present)}`);
}

async function* textRecords(job: Job, body: ByteSource, header: PcdHeader): AsyncGenerator<Records> {
  const { count, stride } = header;
  const scanner = new LineScanner(body);
  scanner.line = header.lineCount;
  const batch = Math.ceil(BATCH_BYTES / stride);
  const bytes = new Uint8Array(batch * stride);
  const readers = header.fields
    .filter(({ name }) => name !== PADDING)
    .flatMap((field) => field.offsets.map((offset) => valueReader(scanner, dataViewOf(bytes), field, offset)));
  let [read, filled, extra] = [0, 0, 0];
  while (await scanner.nextBlock()) {
    await job.advance('Reading', scanner.fraction);
    while (scanner.nextLine()) {
      if (!scanner.hasMore()) continue;
      if (read === count) {
        extra++;
        continue;
      }
      for (const readValue of readers) readValue(filled * stride);
      if (scanner.hasMore()) throw scanner.error('it has more values than the header has fields');
      read++;
      if (++filled < batch) continue;
      yield { bytes, count: filled };
      filled = 0;
    }
  }
  if (read < count) throw missingPoints(count, read);
  if (extra > 0) job.warn(`ignored ${counted(extra, 'line')} after the last point`);
  yield { bytes, count: filled };
}

function valueReader(
  scanner: LineScanner,
  view: DataView,
  field: RecordField,
  offset: number,
): (record: number) => void {
  const { name, type } = field;
  if (!isNumberType(type)) {
    return (record) => {
      const word = scanner.word();
      if (!/^[+-]?\d{1,20}$/.test(word)) throw scanner.unexpected(`${quoted(word)} is not a whole number`);
      view.setBigUint64(record + offset, BigInt(word), true);
    };
  }
  if (isPackedColor(field) && type === 'float32') {
    // The colour is in a float's bits, unless it is an opaque one written as a whole number: those bits may be NaN.
    return (record) => {
      const value = scanner.number();
      writeScalar(view, record + offset, value >= 0xff000000 && value < 2 ** 32 ? 'uint32' : type, value);
    };
  }
  const [least, greatest] = scalarLimits(type);
  return (record) => {
    const value = scanner.number();
    if (value < least || value > greatest) throw scanner.error(`${value} is out of range for ${quoted(name)}`);
    writeScalar(view, record + offset, type, value);
  };
}

/** The data is one field after another, so it is expanded into scratch space and then interleaved. */
async function* compressedRecords(
  job: Job,
  body: ByteSource,
  { count, stride, fields }: PcdHeader,
): AsyncGenerator<Records> {
  if (count === 0) return;
  const sizes = dataViewOf(await readRange(body, 0, 8));
  if (sizes.byteLength < 8 || 8 + sizes.getUint32(0, true) > body.size)
    throw cutShort('it ends inside its compressed points');
  const size = count * stride;
  const plain = await BlobWriter.create(job.store);
  for await (const piece of inflateLzf(body, 8, sizes.getUint32(0, true))) {
    await plain.append(piece);
    if (plain.ref.bytes > size) break;
    await job.advance('Decompressing', plain.ref.bytes / size);
  }
  if (plain.ref.bytes !== size)
    throw new InputError("the compressed points do not match the header's fields and count");

  const batch = Math.ceil(BATCH_BYTES / stride);
  for (let first = 0; first < count; first += batch) {
    await job.advance('Reading', first / count);
    const length = Math.min(batch, count - first);
    const records = { bytes: new Uint8Array(length * stride), count: length };
    for (const field of fields.filter(({ components }) => components > 0)) {
      const column = new Uint8Array(length * elementBytes(field));
      await job.store.read(plain.ref.blob, field.offsets[0] * count + first * elementBytes(field), column);
      insertColumn(records, stride, field, column);
    }
    yield records;
  }
  await job.store.remove(plain.ref.blob);
}
