import { type ReactElement, useEffect } from 'react';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import type { drill } from '../../../compute/tools/drill/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { EndsPicker } from '../../panels/tools/point-pickers.tsx';
import { toView } from '../../viewport/pick-point.ts';
import { CutPreview } from './cut-preview.ts';

export function HolePicker({ inputs, values, setValues }: ToolProps<typeof drill>): ReactElement | undefined {
  const { solid } = inputs;
  // As text, so that the effect runs only when the numbers change.
  const hole = JSON.stringify([values.from, values.to, values.diameter]);
  useEffect(() => {
    const [from, to, diameter]: [Vec3 | null, Vec3 | null, number | null] = JSON.parse(hole);
    if (!solid || !from || !to || !diameter) return undefined;
    const preview = new CutPreview();
    preview.addTube(toView(solid, from), toView(solid, to), diameter / 2);
    return () => preview.clear();
  }, [solid, hole]);
  return (
    solid && (
      <EndsPicker
        layer={solid}
        values={values}
        setValues={setValues}
        labels={['Entry', 'Tip']}
        prompts={['Click where the drill enters.', 'Click where its tip stops: in a slice, or on the far side.']}
        isJoined
      />
    )
  );
}
