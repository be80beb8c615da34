import type { Units } from '../../geometry/frame.ts';
import type { Plot, PlotAxis, PlotSeries } from '../../geometry/plot.ts';
import { unitSymbol } from '../fact-text.ts';

/** In pixels. */
export const LETTER_WIDTH = 6.8;
const MARGIN = { top: 8, right: 14, bottom: 36, key: 16 };
const TICK_GAP = { x: 40, y: 34 };

export interface Tick {
  value: number;
  text: string;
}

/** Maps an axis's values to pixels. */
export class AxisScale {
  constructor(
    readonly values: [number, number],
    readonly pixels: [number, number],
  ) {}

  get perPixel(): number {
    return (this.values[1] - this.values[0]) / Math.abs(this.pixels[1] - this.pixels[0]);
  }

  pixelOf(value: number): number {
    const { values, pixels } = this;
    const pixel = pixels[0] + ((value - values[0]) / (values[1] - values[0])) * (pixels[1] - pixels[0]);
    return Math.round(10 * pixel) / 10;
  }

  /** Round values at least `gap` pixels apart, or closer on a short axis, which one value alone would give no scale. */
  ticks(gap: number, { dimension }: PlotAxis): Tick[] {
    const factor = dimension === 'fraction' ? 100 : 1;
    const step = roundStep(
      Math.max(
        dimension ? 0 : 1,
        factor * Math.min(gap, Math.abs(this.pixels[1] - this.pixels[0]) / 5) * this.perPixel,
      ),
    );
    const decimals = Math.min(20, Math.max(0, -Math.floor(Math.log10(step) + 1e-9)));
    const [first, last] = [Math.ceil((factor * this.values[0]) / step), Math.floor((factor * this.values[1]) / step)];
    return Array.from({ length: last - first + 1 }, (_, index) => ({
      value: ((first + index) * step) / factor,
      text: ((first + index) * step).toFixed(decimals),
    }));
  }

  /** About its middle, with this many units to a pixel. */
  withPerPixel(perPixel: number): AxisScale {
    const middle = (this.values[0] + this.values[1]) / 2;
    const half = (perPixel * Math.abs(this.pixels[1] - this.pixels[0])) / 2;
    return new AxisScale([middle - half, middle + half], this.pixels);
  }
}

/** The least of 1, 2 and 5 times a power of ten that reaches `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}

export interface PlotLayout {
  width: number;
  height: number;
  x: AxisScale;
  y: AxisScale;
  xTicks: Tick[];
  yTicks: Tick[];
}

export function layOutPlot(plot: Plot, width: number, height: number): PlotLayout {
  const xs = plot.series.flatMap((series) =>
    series.style === 'bars' ? series.x.flatMap((x) => [x - barWidth(series) / 2, x + barWidth(series) / 2]) : series.x,
  );
  const ys = plot.series.flatMap(({ style, y }) => [...(style === 'bars' ? [0] : []), ...y]);
  const [least, greatest] = spanOf(ys, 0.05);
  const standsOnZero = plot.series.some(({ style }) => style === 'bars') && ys.every((y) => (y ?? 0) >= 0);
  const top = MARGIN.top + (plot.series.length > 1 ? MARGIN.key : 0);
  const natural = new AxisScale([standsOnZero ? 0 : least, greatest], [height - MARGIN.bottom, top]);
  const widest = (ticks: Tick[]): number => LETTER_WIDTH * Math.max(1, ...ticks.map(({ text }) => text.length));
  const left = 28 + widest(natural.ticks(TICK_GAP.y, plot.y));
  let [x, y] = [new AxisScale(spanOf(xs, plot.isToScale ? 0.05 : 0), [left, width - MARGIN.right]), natural];
  if (plot.isToScale) {
    const perPixel = Math.max(x.perPixel, y.perPixel);
    [x, y] = [x.withPerPixel(perPixel), y.withPerPixel(perPixel)];
  }
  const xTicks = x.ticks(Math.max(TICK_GAP.x, 16 + widest(x.ticks(TICK_GAP.x, plot.x))), plot.x);
  return { width, height, x, y, xTicks, yTicks: y.ticks(TICK_GAP.y, plot.y) };
}

export function barWidth({ x }: PlotSeries): number {
  return x.length > 1 ? x[1] - x[0] : 1;
}

/** Values that are equal but for rounding get room round them, so that their last digits are not drawn as a shape. */
function spanOf(values: (number | null)[], padding: number): [number, number] {
  const known = values.filter((value): value is number => Number.isFinite(value));
  if (known.length === 0) return [0, 1];
  const [least, greatest] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const isLevel = greatest - least <= 1e-7 * Math.abs(greatest);
  const room = isLevel ? 0.01 * Math.abs(greatest) || 1 : padding * (greatest - least);
  return [least - room, greatest + room];
}

/** "Height (m)" */
export function axisTitle({ label, dimension }: PlotAxis, units: Units): string {
  const symbol = unitSymbol(dimension, units);
  return symbol ? `${label} (${symbol})` : label;
}
