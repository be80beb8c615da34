import type { StoreReader } from '../../core/store.ts';
import { type Attribute, readColumn } from '../../geometry/attribute.ts';
import { convertColumn } from '../../geometry/cloud/convert-column.ts';
import type { RecordPacker } from '../../geometry/cloud/source-order.ts';
import { type Field, insertColumn } from '../../geometry/records.ts';

/** An attribute and its place in an output record. */
export interface OutputField {
  attribute: Attribute;
  field: Field;
  /** Multiplies the values, as when 8-bit colours go into 16-bit fields. */
  gain?: number;
}

export function recordPacker(store: StoreReader, stride: number, outputs: readonly OutputField[]): RecordPacker {
  return async (first, count) => {
    const records = { bytes: new Uint8Array(count * stride), count };
    for (const { attribute, field, gain } of outputs) {
      const column = await readColumn(store, attribute, first, count);
      insertColumn(records, stride, field, convertColumn(column, field, gain));
    }
    return records.bytes;
  };
}
