export type FactValue = number | string | boolean | null | number[] | string[];
/** Named results, as `--json` prints them. */
export type Report = Record<string, FactValue>;

/** What a reported number measures. A `fraction` runs from 0 to 1, an `angle` is in degrees, and a `ratio` has no unit. */
export const DIMENSIONS = [
  'length',
  'area',
  'volume',
  'position',
  'angle',
  'solid-angle',
  'fraction',
  'percent',
  'ratio',
] as const;
export type Dimension = (typeof DIMENSIONS)[number];
