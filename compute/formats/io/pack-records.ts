import type { StoreReader } from '../../core/store.ts';
import { type Attribute, readColumn } from '../../geometry/attribute.ts';
import { convertColumn } from '../../geometry/cloud/convert-column.ts';
import { type Field, insertColumn, type Records } from '../../geometry/records.ts';

/** An attribute and its place in an output record. */
export interface OutputField {
  attribute: Attribute;
  field: Field;
  /** Multiplies the values, as when 8-bit colours go into 16-bit fields. */
  gain?: number;
}

/** Fills `records` with those of the elements from `first` on. */
export async function packRecords(
  store: StoreReader,
  outputs: readonly OutputField[],
  first: number,
  records: Records,
  stride: number,
): Promise<void> {
  records.bytes.fill(0);
  for (const { attribute, field, gain } of outputs) {
    const column = await readColumn(store, attribute, first, records.count);
    insertColumn(records, stride, field, convertColumn(column, field, gain));
  }
}
