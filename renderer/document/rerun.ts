import { attributesOf, type Layer, type ParameterValues } from '../../compute/geometry/layer.ts';
import { TOOLS } from '../../compute/tools/registry.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { useDocument } from './document.ts';
import { record } from './history.ts';
import { askTool, resultLayers } from './tool-actions.ts';

type Outcome = Pick<Layer, 'data' | 'made' | 'colorBy'>;

/** Runs a layer's step again with other parameters, and then every step that depends on it. */
export async function rerunLayer(layer: Layer, parameters: ParameterValues): Promise<boolean> {
  const replay = new Replay(layer);
  await replay.run(layer, parameters);
  return replay.isDone;
}

/** Gives a layer other data, whose blobs the caller holds, and runs every step that depends on it again. */
export function replaceLayer(layer: Layer, outcome: Outcome): Promise<void> {
  const replay = new Replay(layer);
  replay.remade.set(layer.id, outcome);
  return replay.goOn();
}

/**
 * The layers keep their names and places, and it is all one undo step. A later step that fails keeps its data, and
 * records the problem. Each step goes on from inside the last one's `use`, which holds its blobs until the end.
 */
class Replay {
  readonly remade = new Map<string, Outcome>();
  isDone = false;
  private readonly start = useDocument.getState();

  constructor(private readonly first: Layer) {}

  async run(step: Layer, parameters?: ParameterValues): Promise<void> {
    const { made } = step;
    if (made.type !== 'tool') return;
    const tool = TOOLS.find(({ name }) => name === made.tool);
    const inputs = this.presentInputs(made.inputs);
    let problem = tool && inputs ? undefined : 'a layer that it was made from is deleted or out of date';
    const onFailure = (message: string): void => {
      problem = message;
    };
    if (tool && inputs) {
      const use = (result: ToolResult): Promise<void> => this.take(step, resultLayers(tool, inputs, result));
      await askTool(tool, inputs, parameters ?? made.parameters, use, { onFailure });
    }
    if (problem === undefined || step === this.first) return;
    this.remade.set(step.id, { data: step.data, colorBy: step.colorBy, made: { ...made, problem } });
    await this.goOn();
  }

  async goOn(): Promise<void> {
    const { remade } = this;
    const next = this.start.layers.find(
      ({ id, made }) =>
        !remade.has(id) && made.type === 'tool' && Object.values(made.inputs).some((input) => remade.has(input)),
    );
    if (next) return this.run(next);
    const state = useDocument.getState();
    if (state.id !== this.start.id) return;
    const layers = state.layers.map((layer) => ({ ...layer, ...remade.get(layer.id) }));
    useDocument.setState(record(state, `Change ${this.first.name}`, { layers, selectedId: state.selectedId }));
    this.isDone = true;
  }

  private take(step: Layer, results: Outcome[]): Promise<void> {
    for (const layer of this.start.layers.filter((other) => other.id === step.id || isSameRun(other, step))) {
      const gone = { ...layer, made: { ...layer.made, problem: 'its step no longer gives this result' } };
      const { data, made, colorBy } = results.find((result) => extraOf(result) === extraOf(layer)) ?? gone;
      const keepsColor = attributesOf(data).some(({ name }) => name === layer.colorBy);
      this.remade.set(layer.id, { data, made, colorBy: keepsColor ? layer.colorBy : colorBy });
    }
    return this.goOn();
  }

  private presentInputs(ids: Record<string, string>): Record<string, Layer> | undefined {
    const inputs: Record<string, Layer> = {};
    for (const [key, id] of Object.entries(ids)) {
      const [layer, fresh] = [this.start.layers.find((other) => other.id === id), this.remade.get(id)];
      if (!layer || (fresh?.made.type === 'tool' && fresh.made.problem)) return undefined;
      inputs[key] = { ...layer, ...fresh };
    }
    return inputs;
  }
}

function extraOf({ made }: Outcome): string | undefined {
  return made.type === 'tool' ? made.extra : undefined;
}

/** Whether two layers are different results of one run. */
function isSameRun(a: Layer, b: Layer): boolean {
  const keyOf = ({ made }: Layer): string | undefined =>
    made.type === 'tool' ? JSON.stringify([made.tool, made.inputs, made.parameters, made.report.computeMs]) : undefined;
  return extraOf(a) !== extraOf(b) && keyOf(a) === keyOf(b);
}
