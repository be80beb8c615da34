import { BrushCleaning, Diff, Grip, Stethoscope, TriangleDashed } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeLook } from '../../document/document.ts';
import { Field } from '../../widgets/field.tsx';
import type { Feature } from '../feature.ts';
import { DecimateResultActions, isPreview, QuickPreview } from './decimate-extras.tsx';

function Opacity({ layer }: { layer: Layer }): ReactElement | undefined {
  if (layer.data.kind !== 'mesh') return undefined;
  return (
    <Field label="Opacity">
      {(id) => (
        <input
          id={id}
          type="range"
          min={0.05}
          max={1}
          step={0.05}
          value={Number(layer.look?.opacity ?? 1)}
          onChange={({ target }) => changeLook(layer, { opacity: target.valueAsNumber })}
        />
      )}
    </Field>
  );
}

export const feature: Feature = {
  tools: {
    decimate: {
      icon: TriangleDashed,
      goesBackFrom: isPreview,
      Buttons: QuickPreview,
      Result: DecimateResultActions,
    },
    compare: { icon: Diff },
    clean: { icon: BrushCleaning },
    health: { icon: Stethoscope },
    sample: { icon: Grip },
  },
  LayerSection: Opacity,
};
