import type { ParameterValues } from '../../../compute/geometry/layer.ts';

export const POINT_SIZES = { least: 0.25, greatest: 3 };
/** The least still shows every point of four full chunks, as at a corner where they meet. */
export const POINT_BUDGETS = [300_000, 600_000, 1e6, 2e6, 4e6, 8e6, 16e6, 32e6];

function within(value: unknown, fallback: number, least: number, greatest: number): number {
  return typeof value === 'number' ? Math.max(least, Math.min(greatest, value)) : fallback;
}

/** A factor on the size at which points just close into a surface. */
export function pointSizeOf(style: ParameterValues = {}): number {
  return within(style.pointSize, 1, POINT_SIZES.least, POINT_SIZES.greatest);
}

/** The most points that are drawn at once. */
export function pointBudgetOf(style: ParameterValues | undefined, fallback: number): number {
  return within(style?.pointBudget, fallback, POINT_BUDGETS[0], Math.max(...POINT_BUDGETS));
}
