import { Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { useToolExtras } from '../feature.ts';
import { shelvesFor, suits } from './suited-tools.ts';
import { ToolForm } from './tool-form.tsx';
import { useTools } from './tool-state.ts';

export function ToolsPanel(): ReactElement {
  const current = toolNamed(useTools((state) => state.current));
  const extras = useToolExtras();
  const layer = useDocument(selectedLayer);
  const shelves = shelvesFor(layer);
  const opened = useTools((state) => state.shelf);
  const holding = shelves.filter(({ tools }) => tools.includes(current));
  const shown = holding.find(({ title }) => title === opened) ?? holding[0];
  return (
    <div className="tools">
      <div className="tool-shelves" role="tablist" aria-label="Kind of tool">
        {shelves.map(({ title, tools, suited }) => (
          <button
            key={title}
            type="button"
            role="tab"
            className={suited === 0 ? 'unsuited' : undefined}
            aria-selected={title === shown?.title}
            title={tools.map((tool) => tool.title).join(', ')}
            onClick={() => useTools.setState({ current: tools[0].name, shelf: title })}
          >
            {title}
          </button>
        ))}
      </div>
      <div className="tool-picker" role="radiogroup" aria-label="Tool">
        {shown?.tools.map((tool) => {
          const { name, title, summary } = tool;
          const Icon = extras[name]?.icon ?? Wrench;
          return (
            <label key={name} title={summary} className={layer && !suits(tool, layer) ? 'unsuited' : undefined}>
              <input
                type="radio"
                name="tool"
                checked={name === current.name}
                onChange={() => useTools.setState({ current: name, shelf: shown.title })}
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
