import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import { gridAxesOf } from '../../../compute/display/slices/slice-plane.ts';
import { paint } from '../../../compute/tools/paint/declaration.ts';
import { commitStroke } from '../../document/commit-stroke.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { useTools } from '../../panels/tools/tool-state.ts';
import { useBrushRadius } from '../../panels/tools/use-brush-radius.tsx';
import { useControlEntry } from '../../panels/tools/use-tool-form.ts';
import { fromView, tidied, toView } from '../../viewport/pick-point.ts';
import { isGrid, isScan } from '../../viewport/slices/sliced-layer.ts';
import { type SliceDrag, useViewStatus } from '../../viewport/view-status.ts';
import { Field, SelectField } from '../../widgets/field.tsx';

/** In voxels. */
const FIRST_RADIUS = 5;

export function PaintSettings({ inputs, values, setValues }: ToolProps<typeof paint>): ReactElement {
  const mask = [inputs.mask].find(isGrid);
  const suggested = mask ? rounded(FIRST_RADIUS * Math.min(...mask.data.voxelSize), 1) : '';
  const [radius, radiusField] = useBrushRadius(paint.name, mask, suggested);
  const [isBall, setBall] = useControlEntry<boolean>(paint.name, 'ball', false);
  const isChangingStep = useTools(({ editedId }) => editedId !== undefined);
  const { erase = false } = values;
  const materials = mask?.data.materials ?? [];
  const label = materials.find((material) => material.label === values.label)?.label;

  const onDragged = useEffectEvent<SliceDrag['onDragged']>((points, orientation, sliced) => {
    if (!mask || !radius) return undefined;
    const size = 10 * Math.min(...mask.data.voxelSize);
    return commitStroke(paint, mask.id, {
      strokes: points.flatMap((point) => [...tidied(fromView(mask, toView(sliced, point)), size), radius]),
      erase,
      slice: isBall ? 'none' : 'xyz'[gridAxesOf(mask.data)[orientation.across]],
      ...(label && { label }),
    });
  });
  useEffect(() => {
    if (!radius || isChangingStep) return undefined;
    useViewStatus.setState({ sliceDrag: { radius, onDragged: (...stroke) => onDragged(...stroke) } });
    return () => useViewStatus.setState({ sliceDrag: undefined });
  }, [radius, isChangingStep]);

  return (
    <>
      {materials.length > 0 && (
        <SelectField
          label="Label"
          value={String(label ?? '')}
          options={[
            ['', erase ? 'All' : 'The first'],
            ...materials.map((own) => [String(own.label), own.name] as const),
          ]}
          onChange={(chosen) => setValues({ label: chosen })}
        />
      )}
      {!isChangingStep && (
        <>
          {radiusField}
          <Field label="Ball" help="Reaches into the slices on both sides. Otherwise the brush is a disc in one slice.">
            {(id) => (
              <input id={id} type="checkbox" checked={isBall} onChange={({ target }) => setBall(target.checked)} />
            )}
          </Field>
          <p className="muted">
            Drag in a slice{isScan(mask) && ' to begin a new mask'}. Each stroke is one undo step. Shift moves the
            crosshair.
          </p>
        </>
      )}
    </>
  );
}
