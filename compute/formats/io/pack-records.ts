import type { StoreReader } from '../../core/store.ts';
import { type Attribute, readColumn } from '../../geometry/attribute.ts';
import { convertColumn } from '../../geometry/cloud/convert-column.ts';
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

/** Puts a mesh's attributes, of its vertices from `first` on, in their fields of `records`. */
export async function packRecords(
  store: StoreReader,
  outputs: readonly OutputField[],
  first: number,
  records: Records,
  stride: number,
): Promise<void> {
  for (const { attribute, field, gain } of outputs)
    insertColumn(
      records,
      stride,
      field,
      convertColumn(await readColumn(store, attribute, first, records.count), field, gain),
    );
}
