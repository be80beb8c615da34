import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { mainBoundsOf } from '../../../compute/display/cloud-sample.ts';
import { type Bounds, diagonalOf } from '../../../compute/geometry/bounds.ts';
import { squaredGap } from '../../../compute/geometry/cloud/chunk-spacing.ts';
import { boundsOf, type Layer, type LayerData } from '../../../compute/geometry/layer.ts';
import { vec3 } from '../../../compute/geometry/vector.ts';
import { boxBetween, boxRound } from '../../../compute/tools/crop/box.ts';
import { crop } from '../../../compute/tools/crop/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { setFormValues } from '../../panels/tools/use-tool-form.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { fromView, tidied, toView } from '../../viewport/pick-point.ts';
import { type SliceDrag, useViewStatus } from '../../viewport/view-status.ts';
import { CropHandles } from './crop-handles.tsx';

function setBox({ min, max }: Bounds): void {
  setFormValues(crop, { min, max });
}

/** A cloud's strays are left out. */
function fittedBox(data: LayerData, bounds: Bounds): Bounds {
  return boxRound(data.kind === 'cloud' ? mainBoundsOf(data) : bounds);
}

/** An open floor or ceiling is shown at the layer's own. */
function shownBox({ data, up }: Layer, min?: number[], max?: number[]): Bounds | undefined {
  const bounds = boundsOf(data);
  if (!bounds || !min || !max) return undefined;
  const [box, all] = [boxBetween(min, max, up), boxRound(bounds)];
  const closed = (end: 'min' | 'max'): Bounds['min'] =>
    vec3((axis) => (Number.isFinite(box[end][axis]) ? box[end] : all[end])[axis]);
  return { min: closed('min'), max: closed('max') };
}

/** Shows the form's box in the viewport for as long as the form is open. */
export function CropSettings({ inputs, values }: ToolProps<typeof crop>): ReactElement | undefined {
  const layer: Layer | undefined = inputs.cloud;
  const data = layer?.data;
  const layerId = layer?.id;
  // As text, so that the effects run only when the numbers change.
  const boxText = JSON.stringify((layer && shownBox(layer, values.min, values.max)) ?? null);
  const shown = useViewStatus((status) => status.crop?.box);
  const keepsOutside = values.outside === true;

  useEffect(() => {
    const box: Bounds | null = JSON.parse(boxText);
    if (box && layerId) useViewStatus.setState({ crop: { layerId, box, keepsOutside } });
    viewer.invalidate();
    return () => useViewStatus.setState({ crop: undefined });
  }, [boxText, layerId, keepsOutside]);

  // A box that is left over from a cloud somewhere else could not even be seen.
  useEffect(() => {
    const box = useViewStatus.getState().crop?.box;
    const bounds = data && boundsOf(data);
    if (box && bounds && squaredGap(box, bounds) > 0) setBox(fittedBox(data, bounds));
  }, [data]);

  // A rectangle in a slice sets the two sides that the slice shows.
  const onDragged = useEffectEvent<SliceDrag['onDragged']>((points, { across }, sliced) => {
    if (!layer || !shown) return;
    const [from, to] = [points[0], points[points.length - 1]].map((point) =>
      tidied(fromView(layer, toView(sliced, point)), diagonalOf(shown) || 1),
    );
    const corner = (end: 'min' | 'max'): Bounds['min'] =>
      vec3((axis) => (axis === across ? shown[end][axis] : Math[end](from[axis], to[axis])));
    setBox({ min: corner('min'), max: corner('max') });
  });
  useEffect(() => {
    useViewStatus.setState({ sliceDrag: { onDragged: (...drag) => onDragged(...drag) } });
    return () => useViewStatus.setState({ sliceDrag: undefined });
  }, []);

  const bounds = data && boundsOf(data);
  if (!bounds) return undefined;
  return (
    <>
      {shown && <CropHandles box={shown} setBox={setBox} />}
      <p className="muted">
        Drag the box's round handles to move its faces, and the square one to slide it.
        {data.kind === 'voxels' && ' Or drag a rectangle in a slice.'}
      </p>
      <div className="button-row">
        <button type="button" onClick={() => setBox(fittedBox(data, bounds))}>
          Fit the box to the {data.kind === 'cloud' ? 'cloud' : 'grid'}
        </button>
      </div>
    </>
  );
}
