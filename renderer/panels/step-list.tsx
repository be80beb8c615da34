import { Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { fileNameOf } from '../../compute/formats/io/paths.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { isLayer, type LayerRecord } from '../../compute/geometry/layer-record.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import { selectLayer, useDocument } from '../document/document.ts';
import { recordsOf } from '../document/history.ts';
import { ancestryOf, toolOf } from '../document/lineage.ts';
import { changeForm, useTools } from './tools/tool-state.ts';
import { setFormValues } from './tools/use-tool-form.ts';

/** Opens a step's tool with the settings that it had. */
function editStep(step: LayerRecord, tool: ToolDeclaration): void {
  const { id, made } = step;
  // The form that this replaces may reset its values as it goes, so it goes first.
  flushSync(() => {
    if (isLayer(step)) selectLayer(id);
    useTools.setState({ current: tool.name, editedId: id });
  });
  changeForm(tool.name, { entries: {}, picked: undefined });
  if (made.type === 'tool') setFormValues(tool, made.parameters);
}

/** The steps that led to a layer, from the first. */
export function StepList({ layer }: { layer: Layer }): ReactElement {
  const state = useDocument();
  return (
    <ol className="steps" aria-label="Steps">
      {ancestryOf(layer, recordsOf(state))
        .reverse()
        .map((step, index) => {
          const { id, made, name } = step;
          const tool = toolOf(made);
          return (
            <li key={id}>
              <span>
                <span className="muted">{index + 1}.</span>{' '}
                {made.type === 'file'
                  ? `Open ${made.series === undefined ? fileNameOf(made.path) : name}`
                  : (tool?.title ?? name)}
                {!isLayer(step) && <span className="muted"> (layer deleted)</span>}
              </span>
              {tool && !tool.isUnlisted && (
                <button
                  type="button"
                  className="icon"
                  aria-label={`Change step ${index + 1}`}
                  title="Change this step, and run what follows it again"
                  onClick={() => editStep(step, tool)}
                >
                  <Pencil size={13} />
                </button>
              )}
              {made.type === 'tool' && made.problem && <p className="obstacle">Out of date: {made.problem}</p>}
            </li>
          );
        })}
    </ol>
  );
}
