import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { TOOLS } from '../../compute/tools/registry.ts';
import { selectLayer, useDocument } from '../document/document.ts';
import { useTools } from '../panels/tools/tool-state.ts';
import { openModally } from '../widgets/modal.ts';
import { askInDialog } from './app-state.ts';

interface Choice {
  label: string;
  detail: string;
  run: () => void;
}

function allChoices(commands: Choice[]): Choice[] {
  return [
    ...TOOLS.filter(({ isUnlisted }) => !isUnlisted).map(({ name, title, summary }) => ({
      label: title,
      detail: summary,
      run: () => useTools.setState({ current: name }),
    })),
    ...commands,
    ...useDocument
      .getState()
      .layers.map(({ id, name }) => ({ label: name, detail: 'Select this layer', run: () => selectLayer(id) })),
  ];
}

/** Those whose label has every typed word, then those whose description makes up the rest. */
function matching(choices: Choice[], query: string): Choice[] {
  const has = (text: string): boolean =>
    query
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.toLowerCase().includes(word));
  return [
    ...new Set([
      ...choices.filter(({ label }) => has(label)),
      ...choices.filter(({ label, detail }) => has(`${label} ${detail}`)),
    ]),
  ];
}

/** Offers the tools and the layers, and the commands that apply now. */
export async function showPalette(commands: Choice[]): Promise<void> {
  const choice = await askInDialog<Choice>((take) => <PaletteDialog all={allChoices(commands)} take={take} />);
  choice?.run();
}

function PaletteDialog({ all, take }: { all: Choice[]; take: (choice?: Choice) => void }): ReactElement {
  const [{ query, at }, setSearch] = useState({ query: '', at: 0 });
  const choices = matching(all, query);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setSearch({ query, at: Math.max(0, Math.min(choices.length - 1, at + step)) });
    else if (event.key === 'Enter') take(choices[at]);
    else return;
    event.preventDefault();
  };
  return (
    <dialog ref={openModally} className="palette" aria-label="Command palette" onClose={() => take()}>
      <input
        type="text"
        aria-label="Search"
        placeholder="Type a tool, a command or a layer"
        value={query}
        onChange={({ target }) => setSearch({ query: target.value, at: 0 })}
        onKeyDown={onKeyDown}
      />
      <div role="listbox" aria-label="Matches">
        {choices.map((choice, index) => (
          <button
            key={choice.label + choice.detail}
            ref={index === at ? (button) => void button?.scrollIntoView({ block: 'nearest' }) : undefined}
            type="button"
            role="option"
            className="quiet"
            tabIndex={-1}
            aria-selected={index === at}
            onClick={() => take(choice)}
          >
            {choice.label} <span className="muted">{choice.detail}</span>
          </button>
        ))}
      </div>
      {choices.length === 0 && <p className="muted">Nothing matches.</p>}
    </dialog>
  );
}
