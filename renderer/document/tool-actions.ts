import type { Layer, ParameterValues } from '../../compute/geometry/layer.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { runJob } from '../jobs/jobs.ts';
import { useComputeSettings } from '../jobs/settings.ts';
import { addLayers, useDocument } from './document.ts';

/** `layers` are the tool's inputs, in the order of its declaration. The result becomes a layer that records them. */
export function startTool(tool: ToolDeclaration, layers: Layer[], given: ParameterValues): Promise<boolean> {
  const byInput = <T>(pick: (layer: Layer) => T): Record<string, T> =>
    Object.fromEntries(tool.inputs.map(({ name }, index) => [name, pick(layers[index])]));
  const [source] = layers;
  const title = `${tool.title} ${source.name}`;
  const documentId = useDocument.getState().id;
  const { backend, memoryMb } = useComputeSettings.getState();

  const use = ({ data, parameters, report }: ToolResult): void => {
    if (useDocument.getState().id !== documentId) return;
    const made = { type: 'tool', tool: tool.name, inputs: byInput(({ id }) => id), parameters, report } as const;
    const { suffix, colorBy } = tool.output;
    addLayers(
      title,
      [{ name: `${source.name} ${suffix}`, data, units: source.units, up: source.up, colorBy, made }],
      (layer) => {
        const isEarlierResult =
          layer.made.type === 'tool' &&
          layer.made.tool === tool.name &&
          layer.made.inputs[tool.inputs[0].name] === source.id;
        return layer.id === source.id || isEarlierResult;
      },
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
