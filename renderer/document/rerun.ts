import { attributesOf, type Layer, type ParameterValues } from '../../compute/geometry/layer.ts';
import { TOOLS } from '../../compute/tools/registry.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { useDocument } from './document.ts';
import { record } from './history.ts';
import { askTool, resultLayers } from './tool-actions.ts';

/** What a step gave this time, by layer id. */
type Remade = Map<string, Pick<Layer, 'data' | 'made' | 'colorBy'>>;

/**
 * Runs a layer's step again with other parameters, and then every step that depends on it. The layers keep their
 * names and places, and it is all one undo step. A later step that fails keeps its data, and records the problem.
 */
export async function rerunLayer(layer: Layer, parameters: ParameterValues): Promise<boolean> {
  const { id: documentId, layers } = useDocument.getState();
  const remade: Remade = new Map();
  let isDone = false;

  const commit = (): void => {
    const state = useDocument.getState();
    if (state.id !== documentId) return;
    const changed = state.layers.map((other) => ({ ...other, ...remade.get(other.id) }));
    useDocument.setState(record(state, `Change ${layer.name}`, { layers: changed, selectedId: state.selectedId }));
    isDone = true;
  };

  // Each step goes on from inside the last one's `use`, which keeps every result's blobs until the commit.
  const runFrom = async (step: Layer | undefined): Promise<void> => {
    if (step?.made.type !== 'tool') return commit();
    const { made } = step;
    const next = (): Promise<void> =>
      runFrom(layers.find((other) => !remade.has(other.id) && inputIdsOf(other).some((id) => remade.has(id))));
    const giveUp = (problem: string): Promise<void> | undefined => {
      remade.set(step.id, { data: step.data, colorBy: step.colorBy, made: { ...made, problem } });
      return step.id === layer.id ? undefined : next();
    };
    const tool = TOOLS.find(({ name }) => name === made.tool);
    const inputs = presentInputs(made.inputs, layers, remade);
    if (!tool || !inputs) return giveUp('a layer that it was made from is deleted or out of date');
    const use = async (result: ToolResult): Promise<void> => {
      const results = resultLayers(tool, inputs, result);
      for (const sibling of layers.filter((other) => other.id === step.id || isSameRun(other, step))) {
        const fresh = results.find((candidate) => extraOf(candidate) === extraOf(sibling));
        const keepsColor = fresh && attributesOf(fresh.data).some(({ name }) => name === sibling.colorBy);
        const outcome = fresh ?? {
          ...sibling,
          made: { ...sibling.made, problem: 'its step no longer gives this result' },
        };
        remade.set(sibling.id, {
          data: outcome.data,
          made: outcome.made,
          colorBy: keepsColor ? sibling.colorBy : outcome.colorBy,
        });
      }
      await next();
    };
    let failure: string | undefined;
    const onFailure = (message: string): void => {
      failure = message;
    };
    await askTool(tool, inputs, step.id === layer.id ? parameters : made.parameters, use, { onFailure });
    return failure === undefined ? undefined : giveUp(failure);
  };

  await runFrom(layer);
  return isDone;
}

function inputIdsOf({ made }: Layer): string[] {
  return made.type === 'tool' ? Object.values(made.inputs) : [];
}

function extraOf({ made }: Pick<Layer, 'made'>): string | undefined {
  return made.type === 'tool' ? made.extra : undefined;
}

/** Whether two layers are different results of one run. */
export function isSameRun(a: Layer, b: Layer): boolean {
  const keyOf = ({ made }: Layer): string | undefined =>
    made.type === 'tool' ? JSON.stringify([made.tool, made.inputs, made.parameters, made.report.computeMs]) : undefined;
  return extraOf(a) !== extraOf(b) && keyOf(a) === keyOf(b);
}

function presentInputs(
  ids: Record<string, string>,
  layers: Layer[],
  remade: Remade,
): Record<string, Layer> | undefined {
  const inputs: Record<string, Layer> = {};
  for (const [key, id] of Object.entries(ids)) {
    const [layer, fresh] = [layers.find((other) => other.id === id), remade.get(id)];
    if (!layer || (fresh?.made.type === 'tool' && fresh.made.problem)) return undefined;
    inputs[key] = { ...layer, ...fresh };
  }
  return inputs;
}
