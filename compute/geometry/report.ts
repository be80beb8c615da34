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

/** The dimension of each number in a report, by its name. Counts have no entry. */
export type Figures = Record<string, Dimension | undefined>;

/** The figures in the summaries of layers, of whatever kind. */
export const LAYER_FIGURES: Figures = {
  min: 'position',
  max: 'position',
  origin: 'position',
  size: 'length',
  voxelSize: 'length',
  cellSize: 'length',
  length: 'length',
  detail: 'percent',
};

/** The attributes that tools make and that have a unit. */
export const ATTRIBUTE_FIGURES: Figures = {
  height: 'length',
  difference: 'length',
  distance: 'length',
  thickness: 'length',
  radius: 'length',
  area: 'area',
  leastDiameter: 'length',
  greatestDiameter: 'length',
};
