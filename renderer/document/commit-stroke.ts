import { type Layer, labelsOf, type ParameterValues } from '../../compute/geometry/layer.ts';
import { inputIdsOf, type LayerRecord } from '../../compute/geometry/layer-record.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { LIFT } from '../../compute/tools/shared/strokes.ts';
import { addLayers, commitResult, useDocument } from './document.ts';
import { recordsOf } from './history.ts';
import { withRemade } from './outdated.ts';
import { askTool, resultLayers } from './tool-actions.ts';

/** The facts that add up over strokes. */
const TOTALS = /^(added|removed)/;

let queue = Promise.resolve();
/** While strokes wait: for each layer that one was drawn on, the layer that has taken over from it. */
const successors = new Map<string, string>();

/** Runs a brush's tool for one stroke, as one undo step. Strokes run in the order that they were drawn. */
export function commitStroke(tool: ToolDeclaration, layerId: string, parameters: ParameterValues): Promise<void> {
  const own = queue
    .then(() => applyStroke(tool, latestOf(layerId), parameters))
    .then(() => {
      if (queue === own) successors.clear();
    });
  queue = own;
  return own;
}

function latestOf(id: string): string {
  const next = successors.get(id);
  return next ? latestOf(next) : id;
}

async function applyStroke(tool: ToolDeclaration, layerId: string, parameters: ParameterValues): Promise<void> {
  const start = useDocument.getState();
  const layer = start.layers.find(({ id }) => id === layerId);
  if (!layer) return;
  await askTool(tool, [layer], parameters, (result) => {
    const state = useDocument.getState();
    // An undo may have come in the meantime.
    const current = state.layers.find(({ id, data }) => id === layerId && data === layer.data);
    if (!current || changesNothing(result)) return;
    const label = `${tool.title} ${current.name}`;
    const isOwn =
      current.made.type === 'tool' && current.made.tool === tool.name && !isBuiltOn(current, recordsOf(state));
    const longer = isOwn && withStroke(current, result);
    if (longer) {
      const remade = new Map([[layerId, { ...longer, replaces: current.made }]]);
      commitResult(start, label, (snapshot) => withRemade(snapshot, remade));
      return;
    }
    const [made] = resultLayers(tool, [current], result);
    const next = { ...made, style: current.style, colorBy: current.colorBy && made.colorBy };
    if (isOwn) {
      // A stroke with other settings is a step of its own, but the list keeps one layer for all of them.
      const successor = { ...next, id: crypto.randomUUID(), name: current.name, visible: true };
      commitResult(start, label, ({ layers, selectedId }) => ({
        layers: layers.map((other) => (other.id === layerId ? successor : other)),
        selectedId: selectedId === layerId ? successor.id : selectedId,
      }));
      successors.set(layerId, successor.id);
      return;
    }
    const [added] = addLayers(start, label, [next], { inputs: [current], isCovered: ({ id }) => id === layerId });
    if (added) successors.set(layerId, added.id);
  });
}

/** Paint over another label changes no volume, but does change the grid. */
function changesNothing({ data, parameters, report: { facts } }: ToolResult): boolean {
  const mayRelabel = parameters.erase === false && labelsOf(data) !== undefined;
  return !mayRelabel && Object.keys(facts).every((name) => !TOTALS.test(name) || facts[name] === 0);
}

/** A layer that another was made from must stay as it is, or that one's record would be untrue. */
function isBuiltOn({ id }: Layer, records: LayerRecord[]): boolean {
  return records.some((record) => inputIdsOf(record).includes(id));
}

/** The layer with one more stroke, recorded as if all had been made in one run. Undefined if their settings differ. */
function withStroke(layer: Layer, { data, parameters, report }: ToolResult): Layer | undefined {
  const { made } = layer;
  const settingsOf = ({ strokes: _, ...settings }: ParameterValues): string => JSON.stringify(settings);
  if (made.type !== 'tool' || settingsOf(made.parameters) !== settingsOf(parameters)) return undefined;
  const strokes = [made.parameters.strokes, LIFT, parameters.strokes].flat().map(Number);
  const facts = { ...report.facts };
  for (const name of Object.keys(facts))
    if (TOTALS.test(name)) facts[name] = Number(made.report.facts[name]) + Number(facts[name]);
  return { ...layer, data, made: { ...made, parameters: { ...parameters, strokes }, report: { ...report, facts } } };
}
