import { Eye, EyeOff, Trash2, TriangleAlert } from 'lucide-react';
import type { KeyboardEvent, ReactElement } from 'react';
import { type Layer, sizeInWords } from '../../compute/geometry/layer.ts';
import { changeLayer, deleteLayer, selectLayer, useDocument } from '../document/document.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { viewOf } from '../viewport/kinds.ts';

export function LayersPanel(): ReactElement {
  const { layers, selectedId } = useDocument();
  if (layers.length === 0)
    return <p className="panel muted">Each file that you open, and each result, becomes a layer.</p>;
  return (
    <ul className="panel layers" aria-label="Layers">
      {layers.map((layer) => (
        <LayerRow key={layer.id} layer={layer} isSelected={layer.id === selectedId} />
      ))}
    </ul>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

function LayerRow({ layer, isSelected }: { layer: Layer; isSelected: boolean }): ReactElement {
  const { id, name, visible, data, made } = layer;
  const KindIcon = viewOf(data).icon;
  const toggleLabel = `${visible ? 'Hide' : 'Show'} ${name}`;
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'Delete') deleteLayer(layer);
  };
  return (
    <li
      ref={isSelected ? reveal : undefined}
      aria-current={isSelected}
      className={visible ? undefined : 'hidden-layer'}
    >
      <button
        type="button"
        className="icon"
        aria-label={toggleLabel}
        title={toggleLabel}
        onClick={() => changeLayer(toggleLabel, id, { visible: !visible })}
      >
        {visible ? <Eye size={15} /> : <EyeOff size={15} />}
      </button>
      <button
        type="button"
        className="layer"
        title="Double-click to fit it in view"
        onClick={() => selectLayer(id)}
        onDoubleClick={() => viewer.fit([layer], true)}
        onKeyDown={onKeyDown}
      >
        <KindIcon size={16} />
        <span className="name">{name}</span>
        <span className="muted">{sizeInWords(data)}</span>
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
        onClick={() => deleteLayer(layer)}
      >
        <Trash2 size={14} />
      </button>
    </li>
  );
}
