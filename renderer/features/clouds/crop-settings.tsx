import { type ReactElement, useEffect } from 'react';
import { mainBoundsOf } from '../../../compute/display/cloud-sample.ts';
import type { Bounds } from '../../../compute/geometry/bounds.ts';
import { squaredGap } from '../../../compute/geometry/cloud/chunk-spacing.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { vec3 } from '../../../compute/geometry/vector.ts';
import { boxBetween, boxRound } from '../../../compute/tools/crop/box.ts';
import { crop } from '../../../compute/tools/crop/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { setFormValues } from '../../panels/tools/use-tool-form.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { CropHandles } from './crop-handles.tsx';

function setBox({ min, max }: Bounds): void {
  setFormValues(crop, { min, max });
}

/** An open floor or ceiling is shown at the cloud's own. */
function shownBox({ data, up }: Layer, min?: number[], max?: number[]): Bounds | undefined {
  if (data.kind !== 'cloud' || !data.bounds || !min || !max) return undefined;
  const [box, all] = [boxBetween(min, max, up), boxRound(data.bounds)];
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
    if (box && data?.kind === 'cloud' && data.bounds && squaredGap(box, data.bounds) > 0)
      setBox(boxRound(mainBoundsOf(data)));
  }, [data]);

  if (data?.kind !== 'cloud' || !data.bounds) return undefined;
  return (
    <>
      {shown && <CropHandles box={shown} setBox={setBox} />}
      <p className="muted">Drag the box's round handles to move its faces, and the square one to slide it.</p>
      <div className="button-row">
        <button type="button" onClick={() => setBox(boxRound(mainBoundsOf(data)))}>
          Fit the box to the cloud
        </button>
      </div>
    </>
  );
}
