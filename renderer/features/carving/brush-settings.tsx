import { type ReactElement, useEffect, useRef } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { carve } from '../../../compute/tools/carve/declaration.ts';
import { fractionOfSize } from '../../../compute/tools/shared/solid-parameters.ts';
import { commitStroke } from '../../document/commit-stroke.ts';
import type { ToolSlotProps } from '../../panels/feature.ts';
import { useBrushRadius } from '../../panels/tools/use-brush-radius.tsx';
import { useMeasures } from '../../panels/tools/use-measures.ts';
import { useControlEntry } from '../../panels/tools/use-tool-form.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { Field } from '../../widgets/field.tsx';
import { Brush, type BrushHost } from './brush.ts';

export function BrushSettings({ inputs }: ToolSlotProps): ReactElement {
  const [isOn, setOn] = useControlEntry<boolean>('carve', 'brush', true);
  const layer: Layer | undefined = inputs.solid;
  const measures = useMeasures(layer?.data);
  const suggested = layer ? String(fractionOfSize(0.04)(layer.data, measures)) : '';
  const [radius, radiusField] = useBrushRadius('carve', layer, suggested);
  const layerId = layer?.visible && layer.data.kind === 'voxels' ? layer.id : undefined;
  // The brush must outlast a change of layer, which a stroke causes while the next is being drawn.
  const setting = useRef<ReturnType<BrushHost['setting']>>(undefined);
  setting.current = layerId && radius ? { layerId, radius } : undefined;

  useEffect(() => {
    if (!isOn) return undefined;
    const brush = new Brush({
      setting: () => setting.current,
      commit: (id, strokes) => commitStroke(carve, id, { strokes }),
    });
    const leave = (): void => brush.hover(undefined);
    const release = viewer.capturePointer(brush);
    viewer.canvas.addEventListener('pointerleave', leave);
    return () => {
      viewer.canvas.removeEventListener('pointerleave', leave);
      release();
      leave();
    };
  }, [isOn]);

  return (
    <>
      <Field label="Brush" help="Carves where you drag over the solid. Each stroke is one undo step.">
        {(id) => <input id={id} type="checkbox" checked={isOn} onChange={({ target }) => setOn(target.checked)} />}
      </Field>
      {isOn && (
        <>
          {radiusField}
          <p className="muted">{hintFor(layer)}</p>
        </>
      )}
    </>
  );
}

function hintFor(layer: Layer | undefined): string {
  if (layer?.data.kind !== 'voxels') return 'The brush works on voxels: run Voxelize with Solid on first.';
  return layer.visible
    ? 'Drag on the solid to carve it, and beside it to turn the view.'
    : `Show ${layer.name} to carve it.`;
}
