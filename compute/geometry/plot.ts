import type { Dimension } from './report.ts';

/** A plot is kept in its layer's history, so a tool thins a longer series to this many values. */
export const MAX_SERIES_VALUES = 4000;
export const SERIES_STYLES = ['line', 'points', 'bars'] as const;

export interface PlotAxis {
  label: string;
  /** Gives the axis its unit. Absent for a count. */
  dimension?: Dimension;
}

export interface PlotSeries {
  name: string;
  /** `bars` stand on evenly spaced values of `x`. */
  style: (typeof SERIES_STYLES)[number];
  x: number[];
  /** Null where there is no value, which breaks a line. */
  y: (number | null)[];
  /** x, y, z in the layer's frame for each value, so that a view can follow the plot's cursor. */
  positions?: number[];
}

/** Series over common axes, such as a profile or a histogram. The window and the report draw it, and it exports as CSV. */
export interface Plot {
  title: string;
  x: PlotAxis;
  y: PlotAxis;
  series: PlotSeries[];
  /** Whether a length is drawn as long on both axes, as an outline needs. */
  isToScale?: boolean;
  /** A shaded range of x, such as a tolerance. */
  band?: [from: number, to: number];
  /** Named places along x, such as the narrowest point of a vessel. */
  marks?: { label: string; x: number }[];
}
