import { colorOfResult } from '../../compute/display/colors.ts';
import type { Layer, LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { runJob } from '../jobs/jobs.ts';
import { useComputeSettings } from '../jobs/settings.ts';
import { addLayers, type NewLayer, useDocument } from './document.ts';
import { ancestryOf } from './lineage.ts';

/** `inputs` are in the order of the tool's declaration. Each result becomes a layer that records them. */
export function startTool(tool: ToolDeclaration, inputs: Layer[], given: ParameterValues): Promise<boolean> {
  const byInput = <T>(pick: (layer: Layer) => T): Record<string, T> =>
    Object.fromEntries(tool.inputs.map(({ name }, index) => [name, pick(inputs[index])]));
  const [source] = inputs;
  const title = `${tool.title} ${source.name}`;
  const documentId = useDocument.getState().id;
  const { backend, memoryMb } = useComputeSettings.getState();

  const use = ({ data, extras = [], parameters, report }: ToolResult): void => {
    const { id, layers } = useDocument.getState();
    if (id !== documentId) return;
    const layerOf = (suffix: string, made: LayerData, facts: ToolResult['report']['facts']): NewLayer => ({
      name: `${source.name} ${suffix}`,
      data: made,
      units: source.units,
      up: source.up,
      colorBy: colorOfResult(made, tool.output?.colorBy),
      made: {
        type: 'tool',
        tool: tool.name,
        inputs: byInput((input) => input.id),
        parameters,
        report: { ...report, facts },
      },
    });
    // The inputs, and all else that was made from them, lie where the result does.
    const covered = inputs.filter((input) => input.data.kind !== 'cameras').map((input) => input.id);
    addLayers(
      title,
      [
        layerOf(tool.output?.suffix ?? tool.name, data, report.facts),
        // The report's facts are about the main result.
        ...extras.map((extra) => ({ ...layerOf(extra.suffix, extra.data, {}), visible: false })),
      ],
      (layer) => ancestryOf(layer, layers).some((ancestor) => covered.includes(ancestor.id)),
    );
  };
  return runJob({
    title,
    request: {
      kind: 'tool',
      tool: tool.name,
      inputs: byInput(({ data }) => data),
      parameters: given,
      backend,
      memoryMb,
    },
    use,
  });
}
