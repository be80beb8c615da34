import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { extractColumn } from '../../geometry/records.ts';
import type { Destination } from '../format.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { AT, writeTextField } from './header.ts';
import { type LasPlan, planLas } from './plan-las.ts';
import { FIRST_EXTENDED_FORMAT, RETURN_NUMBER } from './point-formats.ts';

const [LEGACY_RETURNS, RETURNS] = [5, 15];

export async function writeLas(job: Job, cloud: CloudData, { sink, ...frame }: Destination): Promise<void> {
  const plan = await planLas(job, cloud, frame);
  const { stride, outputs } = plan;
  for (const bytes of [plan.headerBlock, ...plan.variableRecords]) await sink.append(bytes);

  const returnField = outputs.find(({ field }) => field.name === RETURN_NUMBER && field.bits)?.field;
  const returnCounts = new Float64Array(RETURNS + 1);
  for await (const records of recordsInSourceOrder(job, cloud, stride, outputs)) {
    if (returnField) tally(extractColumn(records, stride, returnField).bytes, returnCounts);
    await sink.append(records.bytes);
  }
  await sink.append(plan.tail);
  await sink.patch(0, finishedHeader(plan, cloud, returnCounts.subarray(1)));
}

function tally(values: Uint8Array, counts: Float64Array): void {
  for (let i = 0; i < values.length; i++) counts[values[i]]++;
}

function finishedHeader(plan: LasPlan, cloud: CloudData, returnCounts: Float64Array): Uint8Array {
  const { headerBlock: bytes, header, variableRecords, stride } = plan;
  const view = dataViewOf(bytes);
  const pointOffset = variableRecords.reduce((sum, record) => sum + record.length, bytes.length);
  writeTextField(bytes, AT.software, 32, 'Meshwright');
  view.setUint32(AT.pointOffset, pointOffset, true);
  view.setUint32(AT.recordCount, variableRecords.length, true);
  view.setUint16(AT.stride, stride, true);

  const hasLegacyCounts = !header.isExtended || header.pointFormat < FIRST_EXTENDED_FORMAT;
  view.setUint32(AT.legacyPointCount, hasLegacyCounts ? cloud.pointCount : 0, true);
  for (let i = 0; i < LEGACY_RETURNS; i++) {
    view.setUint32(AT.legacyReturnCounts + 4 * i, hasLegacyCounts ? returnCounts[i] : 0, true);
  }
  for (let axis = 0; axis < 3; axis++) {
    const [scale, offset] = [header.scale[axis], header.offset[axis]];
    const onGrid = (value = 0): number => Math.round((value - offset) / scale) * scale + offset;
    view.setFloat64(AT.bounds + 16 * axis, onGrid(cloud.bounds?.max[axis]), true);
    view.setFloat64(AT.bounds + 16 * axis + 8, onGrid(cloud.bounds?.min[axis]), true);
  }
  if (!header.isExtended) return bytes;

  view.setBigUint64(AT.pointCount, BigInt(cloud.pointCount), true);
  for (let i = 0; i < RETURNS; i++) view.setBigUint64(AT.returnCounts + 8 * i, BigInt(returnCounts[i]), true);
  const tailOffset = plan.tail.length > 0 ? pointOffset + cloud.pointCount * stride : 0;
  const waveformsInTail = Number(view.getBigUint64(AT.waveformOffset, true)) - header.extendedRecordOffset;
  view.setBigUint64(
    AT.waveformOffset,
    BigInt(tailOffset > 0 && waveformsInTail >= 0 ? tailOffset + waveformsInTail : 0),
    true,
  );
  view.setBigUint64(AT.extendedRecordOffset, BigInt(tailOffset), true);
  if (tailOffset === 0) view.setUint32(AT.extendedRecordCount, 0, true);
  return bytes;
}
