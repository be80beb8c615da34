import { createElement, type PointerEvent, type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { rounded } from '../../compute/core/wording.ts';
import { factText } from '../../compute/display/fact-text.ts';
import type { Markup } from '../../compute/display/markup.ts';
import { drawPlot } from '../../compute/display/plots/draw-plot.ts';
import { layOutPlot } from '../../compute/display/plots/layout.ts';
import { type PlotSample, plotSamplesOf, sampleAtPixel, sampleNear } from '../../compute/display/plots/samples.ts';
import type { Units } from '../../compute/geometry/frame.ts';
import type { Plot, PlotAxis } from '../../compute/geometry/plot.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';

interface PlotViewProps {
  plot: Plot;
  units: Units;
  /** In pixels. It is drawn at this size, and scaled to fit its place. */
  size: readonly [width: number, height: number];
  /** The cursor stands on the value that is nearest to this x, or to this place in space. */
  cursor?: number | Vec3;
  /** Called as a value is pressed or dragged over. */
  onCursor?: (x: number, position: Vec3 | undefined) => void;
}

/** A plot with axes and units, which reads out the value under the pointer. */
export function PlotView({ plot, units, size: [width, height], cursor: place, onCursor }: PlotViewProps): ReactElement {
  const layout = useMemo(() => layOutPlot(plot, width, height), [plot, width, height]);
  const drawing = useMemo(() => reactOf(drawPlot(plot, units, layout)), [plot, units, layout]);
  const samples = useMemo(() => plotSamplesOf(plot), [plot]);
  const picked = useMemo(() => (place === undefined ? undefined : sampleNear(samples, place)), [samples, place]);
  const [hovered, setHovered] = useState<PlotSample>();
  const cursor = hovered ?? picked;

  const follow = ({ clientX, clientY, currentTarget, buttons }: PointerEvent): void => {
    const box = currentTarget.getBoundingClientRect();
    const zoom = width / box.width;
    const sample = sampleAtPixel(samples, layout, zoom * (clientX - box.left), zoom * (clientY - box.top));
    setHovered(sample);
    if (buttons === 1 && sample) onCursor?.(sample.x, sample.position);
  };
  const valueText = (label: string, { dimension }: PlotAxis, value: number): string =>
    `${label} ${factText('value', Number(rounded(value, 6)), { figures: { value: dimension }, frame: { units, up: 'z' } })}`;
  const [bottom, top] = layout.y.pixels;

  return (
    <figure className="plot">
      <div
        className="plot-area"
        onPointerMove={follow}
        onPointerDown={follow}
        onPointerLeave={() => setHovered(undefined)}
      >
        {drawing}
        {cursor && (
          <svg className="cursor" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
            <path d={`M${layout.x.pixelOf(cursor.x)} ${top}V${bottom}`} />
            <circle cx={layout.x.pixelOf(cursor.x)} cy={layout.y.pixelOf(cursor.y)} r={3.5} />
          </svg>
        )}
      </div>
      <figcaption>
        {cursor &&
          `${valueText(plot.x.label, plot.x, cursor.x)} · ${valueText(plot.series.length > 1 ? cursor.series : plot.y.label, plot.y, cursor.y)}`}
      </figcaption>
    </figure>
  );
}

function reactOf(node: Markup | string): ReactNode {
  if (typeof node === 'string') return node;
  const props = Object.entries(node.attributes).map(([name, value]) => [
    name.startsWith('aria-') ? name : name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
    value,
  ]);
  return createElement(node.tag, Object.fromEntries(props), ...node.children.map(reactOf));
}
