import { Slice } from 'lucide-react';
import type { ReactElement } from 'react';
import { vectorsIn } from '../../../compute/geometry/vector.ts';
import type { section } from '../../../compute/tools/section/declaration.ts';
import type { Feature, ToolProps } from '../../panels/feature.ts';
import { PointPicker } from '../../panels/tools/point-pickers.tsx';

const PROMPTS = [
  'Click points in the view to draw a line, or give a plane above.',
  'Click where the line goes next.',
  'Click to lengthen the line.',
];

function LinePicker({
  inputs: { model },
  values: { line = [] },
  setValues,
}: ToolProps<typeof section>): ReactElement | undefined {
  if (!model) return undefined;
  return (
    <PointPicker
      layer={model}
      lines={[vectorsIn(line)]}
      labelOf={(_, point) => String(point + 1)}
      prompt={PROMPTS[Math.min(2, line.length / 3)]}
      onPicked={(point) => setValues({ line: [...line, ...point] })}
      onClear={() => setValues({ line: [] })}
    />
  );
}

export const feature: Feature = {
  tools: { section: { icon: Slice, Settings: LinePicker } },
};
