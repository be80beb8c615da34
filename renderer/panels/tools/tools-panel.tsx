import { Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { TOOL_GROUPS, toolNamed } from '../../../compute/tools/registry.ts';
import { useToolExtras } from '../feature.ts';
import { ToolForm } from './tool-form.tsx';
import { useTools } from './tool-state.ts';

const SHELVES = new Map(TOOL_GROUPS.map(({ title, tools }) => [title, tools.filter(({ isUnlisted }) => !isUnlisted)]));

export function ToolsPanel(): ReactElement {
  const current = toolNamed(useTools((state) => state.current));
  const extras = useToolExtras();
  const shelf = [...SHELVES.values()].find((tools) => tools.includes(current)) ?? [];
  return (
    <div className="tools">
      <div className="tool-shelves" role="tablist" aria-label="Kind of tool">
        {[...SHELVES].map(([title, tools]) => (
          <button
            key={title}
            type="button"
            role="tab"
            aria-selected={tools === shelf}
            title={tools.map((tool) => tool.title).join(', ')}
            onClick={() => useTools.setState({ current: tools[0].name })}
          >
            {title}
          </button>
        ))}
      </div>
      <div className="tool-picker" role="radiogroup" aria-label="Tool">
        {shelf.map(({ name, title, summary }) => {
          const Icon = extras[name]?.icon ?? Wrench;
          return (
            <label key={name} title={summary}>
              <input
                type="radio"
                name="tool"
                checked={name === current.name}
                onChange={() => useTools.setState({ current: name })}
              />
              <Icon size={16} />
              {title}
            </label>
          );
        })}
      </div>
      <ToolForm key={current.name} tool={current} />
    </div>
  );
}
