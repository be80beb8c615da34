import {
  Boxes,
  BrushCleaning,
  Diff,
  Grip,
  type LucideIcon,
  ScanEye,
  Stethoscope,
  TriangleDashed,
  Wrench,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { TOOLS, toolNamed } from '../../../compute/tools/registry.ts';
import { ToolForm } from './tool-form.tsx';
import { useTools } from './tool-state.ts';

const ICONS: Record<string, LucideIcon | undefined> = {
  voxelize: Boxes,
  decimate: TriangleDashed,
  compare: Diff,
  clean: BrushCleaning,
  health: Stethoscope,
  sample: Grip,
  occlusion: ScanEye,
};

export function ToolsPanel(): ReactElement {
  const current = useTools((state) => state.current);
  return (
    <div className="tools">
      <div className="tool-picker" role="radiogroup" aria-label="Tool">
        {TOOLS.map(({ name, title, summary }) => {
          const Icon = ICONS[name] ?? Wrench;
          return (
            <label key={name} title={summary}>
              <input
                type="radio"
                name="tool"
                checked={name === current}
                onChange={() => useTools.setState({ current: name })}
              />
              <Icon size={16} />
              {title}
            </label>
          );
        })}
      </div>
      <ToolForm key={current} tool={toolNamed(current)} />
    </div>
  );
}
