import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { RETURN_COUNT, RETURN_NUMBER } from '../../geometry/cloud/las-metadata.ts';
import type { Records } from '../../geometry/records.ts';
import type { ByteSink } from '../io/files.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { AT, COMPRESSED, HEADER_BYTES, TIMED_HEADER_BYTES, writeTextField } from './header.ts';
import type { LasPlan } from './plan-las.ts';
import { FIRST_EXTENDED_FORMAT } from './point-formats.ts';
import { isWaveformRecord, recordOf } from './variable-records.ts';

const [LEGACY_RETURNS, RETURNS] = [5, 15];
const RETURNS_AT = 14;

/** What LAS, LAZ and COPC files share: the points as plain records, and all that stands before and after them. */
export class LasOutput {
  private readonly returnCounts = new Float64Array(RETURNS + 1);

  constructor(
    private readonly cloud: CloudData,
    private readonly plan: LasPlan,
    private readonly sink: ByteSink,
  ) {}

  /** Appends the header and the records, and returns the offset at which the points start. */
  async begin(records: Uint8Array[]): Promise<number> {
    const { header } = this.plan;
    const start = records.reduce((sum, { length }) => sum + length, header.length);
    dataViewOf(header).setUint32(AT.pointOffset, start, true);
    dataViewOf(header).setUint32(AT.recordCount, records.length, true);
    for (const bytes of [header, ...records]) await this.sink.append(bytes);
    return start;
  }

  async *points(job: Job): AsyncGenerator<Records> {
    const { stride, outputs, pointFormat } = this.plan;
    const bits = pointFormat < FIRST_EXTENDED_FORMAT ? 3 : 4;
    const [lacksNumber, lacksCount] = [RETURN_NUMBER, RETURN_COUNT].map(
      (name) => !outputs.some(({ field }) => field.name === name && field.bits),
    );
    for await (const records of recordsInSourceOrder(job, this.cloud, stride, outputs)) {
      if (lacksNumber || lacksCount) fillReturns(records.bytes, stride, bits, lacksNumber, lacksCount);
      tallyReturns(records.bytes, stride, bits, this.returnCounts);
      yield records;
    }
  }

  /** Appends the extended records to points that end at `end`, and completes the header. */
  async finish(end: number, extendedRecords: Uint8Array[]): Promise<void> {
    const { header, timeRange } = this.plan;
    const view = dataViewOf(header);
    this.describePoints();
    let [at, waveformOffset] = [end, 0];
    for (const record of extendedRecords) {
      await this.sink.append(record);
      if (isWaveformRecord(recordOf(record))) waveformOffset = at;
      at += record.length;
    }
    const has = (minor: number, bytes: number): boolean => header[AT.versionMinor] >= minor && header.length >= bytes;
    if (has(3, AT.extendedRecordOffset)) view.setBigUint64(AT.waveformOffset, BigInt(waveformOffset), true);
    if (has(4, HEADER_BYTES)) {
      view.setBigUint64(AT.extendedRecordOffset, BigInt(extendedRecords.length > 0 ? end : 0), true);
      view.setUint32(AT.extendedRecordCount, extendedRecords.length, true);
      view.setBigUint64(AT.pointCount, BigInt(this.cloud.pointCount), true);
      for (let i = 0; i < RETURNS; i++)
        view.setBigUint64(AT.returnCounts + 8 * i, BigInt(this.returnCounts[i + 1]), true);
    }
    if (has(5, TIMED_HEADER_BYTES)) {
      view.setFloat64(AT.timeRange, timeRange[1], true);
      view.setFloat64(AT.timeRange + 8, timeRange[0], true);
    }
    await this.sink.patch(0, header);
  }

  /** Fills in the fields that every version has. */
  private describePoints(): void {
    const { header, container, pointFormat, stride, grid, bounds } = this.plan;
    const view = dataViewOf(header);
    writeTextField(header, AT.software, 32, 'Meshwright');
    header[AT.pointFormat] = container === 'LAS' ? pointFormat : pointFormat | COMPRESSED;
    view.setUint16(AT.stride, stride, true);
    const isLegacy = pointFormat < FIRST_EXTENDED_FORMAT;
    view.setUint32(AT.legacyPointCount, isLegacy ? this.cloud.pointCount : 0, true);
    for (let i = 0; i < LEGACY_RETURNS; i++)
      view.setUint32(AT.legacyReturnCounts + 4 * i, isLegacy ? this.returnCounts[i + 1] : 0, true);
    for (let axis = 0; axis < 3; axis++) {
      view.setFloat64(AT.scale + 8 * axis, grid.scale[axis], true);
      view.setFloat64(AT.offset + 8 * axis, grid.offset[axis], true);
      view.setFloat64(AT.bounds + 16 * axis, bounds.max[axis], true);
      view.setFloat64(AT.bounds + 16 * axis + 8, bounds.min[axis], true);
    }
  }
}

/** Returns count from 1. A point of which nothing more is known is its pulse's first, and its last. */
function fillReturns(bytes: Uint8Array, stride: number, bits: number, number: boolean, count: boolean): void {
  for (let at = RETURNS_AT; at < bytes.length; at += stride) {
    if (number) bytes[at] |= 1;
    if (count) bytes[at] |= (bytes[at] & ((1 << bits) - 1)) << bits;
  }
}

function tallyReturns(bytes: Uint8Array, stride: number, bits: number, counts: Float64Array): void {
  const mask = (1 << bits) - 1;
  for (let at = RETURNS_AT; at < bytes.length; at += stride) counts[bytes[at] & mask]++;
}
