import type { ReactElement } from 'react';
import { vectorsIn } from '../../../compute/geometry/vector.ts';
import { islands } from '../../../compute/tools/islands/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { PointPicker } from '../../panels/tools/point-pickers.tsx';
import { useTools } from '../../panels/tools/tool-state.ts';

export function IslandPicker({
  inputs: { mask },
  values,
  setValues,
}: ToolProps<typeof islands>): ReactElement | undefined {
  const isPicking = useTools(({ forms }) => forms[islands.name]?.alternative === 'at');
  if (!mask) return undefined;
  if (!isPicking) {
    return (
      <button type="button" onClick={() => setValues({ at: [] })}>
        Choose by clicking
      </button>
    );
  }
  const { at = [], remove } = values;
  // The points that made this mask have done their work, and may no longer lie in it.
  const isSpent = mask.made.type === 'tool' && String(mask.made.parameters.at) === String(at);
  const points = isSpent || at.length % 3 !== 0 ? [] : vectorsIn(at);
  return (
    <PointPicker
      layer={mask}
      lines={points.map((point) => [point])}
      labelOf={(index) => String(index + 1)}
      prompt={`Click each island to ${remove ? 'remove' : 'keep'}.`}
      onPicked={(point) => setValues({ at: [...points, point].flat() })}
      onClear={() => setValues({ at: [] })}
    />
  );
}
