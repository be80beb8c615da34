import { FIELD_RANGES, type FieldQuantity } from '../../../compute/display/field-slice.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';

export const SLICE_AXES = ['x', 'y', 'z'] as const;

/** The settings of a curve layer's `look`, with their defaults. */
export interface CurveLook {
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

export function curveLookOf(look: ParameterValues = {}): CurveLook {
  const quantity = String(look.fieldQuantity);
  return {
    onTop: look.onTop !== false,
    lineWidth: Number(look.lineWidth) || 4,
    criticalPoints: look.criticalPoints === true,
    fieldAxis: (SLICE_AXES as readonly unknown[]).indexOf(look.fieldAxis),
    fieldPlace: Math.max(0, Math.min(1, Number(look.fieldPlace ?? 0.5) || 0)),
    fieldQuantity: Object.hasOwn(FIELD_RANGES, quantity) ? (quantity as FieldQuantity) : 'force',
  };
}
