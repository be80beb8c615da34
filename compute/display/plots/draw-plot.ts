import type { Units } from '../../geometry/frame.ts';
import type { Plot, PlotSeries } from '../../geometry/plot.ts';
import { type Content, element, type Markup } from '../markup.ts';
import { axisTitle, barWidth, LETTER_WIDTH, type PlotLayout } from './layout.ts';

/** Okabe and Ito's colours, which colour-blind readers tell apart, and which show on dark and on white. */
const SERIES_COLORS = ['#e69f00', '#3c9fdc', '#009e73', '#cc79a7', '#d55e00'];
const BAND_COLOR = '#4caf50';

const colorOf = (series: number): string => SERIES_COLORS[series % SERIES_COLORS.length];

/** An SVG of a plot, for the window and the report alike. Its axes and words take the colour of the text round it. */
export function drawPlot(plot: Plot, units: Units, layout: PlotLayout): Markup {
  const { width, height, x } = layout;
  const [bottom, top] = layout.y.pixels;
  const within = (value: number): number => Math.min(x.pixels[1], Math.max(x.pixels[0], x.pixelOf(value)));
  const band = plot.band?.map(within);
  return element(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': plot.title, fill: 'currentColor', 'font-size': 11 },
    band &&
      element('path', { d: `M${band[0]} ${top}H${band[1]}V${bottom}H${band[0]}`, fill: BAND_COLOR, opacity: 0.25 }),
    drawAxes(plot, units, layout),
    plot.series.map((series, index) => drawSeries(series, colorOf(index), layout)),
    plot.marks?.map(({ label, x: value }) => {
      const at = within(value);
      const isLate = at > (x.pixels[0] + x.pixels[1]) / 2;
      return [
        element('path', { d: `M${at} ${top}V${bottom}`, stroke: 'currentColor', 'stroke-dasharray': '3 3' }),
        element('text', { x: at + (isLate ? -4 : 4), y: top + 12, 'text-anchor': isLate ? 'end' : 'start' }, label),
      ];
    }),
    plot.series.length > 1 && drawKey(plot, layout),
  );
}

function drawAxes(plot: Plot, units: Units, { height, x, y, xTicks, yTicks }: PlotLayout): Content {
  const [[left, right], [bottom, top]] = [x.pixels, y.pixels];
  const grid = [
    ...xTicks.map(({ value }) => `M${x.pixelOf(value)} ${top}V${bottom}`),
    ...yTicks.map(({ value }) => `M${left} ${y.pixelOf(value)}H${right}`),
  ];
  return [
    element('path', { d: grid.join(''), stroke: 'currentColor', opacity: 0.14 }),
    element('path', { d: `M${left} ${top}V${bottom}H${right}`, fill: 'none', stroke: 'currentColor', opacity: 0.6 }),
    element(
      'g',
      { 'text-anchor': 'middle' },
      xTicks.map(({ value, text }) => element('text', { x: x.pixelOf(value), y: bottom + 14 }, text)),
      element('text', { x: (left + right) / 2, y: height - 5 }, axisTitle(plot.x, units)),
      element('text', { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }, axisTitle(plot.y, units)),
    ),
    element(
      'g',
      { 'text-anchor': 'end' },
      yTicks.map(({ value, text }) => element('text', { x: left - 5, y: y.pixelOf(value) + 4 }, text)),
    ),
  ];
}

/** One path, however many values. A line of no length with round ends is a dot. */
function drawSeries(series: PlotSeries, color: string, { x, y }: PlotLayout): Markup {
  const half = 0.45 * barWidth(series);
  const steps = series.x.map((along, index) => {
    const value = series.y[index] ?? null;
    if (value === null) return '';
    if (series.style === 'bars')
      return `M${x.pixelOf(along - half)} ${y.pixelOf(0)}V${y.pixelOf(value)}H${x.pixelOf(along + half)}V${y.pixelOf(0)}`;
    const place = `${x.pixelOf(along)} ${y.pixelOf(value)}`;
    return series.style === 'line' && (series.y[index - 1] ?? null) !== null ? `L${place}` : `M${place}h0`;
  });
  const d = steps.join('');
  if (series.style === 'bars') return element('path', { d, fill: color });
  return element('path', {
    d,
    fill: 'none',
    stroke: color,
    'stroke-width': series.style === 'line' ? 1.6 : 2.2,
    'stroke-linecap': 'round',
    'stroke-linejoin': 'round',
  });
}

function drawKey({ series }: Plot, { x }: PlotLayout): Content {
  let left = x.pixels[0];
  return series.map(({ name }, index) => {
    const at = left;
    left += 24 + LETTER_WIDTH * name.length;
    return [
      element('rect', { x: at, y: 6, width: 9, height: 9, fill: colorOf(index) }),
      element('text', { x: at + 13, y: 15 }, name),
    ];
  });
}
