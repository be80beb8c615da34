import { type ReactElement, useEffect, useState } from 'react';
import { DRAIN_PER_WALL } from '../../../compute/algorithms/hollow/defaults.ts';
import { length, subtract, type Vec3, vectorsIn } from '../../../compute/geometry/vector.ts';
import { hollow } from '../../../compute/tools/hollow/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { setFormValues } from '../../panels/tools/use-tool-form.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { tidied } from '../../viewport/pick-point.ts';
import { CutPreview } from './cut-preview.ts';

function pointsIn(listed: string): Vec3[] {
  return vectorsIn(listed ? listed.split(',').map(Number) : []);
}

/** A click on the solid adds a hole to the form, or takes away the one that is there. */
export function DrainPicker({ values }: ToolProps<typeof hollow>): ReactElement {
  const [isPlacing, setPlacing] = useState(false);
  const listed = String(values.drainAt ?? '');
  const radius = (values.drainDiameter ?? DRAIN_PER_WALL * (values.wall ?? 0)) / 2;
  const isActive = isPlacing && radius > 0;

  useEffect(() => {
    if (!isActive) return undefined;
    const points = pointsIn(listed);
    const preview = new CutPreview();
    for (const point of points) preview.addBall(point, radius);
    const stop = viewer.onClick(async (event) => {
      const hit = await viewer.pick(event, ({ data }) => hollow.inputs[0].kinds.includes(data.kind));
      if (!hit) return;
      const others = points.filter((point) => length(subtract(point, hit.point)) > radius);
      setFormValues(hollow, {
        drainAt: (others.length < points.length ? others : [...points, tidied(hit.point, radius)]).flat(),
      });
    });
    return () => {
      stop();
      preview.clear();
    };
  }, [isActive, listed, radius]);

  return (
    <>
      <div className="button-row">
        <button type="button" aria-pressed={isActive} disabled={!(radius > 0)} onClick={() => setPlacing(!isPlacing)}>
          Place holes
        </button>
        <button type="button" disabled={listed === ''} onClick={() => setFormValues(hollow, { drainAt: [] })}>
          Clear holes
        </button>
      </div>
      {isActive && <p className="muted">Click the solid to add a hole, or a hole to take it away.</p>}
    </>
  );
}
