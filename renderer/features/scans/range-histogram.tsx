import { type PointerEvent, type ReactElement, useEffect, useRef } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { spreadOfValues } from '../../viewport/slices/slice-painter.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { useAwaited } from '../../widgets/use-awaited.ts';

/** In pixels: how near a press must be to an open end of the range to take hold of it. */
const GRIP = 8;

type End = 'min' | 'max';

interface RangeHistogramProps {
  layer: Layer;
  attribute: Attribute;
  min?: number;
  max?: number;
  /** Without a value, that end is open. */
  onChange(end: End, value: number | undefined): void;
  /** Off once the range has been applied, when the tint would only discolour the result. */
  hasPreview: boolean;
}

/** A histogram with a range whose ends can be dragged. The voxels in the range are tinted in the slices. */
export function RangeHistogram({
  layer,
  attribute,
  min,
  max,
  onChange,
  hasPreview,
}: RangeHistogramProps): ReactElement {
  const spread = useAwaited(attribute, spreadOfValues);
  const held = useRef<End>(undefined);
  const isSet = min !== undefined || max !== undefined;
  useEffect(() => {
    if (!isSet || !hasPreview) return undefined;
    const range: [number, number] = [min ?? -Infinity, max ?? Infinity];
    useViewStatus.setState({ rangePreview: { layer, attribute, range } });
    return () => useViewStatus.setState({ rangePreview: undefined });
  }, [layer, attribute, min, max, isSet, hasPreview]);
  if (!spread) return <figure className="range-histogram" aria-busy />;

  const {
    counts,
    range: [low, high],
  } = spread;
  const fractionOf = (value: number): number => Math.max(0, Math.min(1, (value - low) / (high - low)));
  const [left, right] = [fractionOf(min ?? low), fractionOf(max ?? high)];
  const pointedAt = ({ clientX, currentTarget }: PointerEvent): number =>
    (clientX - currentTarget.getBoundingClientRect().left) / currentTarget.clientWidth;
  const drag = (event: PointerEvent): void => {
    const [end, at] = [held.current, pointedAt(event)];
    if (!end) return;
    const step = 10 ** Math.floor(Math.log10((high - low) / 200));
    const value = Number((step * Math.round((low + at * (high - low)) / step)).toPrecision(12));
    if (end === 'min') onChange(end, at <= 0 ? undefined : Math.min(value, max ?? high));
    else onChange(end, at >= 1 ? undefined : Math.max(value, min ?? low));
  };
  const press = (event: PointerEvent): void => {
    const at = pointedAt(event);
    const isAtMax = max === undefined ? (1 - at) * event.currentTarget.clientWidth < GRIP : at > (left + right) / 2;
    held.current = isAtMax ? 'max' : 'min';
    event.currentTarget.setPointerCapture(event.pointerId);
    drag(event);
  };
  // Air and soft tissue outnumber bone and vessels a thousand times, so the bars follow the counts' logarithms.
  const tallest = Math.log1p(Math.max(...counts)) || 1;
  const bars = counts.map((count, bin) => `V${1 - Math.log1p(count) / tallest}H${(bin + 1) / counts.length}`).join('');
  return (
    <figure className="range-histogram">
      <svg
        viewBox="0 0 1 1"
        preserveAspectRatio="none"
        role="img"
        onPointerDown={press}
        onPointerMove={drag}
        onLostPointerCapture={() => Object.assign(held, { current: undefined })}
      >
        <title>Histogram of the values, on a logarithmic scale. Drag to set the range.</title>
        <path d={`M0,1${bars}V1`} />
        {isSet && <rect x={left} width={Math.max(0, right - left)} y={-1} height={3} />}
      </svg>
      <figcaption className="muted">
        <span>{rounded(low, 4)}</span>
        <span>{rounded(high, 4)}</span>
      </figcaption>
    </figure>
  );
}
