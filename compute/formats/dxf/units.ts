import type { Units } from '../../geometry/frame.ts';

/** The values of the header's `$INSUNITS`. */
export const INSUNITS: Record<Units, number> = { unknown: 0, in: 1, ft: 2, mm: 4, cm: 5, m: 6, 'us-ft': 21 };
