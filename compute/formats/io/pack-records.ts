import { asNumbers, bytesOf, isFloat, isNumberType, newNumbers } from '../../core/scalars.ts';
import type { StoreReader } from '../../core/store.ts';
import { type Attribute, type Column, columnValues, readColumn } from '../../geometry/attribute.ts';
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
      insertColumn(records, stride, field, convert(column, field, gain ?? 1));
    }
    return records.bytes;
  };
}

/** The column's values in the field's type and scaling. A field may take fewer components than the column has. */
function convert(column: Column, field: Field, gain: number): Uint8Array {
  const sameScaling = JSON.stringify(column.scaling) === JSON.stringify(field.scaling);
  if (sameScaling && gain === 1 && column.type === field.type && column.components === field.components) {
    return column.bytes;
  }
  if (!isNumberType(field.type)) throw new Error(`cannot convert ${column.name} to ${field.type}`);
  const values = sameScaling ? asNumbers(column.type, column.bytes) : columnValues(column);
  const count = values.length / column.components;
  const converted = newNumbers(field.type, count * field.components);
  const isWhole = !isFloat(field.type);
  for (let c = 0; c < field.components; c++) {
    const scaling = sameScaling ? undefined : field.scaling;
    const [scale, offset] = [scaling?.scale[c] ?? 1, scaling?.offset[c] ?? 0];
    for (let i = 0; i < count; i++) {
      const value = (values[i * column.components + c] * gain - offset) / scale;
      converted[i * field.components + c] = isWhole ? Math.round(value) : value;
    }
  }
  return bytesOf(converted);
}
