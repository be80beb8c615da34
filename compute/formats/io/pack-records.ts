import { asNumbers, isFloat } from '../../core/scalars.ts';
import type { StoreReader } from '../../core/store.ts';
import { type Attribute, readColumn } from '../../geometry/attribute.ts';
import { convertColumn, haveSameScaling } from '../../geometry/cloud/convert-column.ts';
import { type Field, insertColumn, type Records } from '../../geometry/records.ts';

/** An attribute and its place in an output record. */
export interface OutputField {
  attribute: Attribute;
  field: Field;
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
): Promise<void> {
  records.bytes.fill(0);
  for (const { attribute, field, gain, noData } of outputs) {
    const isZero = !isFloat(attribute.type) && attribute.range.every((end) => end === 0);
    if (isZero && haveSameScaling(attribute, field) && !noData) continue;
    const column = await readColumn(store, attribute, first, records.count);
    if (noData) {
      const values = asNumbers(column.type, column.bytes);
      for (let at = 0; at < values.length; at++) if (Number.isNaN(values[at])) values[at] = noData[at % noData.length];
    }
    insertColumn(records, stride, field, convertColumn(column, field, gain));
  }
}
