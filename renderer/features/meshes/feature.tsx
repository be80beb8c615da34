import {
  Bandage,
  BrushCleaning,
  Diff,
  Grip,
  Stamp,
  Stethoscope,
  Triangle,
  TriangleDashed,
  Ungroup,
  Waves,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeStyle } from '../../document/document.ts';
import type { Feature } from '../../panels/feature.ts';
import { Field } from '../../widgets/field.tsx';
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
          value={Number(layer.style?.opacity ?? 1)}
          onChange={({ target }) => changeStyle(layer, { opacity: target.valueAsNumber })}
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
    bake: { icon: Stamp },
    compare: {
      icon: Diff,
      summaryFacts: ['withinTolerance', 'hausdorff', 'mean', 'rms', 'lowest', 'highest', 'noData'],
    },
    clean: { icon: BrushCleaning },
    repair: { icon: Bandage },
    smooth: { icon: Waves },
    remesh: { icon: Triangle },
    split: { icon: Ungroup },
    health: { icon: Stethoscope },
    sample: { icon: Grip },
  },
  LayerSection: Opacity,
};
