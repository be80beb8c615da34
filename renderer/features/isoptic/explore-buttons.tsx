import { type ReactElement, useMemo, useState } from 'react';
import { Vector3 } from 'three';
import { rounded } from '../../../compute/core/wording.ts';
import { centreOf, diagonalOf } from '../../../compute/geometry/bounds.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { MeshData } from '../../../compute/geometry/mesh.ts';
import { add, scale, type Vec3 } from '../../../compute/geometry/vector.ts';
import type { isoptic } from '../../../compute/tools/isoptic/declaration.ts';
import { solidAngleSlice } from '../../../compute/tools/solid-angle-slice/declaration.ts';
import { startTool } from '../../document/tool-actions.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { OverView } from '../../viewport/over-view.ts';
import { useReading } from './probe.ts';
import { ProbeOverlay } from './probe-overlay.tsx';
import { useObject } from './use-object.ts';

/** To the right of the object in the view. */
function startingPlace({ data }: Layer): Vec3 {
  const { bounds } = data as MeshData;
  const right = new Vector3().setFromMatrixColumn(viewer.orbit.camera.matrixWorld, 0).toArray();
  return add(centreOf(bounds), scale(right, diagonalOf(bounds) / 2));
}

/** The probe lasts as long as these buttons do, and follows the form's object and measure. */
export function ExploreButtons({ inputs, values, setValues }: ToolProps<typeof isoptic>): ReactElement {
  const layer = useObject(inputs.mesh);
  const { measure = 'covered' } = values;
  const [at, setAt] = useState<Vec3>();
  const probe = useMemo(() => layer && at && { layer, at, measure }, [layer, at, measure]);
  const reading = useReading(probe, () => setAt(undefined));

  const angle = reading && reading.steradians > 0 && reading.steradians < 2 * Math.PI ? reading.steradians : undefined;
  const slice = (): void => {
    if (!layer) return;
    const position = probe?.at[layer.up === 'z' ? 2 : 1];
    void startTool(solidAngleSlice, [layer], { measure, ...(position !== undefined && { position }) });
  };
  return (
    <div className="button-row">
      <OverView>{probe && <ProbeOverlay probe={probe} reading={reading} onMove={setAt} />}</OverView>
      <button
        type="button"
        title="A point to drag, which shows the solid angle from there"
        aria-pressed={probe !== undefined}
        disabled={!layer}
        onClick={() => setAt(probe || !layer ? undefined : startingPlace(layer))}
      >
        Angle probe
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
