import type { ReactElement } from 'react';
import { counted, grouped, rounded } from '../../compute/core/wording.ts';
import {
  type Category,
  categoryOf,
  DEFECT_CATEGORIES,
  NO_DATA_COLOR,
  PATCH,
} from '../../compute/display/categories.ts';
import { barsBetween } from '../../compute/display/cloud-tally.ts';
import {
  type ColorScale,
  colorScaleOf,
  colouringAttribute,
  endsInWords,
  shownRange,
} from '../../compute/display/color-scale.ts';
import {
  countsViews,
  cssColor,
  cssGradient,
  hasUncolored,
  type Rgb,
  UNSEEN_COLOR,
  WITHIN_TOLERANCE,
} from '../../compute/display/colors.ts';
import { unitSymbol } from '../../compute/display/fact-text.ts';
import { hasBinPerLabel } from '../../compute/display/histogram.ts';
import type { Attribute } from '../../compute/geometry/attribute.ts';
import { attributesOf, type Layer, type LayerData, labelsOf } from '../../compute/geometry/layer.ts';
import { ATTRIBUTE_FIGURES } from '../../compute/geometry/report.ts';
import { DEFECTS } from '../../compute/geometry/topology/defects.ts';
import { flatColorOf } from '../viewport/flat-color.ts';
import { useCloudStatus, useViewStatus } from '../viewport/view-status.ts';

const MAX_LISTED_CATEGORIES = 14;

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

export function Legend({ layer }: { layer: Layer }): ReactElement | null {
  const { id, data, colorBy, style } = layer;
  const drawn = useViewStatus(({ histograms: all }) => (all[id]?.attribute === colorBy ? all[id]?.counts : undefined));
  const { tally, pointsDrawn, isCounting } = useCloudStatus(layer) ?? {};
  const attribute = colouringAttribute(layer);
  const scale = colorScaleOf(layer);
  const ends = scale && shownRange(scale, data.kind === 'cloud' ? style : undefined);
  const hasLabels = attribute && attribute.name !== PATCH && hasBinPerLabel(attribute);
  const isPartial = data.kind === 'cloud' && pointsDrawn !== undefined && pointsDrawn < data.pointCount;
  const hasGaps = attribute && hasUncolored(attribute, attributesOf(data));
  if (data.kind === 'cloud' && flatColorOf(style)) return null;
  if (!scale && !hasLabels && !isPartial && !hasGaps) return null;

  const missing = tally?.missing ?? (drawn && data.kind === 'mesh' ? data.vertexCount - sum(drawn) : 0);
  const { tolerance } = attribute?.diverging ?? {};
  const hasUnseen =
    attribute && countsViews(attribute) && (tally ? tally.zeros > 0 : data.kind === 'mesh' && attribute.range[0] === 0);
  return (
    <figure className="legend" aria-label="Legend">
      {scale && ends && (
        <ScaleKey
          scale={scale}
          unit={unitSymbol(ATTRIBUTE_FIGURES[scale.name], layer.units)}
          ends={ends}
          counts={tally ? barsBetween(tally, ends) : drawn}
        />
      )}
      {hasLabels && <CategoryKey attribute={attribute} data={data} counts={tally?.counts ?? drawn} />}
      {tolerance !== undefined && <CategoryRow label={`Within ${rounded(tolerance)}`} color={WITHIN_TOLERANCE} />}
      {hasUnseen && <CategoryRow label="Never photographed" color={UNSEEN_COLOR} count={tally?.zeros} />}
      {hasGaps && <CategoryRow label="No colour" color={UNSEEN_COLOR} />}
      {missing > 0 && <CategoryRow label="No data" color={NO_DATA_COLOR} count={missing} />}
      {isCounting && <p className="muted">Counting…</p>}
      {isPartial && (
        <p className="muted">
          Showing {grouped(pointsDrawn)} of {grouped(data.pointCount)} points
        </p>
      )}
    </figure>
  );
}

interface ScaleKeyProps {
  scale: ColorScale;
  unit: string;
  ends: [number, number];
  counts?: number[];
}

function ScaleKey({ scale, unit, ends, counts }: ScaleKeyProps): ReactElement {
  const [low, high] = endsInWords(scale, ends);
  return (
    <>
      <figcaption>
        {scale.name}
        {unit && ` (${unit})`}
      </figcaption>
      {counts && <Histogram counts={counts} />}
      <div className="scale" style={{ background: cssGradient(scale.stopsBetween(ends)) }} />
      <div className="ends">
        <span>{low}</span>
        <span>{high}</span>
      </div>
    </>
  );
}

function Histogram({ counts }: { counts: number[] }): ReactElement {
  const most = Math.max(...counts);
  // A bin with anything in it gets a visible bar: the few worst errors are what people style for.
  const heightOf = (count: number): string => (count > 0 ? `max(1px, ${(100 * count) / most}%)` : '0');
  return (
    <div className="histogram" role="img" aria-label={`Histogram of ${counted(sum(counts), 'value')}`}>
      {[...counts.keys()].map((bin) => (
        <span key={bin} style={{ height: heightOf(counts[bin]) }} />
      ))}
    </div>
  );
}

interface CategoryKeyProps {
  attribute: Attribute;
  data: LayerData;
  /** A bin for each value from the attribute's least up. */
  counts?: number[];
}

function CategoryKey({ attribute, data, counts }: CategoryKeyProps): ReactElement {
  const [least, greatest] = attribute.range;
  const materials = labelsOf(data);
  const isDefects = attribute.name === DEFECTS;
  const present = Array.from({ length: greatest - least + 1 }, (_, bin) => least + bin).filter((value) =>
    counts ? counts[value - least] > 0 : (materials?.some(({ label }) => label === value) ?? true),
  );
  const listed: Category[] = isDefects
    ? DEFECT_CATEGORIES
    : present.slice(0, MAX_LISTED_CATEGORIES).map((value) => categoryOf(attribute, value, materials));
  return (
    <>
      <figcaption>{isDefects ? 'Vertices by defect' : attribute.name}</figcaption>
      {listed.map(({ value, label, color }) => (
        <CategoryRow key={value} label={label} color={color} count={counts && (counts[value - least] ?? 0)} />
      ))}
      {present.length > listed.length && <p className="muted">and {grouped(present.length - listed.length)} more</p>}
    </>
  );
}

function CategoryRow({ label, color, count }: { label: string; color: Rgb; count?: number }): ReactElement {
  return (
    <p className="category">
      <span className="swatch" style={{ background: cssColor(color) }} />
      {label} <span className="muted">{count !== undefined && grouped(count)}</span>
    </p>
  );
}
