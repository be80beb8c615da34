import type { ReactElement } from 'react';
import { coordinate, counted, grouped, rounded } from '../../compute/core/wording.ts';
import { DEFECT_CATEGORIES, isCategorical } from '../../compute/display/categories.ts';
import { mainBoundsOf } from '../../compute/display/cloud-sample.ts';
import { type Rgb, SCALE_STOPS, stopsFor } from '../../compute/display/colors.ts';
import type { Attribute } from '../../compute/geometry/attribute.ts';
import { attributesOf, type Layer } from '../../compute/geometry/layer.ts';
import { DEFECTS } from '../../compute/geometry/topology/defects.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { useHistograms } from '../viewport/histograms.ts';

interface Scale {
  name: string;
  stops: Rgb[];
  ends: number[];
}

function cssColor(color: Rgb): string {
  return `rgb(${color.join(' ')})`;
}

/** The colour scale that a layer is drawn with, if any. */
function scaleOf({ data, up }: Layer, attribute: Attribute | undefined): Scale | undefined {
  if (attribute) {
    const { name, range, scaling } = attribute;
    const stops = stopsFor(attribute);
    return (
      stops && { name, stops, ends: range.map((end) => end * (scaling?.scale[0] ?? 1) + (scaling?.offset[0] ?? 0)) }
    );
  }
  if (data.kind !== 'cloud' || !data.bounds) return undefined;
  const { min, max } = mainBoundsOf(data);
  return { name: 'height', stops: SCALE_STOPS, ends: [min, max].map((corner) => corner[up === 'y' ? 1 : 2]) };
}

export function Legend({ layer }: { layer: Layer }): ReactElement | null {
  const { id, data, colorBy } = layer;
  const counts = useHistograms((all) => (all[id]?.attribute === colorBy ? all[id]?.counts : undefined));
  const attribute = attributesOf(data).find(({ name }) => name === colorBy);
  const scale = scaleOf(layer, attribute);
  const showsDefects = attribute?.name === DEFECTS && isCategorical(attribute);
  const points = data.kind === 'cloud' ? data.pointCount : 0;
  if (!scale && !showsDefects && points <= viewer.maxPoints) return null;
  return (
    <figure className="legend" aria-label="Legend">
      {scale && <ScaleKey scale={scale} counts={counts} />}
      {showsDefects && <DefectKey counts={counts} least={attribute.range[0]} />}
      {points > viewer.maxPoints && (
        <p className="muted">
          Showing {grouped(viewer.maxPoints)} of {grouped(points)} points
        </p>
      )}
    </figure>
  );
}

function ScaleKey({ scale: { name, stops, ends }, counts }: { scale: Scale; counts?: number[] }): ReactElement {
  const [low, high] = ends.map((end) => (Math.abs(end) < 1 ? rounded(end, 4) : coordinate(end)));
  return (
    <>
      <figcaption>{name}</figcaption>
      {counts && <Histogram counts={counts} />}
      <div className="scale" style={{ background: `linear-gradient(to right, ${stops.map(cssColor).join(', ')})` }} />
      <div className="ends">
        <span>{low}</span>
        <span>{high}</span>
      </div>
    </>
  );
}

function Histogram({ counts }: { counts: number[] }): ReactElement {
  const most = Math.max(...counts);
  const total = counts.reduce((sum, count) => sum + count);
  // A bin with anything in it gets a visible bar: the few worst errors are what people look for.
  const heightOf = (count: number): string => (count > 0 ? `max(1px, ${(100 * count) / most}%)` : '0');
  return (
    <div className="histogram" role="img" aria-label={`Histogram of ${counted(total, 'value')}`}>
      {[...counts.keys()].map((bin) => (
        <span key={bin} style={{ height: heightOf(counts[bin]) }} />
      ))}
    </div>
  );
}

/** `counts` has a bin for each value from `least` up. */
function DefectKey({ counts, least }: { counts?: number[]; least: number }): ReactElement {
  return (
    <>
      <figcaption>Vertices by defect</figcaption>
      {DEFECT_CATEGORIES.map(({ value, label, color }) => (
        <p key={value} className="category">
          <span className="swatch" style={{ background: cssColor(color) }} />
          {label} <span className="muted">{counts && grouped(counts[value - least] ?? 0)}</span>
        </p>
      ))}
    </>
  );
}
