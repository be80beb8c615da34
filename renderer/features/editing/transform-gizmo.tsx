import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { add, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';
import type { transform } from '../../../compute/tools/transform/declaration.ts';
import { motionOf, pivotOf } from '../../../compute/tools/transform/motion.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { useMeasures } from '../../panels/tools/use-measures.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { SelectField } from '../../widgets/field.tsx';
import { FacePicker } from './face-picker.tsx';
import { Gizmo, type GizmoMode, type GizmoPlacement } from './gizmo.ts';

const MODES: [GizmoMode, string][] = [
  ['translate', 'Move'],
  ['rotate', 'Rotate'],
  ['scale', 'Scale'],
];
const UNMOVED: { move: Vec3; rotate: Vec3; scale: number } = { move: [0, 0, 0], rotate: [0, 0, 0], scale: 1 };

export function TransformGizmo(props: ToolProps<typeof transform>): ReactElement | undefined {
  const { layer } = props.inputs;
  return layer && <Handles key={layer.id} {...props} layer={layer} />;
}

/** The handles and the numbers are two ways to the same values, and the layer is drawn where they would put it. */
function Handles({ layer, values, setValues, run }: ToolProps<typeof transform> & { layer: Layer }): ReactElement {
  const [mode, setMode] = useState<GizmoMode>('translate');
  const [gizmo, setGizmo] = useState<Gizmo>();
  const extent = useMeasures(layer.data);
  const pivot = pivotOf(extent, values);
  const follow = useEffectEvent(({ position, degrees, scale }: GizmoPlacement) => {
    const places = Math.max(0, Math.min(20, 4 - Math.floor(Math.log10(extent.diagonal || 1))));
    if (mode === 'translate')
      setValues({ move: subtract(position, pivot).map((value) => Number(value.toFixed(places))) });
    else if (mode === 'rotate') setValues({ rotate: degrees.map((value) => Number(value.toFixed(2))) });
    else if (scale > 0) setValues({ scale: Number(scale.toPrecision(4)), size: '' });
  });
  const reset = useEffectEvent(() => setValues({ ...UNMOVED, size: '', mirror: 'none', layFlat: '' }));
  useEffect(() => {
    const made = new Gizmo((placement) => follow(placement));
    setGizmo(made);
    return () => {
      made.dispose();
      reset();
    };
  }, []);
  useEffect(() => {
    const { move, rotate } = { ...UNMOVED, ...values };
    const motion = motionOf(extent, values);
    gizmo?.place(mode, { position: add(pivot, move), degrees: rotate, scale: motion.scale });
    viewer.objects.preview(layer.id, motion);
    return () => viewer.objects.preview(layer.id, undefined);
  });
  return (
    <>
      <SelectField
        label="Handles"
        help="What dragging the handles in the view does."
        value={mode}
        options={MODES}
        onChange={setMode}
      />
      {layer.data.kind === 'mesh' && <FacePicker layer={layer} shown={motionOf(extent, values)} run={run} />}
    </>
  );
}
