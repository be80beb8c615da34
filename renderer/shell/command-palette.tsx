import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { TOOLS } from '../../compute/tools/registry.ts';
import { COMMANDS, type CommandId } from '../../electron/contract/commands.ts';
import { selectLayer, useDocument } from '../document/document.ts';
import { useTools } from '../panels/tools/tool-state.ts';
import { openModally } from '../widgets/modal.ts';
import { actionsFor, runCommand, shortcutOf } from './commands.ts';
import { usePalette } from './palette-state.ts';

interface Choice {
  label: string;
  detail: string;
  run: () => void;
}

function allChoices(): Choice[] {
  const state = useDocument.getState();
  const actions = actionsFor(state);
  const commands = (Object.keys(COMMANDS) as CommandId[]).filter((id) => actions[id] && id !== 'palette');
  return [
    ...TOOLS.filter(({ isUnlisted }) => !isUnlisted).map(({ name, title, summary }) => ({
      label: title,
      detail: summary,
      run: () => useTools.setState({ current: name }),
    })),
    ...commands.map((id) => ({ label: COMMANDS[id].label, detail: shortcutOf(id) ?? '', run: () => runCommand(id) })),
    ...state.layers.map(({ id, name }) => ({ label: name, detail: 'Select this layer', run: () => selectLayer(id) })),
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

export function CommandPalette(): ReactElement | undefined {
  return usePalette().isOpen ? <PaletteDialog /> : undefined;
}

function PaletteDialog(): ReactElement {
  const [{ query, at }, setSearch] = useState({ query: '', at: 0 });
  const choices = matching(allChoices(), query);
  const close = (): void => usePalette.setState({ isOpen: false });
  const take = (choice: Choice | undefined): void => {
    close();
    choice?.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setSearch({ query, at: Math.max(0, Math.min(choices.length - 1, at + step)) });
    else if (event.key === 'Enter') take(choices[at]);
    else return;
    event.preventDefault();
  };
  return (
    <dialog ref={openModally} className="palette" aria-label="Command palette" onClose={close}>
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
