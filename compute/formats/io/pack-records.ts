import { asNumbers, dataViewOf } from '../../core/scalars.ts';
import type { StoreReader } from '../../core/store.ts';
import { type Attribute, elementBytes, formatOf } from '../../geometry/attribute.ts';
import { convertColumn } from '../../geometry/cloud/convert-column.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import { insertColumn, type RecordField, type Records } from '../../geometry/records.ts';

/** An attribute and its place in an output record. */
export interface OutputField {
  attribute: Attribute;
  field: RecordField;
  /** Multiplies the values, as when 8-bit colours go into 16-bit fields. */
  gain?: number;
  /** For each component, the stored value that takes the place of NaN. */
  noData?: number[];
}

/** Fills `records` with those of the elements from `first` on. */
export async function packRecords(
  store: StoreReader,
  outputs: readonly OutputField[],
  first: number,
  records: Records,
  stride: number,
  room = new Reusable(Uint8Array),
): Promise<void> {
  records.bytes.fill(0);
  for (const { attribute, field, gain, noData } of outputs) {
    const column = { ...formatOf(attribute), bytes: room.take(records.count * elementBytes(attribute)) };
    await store.read(attribute.values.blob, first * elementBytes(attribute), column.bytes);
    if (noData) {
      const values = asNumbers(column.type, column.bytes);
      for (let at = 0; at < values.length; at++) if (Number.isNaN(values[at])) values[at] = noData[at % noData.length];
    }
    const bytes = convertColumn(column, field, gain);
    // Many of a LAS file's fields are unused.
    if (!isAllZero(bytes)) insertColumn(records, stride, field, bytes);
  }
}

function isAllZero(bytes: Uint8Array): boolean {
  const view = dataViewOf(bytes);
  const last = bytes.length - 4;
  let at = 0;
  while (at < last && view.getInt32(at, true) === 0) at += 4;
  return at >= last && bytes.subarray(at).every((byte) => byte === 0);
}
