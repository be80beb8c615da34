import type { Format } from '../format.ts';

export const CURVE_FORMATS: Format[] = [];
