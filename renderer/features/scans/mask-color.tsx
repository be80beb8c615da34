import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { scalarsOf } from '../../../compute/geometry/voxel-scalars.ts';
import { changeStyle } from '../../document/document.ts';
import { maskColorOf } from '../../viewport/flat-color.ts';
import { Field } from '../../widgets/field.tsx';

export function MaskColor({ layer }: { layer: Layer }): ReactElement | undefined {
  if (layer.data.kind !== 'voxels' || layer.colorBy || scalarsOf(layer.data)) return undefined;
  const hex = maskColorOf(layer.style).map((channel) => channel.toString(16).padStart(2, '0'));
  return (
    <Field label="Mask colour">
      {(id) => (
        <input
          id={id}
          type="color"
          value={`#${hex.join('')}`}
          onChange={({ target }) => changeStyle(layer, { color: target.value })}
        />
      )}
    </Field>
  );
}
