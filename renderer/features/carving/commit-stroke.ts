import type { Layer } from '../../../compute/geometry/layer.ts';
import { inputIdsOf, type LayerRecord } from '../../../compute/geometry/layer-record.ts';
import { carve } from '../../../compute/tools/carve/declaration.ts';
import type { ToolResult } from '../../../compute/tools/run-tool.ts';
import { LIFT } from '../../../compute/tools/shared/strokes.ts';
import { addLayers, commitResult, useDocument } from '../../document/document.ts';
import { recordsOf } from '../../document/history.ts';
import { withRemade } from '../../document/outdated.ts';
import { askTool, resultLayers } from '../../document/tool-actions.ts';

let queue = Promise.resolve();
/** Where the strokes go that were drawn on a layer before its first had made the carved one. */
const successors = new Map<string, string>();

/** Carves one stroke, as one undo step. Strokes run in the order that they were drawn. */
export function commitStroke(layerId: string, strokes: number[]): Promise<void> {
  queue = queue.then(() => carveLayer(layerId, strokes));
  return queue;
}

async function carveLayer(drawnOn: string, strokes: number[]): Promise<void> {
  const start = useDocument.getState();
  const shown = start.layers.filter(({ visible }) => visible);
  const layer = shown.find(({ id }) => id === drawnOn) ?? shown.find(({ id }) => id === successors.get(drawnOn));
  if (!layer) return;
  const layerId = layer.id;
  await askTool(carve, [layer], { strokes }, (result) => {
    const state = useDocument.getState();
    // An undo may have come in the meantime.
    const current = state.layers.find(({ id, data }) => id === layerId && data === layer.data);
    if (!current || result.report.facts.removedVoxels === 0) return;
    const label = `Carve ${current.name}`;
    const longer = isBuiltOn(current, recordsOf(state)) ? undefined : withStroke(current, result);
    if (longer) {
      const remade = new Map([[layerId, { ...longer, replaces: current.made }]]);
      commitResult(start, label, (snapshot) => withRemade(snapshot, remade));
      return;
    }
    const [made] = resultLayers(carve, [current], result);
    const { style, colorBy } = current;
    const [carved] = addLayers(start, label, [{ ...made, style, colorBy }], {
      inputs: [current],
      isCovered: ({ id }) => id === layerId,
    });
    if (carved) successors.set(layerId, carved.id);
  });
}

/** A layer that another was made from must stay as it is, or that one's record would be untrue. */
function isBuiltOn({ id }: Layer, records: LayerRecord[]): boolean {
  return records.some((record) => inputIdsOf(record).includes(id));
}

/** A carved layer with one more stroke, recorded as if all had been carved in one run. Undefined for any other layer. */
function withStroke(layer: Layer, { data, parameters, report }: ToolResult): Layer | undefined {
  const { made } = layer;
  if (made.type !== 'tool' || made.tool !== carve.name) return undefined;
  const strokes = [made.parameters.strokes, LIFT, parameters.strokes].flat().map(Number);
  const total = (fact: string): number => Number(made.report.facts[fact]) + Number(report.facts[fact]);
  const facts = { ...report.facts, removedVolume: total('removedVolume'), removedVoxels: total('removedVoxels') };
  return {
    ...layer,
    data,
    made: { ...made, parameters: { ...made.parameters, strokes }, report: { ...report, facts } },
  };
}
