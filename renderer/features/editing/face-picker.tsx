import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { inverseOf, moved, type Similarity } from '../../../compute/geometry/motion/similarity.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import type { ToolSlotProps } from '../../panels/feature.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

interface Props extends Pick<ToolSlotProps, 'run'> {
  layer: Layer;
  /** Where the layer is drawn while the form is filled in. */
  shown: Similarity;
}

/** The next click on the mesh lays it on that face. */
export function FacePicker({ layer, shown, run }: Props): ReactElement {
  const [isPicking, setPicking] = useState(false);
  const layOn = useEffectEvent((point: Vec3) => {
    setPicking(false);
    run?.({ layFlat: moved(inverseOf(shown), point), rotate: [0, 0, 0], move: [0, 0, 0] });
  });
  useEffect(() => {
    if (!isPicking) return undefined;
    return viewer.onClick(async (event) => {
      const hit = await viewer.pick(event, ({ id }) => id === layer.id);
      if (hit) layOn(hit.point);
    });
  }, [isPicking, layer.id]);
  return (
    <>
      <div className="button-row">
        <button type="button" aria-pressed={isPicking} disabled={!run} onClick={() => setPicking(!isPicking)}>
          Lay flat on a face
        </button>
      </div>
      {isPicking && (
        <p className="muted" role="status">
          Click the face that is to lie on the plate.
        </p>
      )}
    </>
  );
}
