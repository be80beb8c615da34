import { FIELD_RANGES, type FieldQuantity } from '../../../compute/display/field-slice.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import { AXIS_NAMES } from '../layer-object.ts';

/** The settings of a curve layer's `style`, with their defaults. */
export interface CurveStyle {
  /** Whether the curves are drawn over whatever is in front of them, such as the solid that they lie in. */
  onTop: boolean;
  /** In pixels. */
  lineWidth: number;
  criticalPoints: boolean;
  /** The grid axis that the field is cut across; -1 for no slice. */
  fieldAxis: number;
  /** From 0 to 1 along that axis. */
  fieldPlace: number;
  fieldQuantity: FieldQuantity;
}

export function curveStyleOf(style: ParameterValues = {}): CurveStyle {
  const quantity = String(style.fieldQuantity);
  return {
    onTop: style.onTop !== false,
    lineWidth: Number(style.lineWidth) || 4,
    criticalPoints: style.criticalPoints === true,
    fieldAxis: AXIS_NAMES.indexOf(String(style.fieldAxis)),
    fieldPlace: Math.max(0, Math.min(1, Number(style.fieldPlace ?? 0.5) || 0)),
    fieldQuantity: Object.hasOwn(FIELD_RANGES, quantity) ? (quantity as FieldQuantity) : 'force',
  };
}
