import { type ReactElement, useEffect } from 'react';
import { Vector3 } from 'three';
import { rounded } from '../../../compute/core/wording.ts';
import { centreOf, diagonalOf } from '../../../compute/geometry/bounds.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { MeshData } from '../../../compute/geometry/mesh.ts';
import { add, scale, type Vec3 } from '../../../compute/geometry/vector.ts';
import { solidAngleSlice } from '../../../compute/tools/solid-angle-slice/declaration.ts';
import { startTool } from '../../document/tool-actions.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import type { ToolSlotProps } from '../feature.ts';
import { placeProbe, useProbe } from './probe.ts';
import { useObject } from './use-object.ts';

/** To the right of the object in the view. */
function startingPlace({ data }: Layer): Vec3 {
  const { bounds } = data as MeshData;
  const right = new Vector3().setFromMatrixColumn(viewer.orbit.camera.matrixWorld, 0).toArray();
  return add(centreOf(bounds), scale(right, diagonalOf(bounds) / 2));
}

/** The probe lasts as long as these do, and follows the form's object and measure. */
export function ExploreButtons({ inputs, values, setValues }: ToolSlotProps): ReactElement {
  const layer = useObject(inputs.mesh);
  const measure = String(values.measure ?? 'covered');
  const { probe, reading } = useProbe();
  useEffect(() => () => placeProbe(undefined), []);
  useEffect(() => {
    const current = useProbe.getState().probe;
    if (current) placeProbe(layer && { ...current, layer, measure });
  }, [layer, measure]);

  const angle = reading && reading.steradians > 0 && reading.steradians < 2 * Math.PI ? reading.steradians : undefined;
  const slice = (): void => {
    if (!layer) return;
    const position = probe?.at[layer.up === 'z' ? 2 : 1];
    void startTool(solidAngleSlice, [layer], { measure, ...(position !== undefined && { position }) });
  };
  return (
    <div className="button-row">
      <button
        type="button"
        title="A point to drag, which shows the solid angle from there"
        aria-pressed={probe !== undefined}
        disabled={!layer}
        onClick={() => placeProbe(probe || !layer ? undefined : { layer, at: startingPlace(layer), measure })}
      >
        Probe
      </button>
      <button
        type="button"
        title="Asks for the surface that passes through the probe"
        disabled={angle === undefined}
        onClick={() => angle && setValues({ angle: [Number(rounded(angle, 4))] })}
      >
        Use its angle
      </button>
      <button
        type="button"
        title="A level plane, through the probe or the object, coloured by solid angle"
        disabled={!layer}
        onClick={slice}
      >
        Slice
      </button>
    </div>
  );
}
