import { asNumbers, bytesOf, isFloat, isNumberType, newNumbers } from '../../core/scalars.ts';
import { type Column, type ColumnFormat, columnValues } from '../attribute.ts';

export function haveSameScaling(a: ColumnFormat, b: ColumnFormat): boolean {
  return a.scaling === b.scaling || JSON.stringify(a.scaling) === JSON.stringify(b.scaling);
}

/**
 * The column's values, times `gain`, in another type and scaling. Components that the format lacks are
 * left out, and those that the column lacks hold `padding`.
 */
export function convertColumn(column: Column, format: ColumnFormat, gain = 1, padding = 0): Uint8Array {
  const sameScaling = haveSameScaling(column, format);
  if (sameScaling && gain === 1 && column.type === format.type && column.components === format.components) {
    return column.bytes;
  }
  if (!isNumberType(format.type)) throw new Error(`cannot convert ${column.name} to ${format.type}`);
  // Through float64 both ways, so that the loop meets one type of array.
  const values = new Float64Array(sameScaling ? asNumbers(column.type, column.bytes) : columnValues(column));
  const [from, to] = [column.components, format.components];
  const count = values.length / from;
  const results = from === to ? values : new Float64Array(count * to).fill(padding);
  const isWhole = !isFloat(format.type);
  const scaling = sameScaling ? undefined : format.scaling;
  for (let c = 0; c < Math.min(from, to); c++) {
    const [scale, offset] = [scaling?.scale[c] ?? 1, scaling?.offset[c] ?? 0];
    for (let i = 0; i < count; i++) {
      const value = (values[i * from + c] * gain - offset) / scale;
      results[i * to + c] = isWhole ? Math.floor(value + 0.5) : value;
    }
  }
  const converted = newNumbers(format.type, results.length);
  converted.set(results);
  return bytesOf(converted);
}
