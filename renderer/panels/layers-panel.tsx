import { Eye, EyeOff, Trash2, TriangleAlert } from 'lucide-react';
import type { KeyboardEvent, MouseEvent, ReactElement } from 'react';
import { sizeInWords } from '../../compute/geometry/layer.ts';
import { deleteLayers, selectedLayers, selectLayer, showLayers, useDocument } from '../document/document.ts';
import { repeatedName, type TreeRow, treeOf } from '../document/layer-tree.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { viewOf } from '../viewport/kinds.ts';

const INDENT_PIXELS = 10;
/** A long run of edits must leave room for its names. */
const MAX_INDENTS = 6;

type Modifiers = Pick<MouseEvent, 'shiftKey' | 'ctrlKey' | 'metaKey'>;

/** Shift takes the rows from the first that was chosen, and Ctrl adds or drops one. */
function choose(rows: TreeRow[], id: string, { shiftKey, ctrlKey, metaKey }: Modifiers): void {
  const chosen = selectedLayers(useDocument.getState()).map((layer) => layer.id);
  const ids = rows.map(({ layer }) => layer.id);
  if (shiftKey && chosen.length > 0) {
    const [from, to] = [ids.indexOf(chosen[0]), ids.indexOf(id)];
    selectLayer(id, from <= to ? ids.slice(from, to + 1) : ids.slice(to, from + 1).reverse());
  } else if (ctrlKey || metaKey) {
    const group = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
    selectLayer(group.at(-1) ?? id, group);
  } else selectLayer(id);
}

export function LayersPanel(): ReactElement {
  const state = useDocument();
  const rows = treeOf(state);
  if (rows.length === 0)
    return <p className="panel muted">Each file that you open, and each result, becomes a layer.</p>;
  return (
    <ul className="panel layers" aria-label="Layers">
      {rows.map((row, index) => (
        <LayerRow key={row.layer.id} rows={rows} index={index} />
      ))}
    </ul>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

function LayerRow({ rows, index }: { rows: TreeRow[]; index: number }): ReactElement {
  const state = useDocument();
  const { layer, depth } = rows[index];
  const { id, name, visible, data, made } = layer;
  const chosen = selectedLayers(state);
  const affected = chosen.includes(layer) ? chosen : [layer];
  const KindIcon = viewOf(data).icon;
  const repeated = repeatedName(rows[index]);
  const toggleLabel = `${visible ? 'Hide' : 'Show'} ${name}`;
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.key === 'Delete' || event.key === 'Backspace') deleteLayers(affected);
    const next = index + ({ ArrowUp: -1, ArrowDown: 1 }[event.key] ?? Number.NaN);
    if (!rows[next]) return;
    event.preventDefault();
    choose(rows, rows[next].layer.id, event);
    event.currentTarget.closest('ul')?.querySelectorAll<HTMLElement>('.layer')[next].focus();
  };
  return (
    <li
      ref={id === state.selectedId ? reveal : undefined}
      aria-current={chosen.includes(layer)}
      className={visible ? undefined : 'hidden-layer'}
    >
      <button
        type="button"
        className="icon"
        aria-label={toggleLabel}
        title={toggleLabel}
        onClick={() => showLayers(affected, !visible)}
      >
        {visible ? <Eye size={15} /> : <EyeOff size={15} />}
      </button>
      <button
        type="button"
        className={depth > 0 ? 'layer derived' : 'layer'}
        style={{ marginLeft: INDENT_PIXELS * Math.min(depth, MAX_INDENTS) }}
        title={`${name}: ${sizeInWords(data)}. Double-click to fit it in view.`}
        onClick={(event) => choose(rows, id, event)}
        onDoubleClick={() => viewer.fit([layer], true)}
        onKeyDown={onKeyDown}
      >
        <KindIcon size={14} />
        <span className="name">
          <span className="unseen">{repeated}</span>
          {name.slice(repeated.length)}
        </span>
        <span className="unseen">{sizeInWords(data)}</span>
      </button>
      {made.type === 'tool' && made.problem && (
        <span className="outdated" role="img" aria-label="Out of date" title={`Out of date: ${made.problem}`}>
          <TriangleAlert size={14} />
        </span>
      )}
      <button
        type="button"
        className="icon delete"
        aria-label={`Delete ${name}`}
        title="Delete"
        onClick={() => deleteLayers(affected)}
      >
        <Trash2 size={14} />
      </button>
    </li>
  );
}
