import { SCALAR_BYTES } from '../../core/scalars.ts';
import { haveSameScaling } from '../../geometry/cloud/convert-column.ts';
import { CACHED_POINTS, PLANE_BYTES, TYPE_CODES } from '../../geometry/cloud/kernels.ts';
import type { Room } from '../../geometry/cloud/workspace.ts';
import { type RecordField, spansOf } from '../../geometry/records.ts';
import type { OutputField } from './pack-records.ts';

/** Puts a batch of values into their field of output records, which start out as zero, as `convertColumn` would give them. */
export class FieldMover {
  private readonly plane: number;
  private readonly bytes: number;

  constructor(private readonly room: Room) {
    this.plane = room.take(PLANE_BYTES);
    this.bytes = room.take(CACHED_POINTS);
  }

  /** The components of `source` lie side by side. */
  move(
    source: RecordField,
    from: number,
    fromStep: number,
    output: OutputField,
    to: number,
    toStep: number,
    count: number,
  ): void {
    const { kernels } = this.room;
    const { field, gain = 1, noData } = output;
    const [before, after] = haveSameScaling(source, field) ? [] : [source.scaling, field.scaling];
    const isCopy = !before && !after && gain === 1 && !noData && source.type === field.type;
    const start = from + source.offsets[0];
    if (isCopy && !field.bits && source.components === field.components) {
      for (const { inRecord, inColumn, size } of spansOf(field))
        kernels.copyField(start + inColumn, fromStep, to + inRecord, toStep, size, count);
      return;
    }
    for (let c = 0; c < Math.min(source.components, field.components); c++) {
      const [at, size] = [start + c * SCALAR_BYTES[source.type], SCALAR_BYTES[field.type]];
      const [target, step] = field.bits ? [this.bytes, 1] : [to + field.offsets[c], toStep];
      if (isCopy) kernels.copyField(at, fromStep, target, step, size, count);
      else {
        // Adding -0 leaves every number as it is.
        const [scale, offset] = [before?.scale[c] ?? 1, before?.offset[c] ?? -0];
        const isWidened = field.type === 'float64' && !after && gain === 1 && !noData;
        const [wide, wideStep] = isWidened ? [target, step] : [this.plane, 8];
        kernels.widen(TYPE_CODES[source.type], at, fromStep, wide, wideStep, count, scale, offset);
        if (isWidened) continue;
        if (noData) kernels.replaceNaN(this.plane, count, noData[c % noData.length] * scale + offset);
        kernels.narrow(
          TYPE_CODES[field.type],
          this.plane,
          target,
          step,
          count,
          gain,
          after?.scale[c] ?? 1,
          after?.offset[c] ?? 0,
        );
      }
      if (field.bits)
        kernels.insertBits(target, to + field.offsets[c], toStep, field.bits.shift, field.bits.width, count);
    }
  }
}
