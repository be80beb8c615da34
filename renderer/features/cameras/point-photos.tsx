import { X } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import { coordinate, counted } from '../../../compute/core/wording.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { forgetPoint, isSameSet, lookThroughCamera, type PointViews, useCameras } from './camera-state.ts';

function PointMarker({ point }: { point: Vec3 }): ReactElement {
  const follow = useCallback(
    ({ style }: HTMLDivElement) =>
      viewer.onDraw(() => {
        const at = viewer.screenPointOf(point);
        const { left, top } = viewer.canvas.getBoundingClientRect();
        style.display = at ? 'block' : 'none';
        if (at) style.translate = `${at.clientX - left}px ${at.clientY - top}px`;
      }),
    [point],
  );
  return <div className="view-aid point-marker" ref={follow} />;
}

function headingOf({ answer }: PointViews): string {
  if (!answer) return 'Finding the photos…';
  const count = answer.indices.length;
  return count === 0 ? 'No photo sees this point' : `${counted(count, 'photo sees', 'photos see')} this point`;
}

export function PointPhotos({ pointViews }: { pointViews: PointViews }): ReactElement {
  const { layer, point, answer } = pointViews;
  const current = useCameras(({ looking }) =>
    looking && isSameSet(looking.layer.data, layer.data) ? looking.index : undefined,
  );
  return (
    <>
      <PointMarker point={point} />
      <section className="view-aid point-photos" aria-label="Photos of the point" aria-busy={!answer}>
        <header>
          <strong>{headingOf(pointViews)}</strong>
          <button type="button" className="icon" aria-label="Forget the point" onClick={forgetPoint}>
            <X size={15} />
          </button>
        </header>
        <p className="muted">{point.map(coordinate).join(', ')}</p>
        <ul>
          {answer?.indices.map((index) => (
            <li key={index}>
              <button
                type="button"
                className="quiet"
                aria-pressed={index === current}
                onClick={() => void lookThroughCamera(layer, index, answer.indices)}
              >
                {layer.data.cameras[index].name}
              </button>
            </li>
          ))}
        </ul>
        {answer && answer.hidden > 0 && (
          <p className="muted">Hidden behind other points in {counted(answer.hidden, 'photo')}.</p>
        )}
      </section>
    </>
  );
}
