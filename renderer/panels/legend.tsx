import type { ReactElement } from 'react';
import { coordinate, grouped } from '../../compute/core/wording.ts';
import { mainBoundsOf } from '../../compute/display/cloud-sample.ts';
import { SCALE_STOPS, usesScale } from '../../compute/display/colors.ts';
import { attributesOf, type Layer } from '../../compute/geometry/layer.ts';
import { viewer } from '../viewport/editor-viewer.ts';

const GRADIENT = `linear-gradient(to right, ${SCALE_STOPS.map((stop) => `rgb(${stop.join(' ')})`).join(', ')})`;

/** The name and the ends of the colour scale that a layer is drawn with, if any. */
function scaleOf({ data, colorBy, up }: Layer): [string, number[]] | undefined {
  const attribute = attributesOf(data).find(({ name }) => name === colorBy);
  if (attribute) {
    const { name, range, scaling } = attribute;
    return usesScale(attribute)
      ? [name, range.map((end) => end * (scaling?.scale[0] ?? 1) + (scaling?.offset[0] ?? 0))]
      : undefined;
  }
  if (data.kind !== 'cloud' || !data.bounds) return undefined;
  const { min, max } = mainBoundsOf(data);
  return ['height', [min, max].map((corner) => corner[up === 'y' ? 1 : 2])];
}

export function Legend({ layer }: { layer: Layer }): ReactElement | null {
  const scale = scaleOf(layer);
  const points = layer.data.kind === 'cloud' ? layer.data.pointCount : 0;
  if (!scale && points <= viewer.maxPoints) return null;
  return (
    <figure className="legend" aria-label="Legend">
      {scale && (
        <>
          <figcaption>{scale[0]}</figcaption>
          <div className="scale" style={{ background: GRADIENT }} />
          <div className="ends">
            <span>{coordinate(scale[1][0])}</span>
            <span>{coordinate(scale[1][1])}</span>
          </div>
        </>
      )}
      {points > viewer.maxPoints && (
        <p className="muted">
          Showing {grouped(viewer.maxPoints)} of {grouped(points)} points
        </p>
      )}
    </figure>
  );
}
