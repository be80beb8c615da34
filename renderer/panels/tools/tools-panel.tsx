import { Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { TOOL_GROUPS, TOOLS, toolNamed } from '../../../compute/tools/registry.ts';
import { useToolExtras } from '../feature.ts';
import { ToolForm } from './tool-form.tsx';
import { useTools } from './tool-state.ts';

export function ToolsPanel(): ReactElement {
  const current = toolNamed(useTools((state) => state.current));
  const extras = useToolExtras();
  const shelves = new Map(
    TOOL_GROUPS.map(({ title, tools }) => [
      title,
      [...tools.filter(({ isUnlisted }) => !isUnlisted), ...TOOLS.filter(({ name }) => extras[name]?.alsoOn === title)],
    ]),
  );
  const opened = useTools((state) => state.shelf);
  const home = TOOL_GROUPS.find(({ tools }) => tools.includes(current))?.title;
  const shown = [opened, home].find((title) => shelves.get(title ?? '')?.includes(current));
  const shelf = shelves.get(shown ?? '') ?? [];
  return (
    <div className="tools">
      <div className="tool-shelves" role="tablist" aria-label="Kind of tool">
        {[...shelves].map(([title, tools]) => (
          <button
            key={title}
            type="button"
            role="tab"
            aria-selected={tools === shelf}
            title={tools.map((tool) => tool.title).join(', ')}
            onClick={() => useTools.setState({ current: tools[0].name, shelf: title })}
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
                onChange={() => useTools.setState({ current: name, shelf: shown })}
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
