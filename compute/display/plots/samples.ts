// Single values of a plot: the one under a pointer, the one at a place in space, and all of them as a table.
import { textCell } from '../../formats/text/write-text.ts';
import type { Units } from '../../geometry/frame.ts';
import type { Plot, PlotAxis } from '../../geometry/plot.ts';
import { length, subtract, type Vec3 } from '../../geometry/vector.ts';
import { axisTitle, type PlotLayout } from './layout.ts';

export interface PlotSample {
  series: string;
  x: number;
  y: number;
  position?: Vec3;
}

export function plotSamplesOf({ series }: Plot): PlotSample[] {
  return series.flatMap(({ name, x, y, positions }) =>
    x.flatMap((along, index) => {
      const position = positions?.slice(3 * index, 3 * index + 3) as Vec3 | undefined;
      const value = y[index] ?? null;
      return value === null ? [] : [{ series: name, x: along, y: value, position }];
    }),
  );
}

function nearest(samples: PlotSample[], distanceTo: (sample: PlotSample) => number): PlotSample | undefined {
  const distances = samples.map(distanceTo);
  const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return least < Infinity ? samples[distances.indexOf(least)] : undefined;
}

/** The pointer's height only chooses between the values at about the same x. */
export function sampleAtPixel(
  samples: PlotSample[],
  { x, y }: PlotLayout,
  left: number,
  top: number,
): PlotSample | undefined {
  return nearest(samples, (sample) => Math.abs(x.pixelOf(sample.x) - left) + 0.1 * Math.abs(y.pixelOf(sample.y) - top));
}

/** `place` is an x, or a point in space. */
export function sampleNear(samples: PlotSample[], place: number | Vec3): PlotSample | undefined {
  if (typeof place === 'number') return nearest(samples, ({ x }) => Math.abs(x - place));
  return nearest(samples, ({ position }) => (position ? length(subtract(position, place)) : Infinity));
}

export function plotCsv(plot: Plot, units: Units): string {
  const hasPositions = plot.series.some(({ positions }) => positions);
  const head = ['Series', axisTitle(plot.x, units), axisTitle(plot.y, units), ...(hasPositions ? ['x', 'y', 'z'] : [])];
  const shown = (value: number, { dimension }: PlotAxis): number => (dimension === 'fraction' ? 100 * value : value);
  const rows = plotSamplesOf(plot).map(({ series, x, y, position = hasPositions ? ['', '', ''] : [] }) => [
    textCell(series),
    shown(x, plot.x),
    shown(y, plot.y),
    ...position,
  ]);
  return [head.map(textCell), ...rows].map((row) => `${row.join(',')}\n`).join('');
}
