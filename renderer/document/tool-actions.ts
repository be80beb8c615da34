import type { FileTask } from '../../compute/formats/io/file-task.ts';
import { frameOfModel } from '../../compute/geometry/frame.ts';
import type { Layer, LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import { recordOfResult } from '../../compute/tools/result-record.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { useJobs } from '../jobs/job-state.ts';
import { type JobManner, runJob } from '../jobs/jobs.ts';
import { addLayers, type NewLayer, useDocument } from './document.ts';

/** In the order of the tool's declaration, or by the keys that the tool gets them under. */
export type InputLayers = Layer[] | Record<string, Layer>;

function byKey<T>(tool: ToolDeclaration, inputs: InputLayers, pick: (layer: Layer) => T): Record<string, T> {
  const entries = Array.isArray(inputs)
    ? inputs.map((layer, index) => [tool.inputs[index].name, layer] as const)
    : Object.entries(inputs);
  return Object.fromEntries(entries.map(([key, layer]) => [key, pick(layer)]));
}

/** Runs a tool without making a layer. The result's blobs last until `use` ends. Returns whether it succeeded. */
export function askTool(
  tool: ToolDeclaration,
  inputs: InputLayers,
  parameters: ParameterValues,
  use: (result: ToolResult) => void | Promise<void>,
  manner: JobManner = { isBackground: true },
): Promise<boolean> {
  const [{ name }] = Object.values(inputs);
  const { backend, memoryMb } = useJobs.getState();
  return runJob({
    ...manner,
    title: `${tool.title} ${name}`,
    request: {
      kind: 'tool',
      tool: tool.name,
      inputs: byKey(tool, inputs, (layer) => ({ ...frameOfModel(layer), data: layer.data })),
      parameters,
      backend,
      memoryMb,
    },
    use,
  });
}

/** Runs one of a tool's tasks on a file or in a folder that the user chose, as with `bridge.choosePath`. */
export function runFileTask<Args, Result>(
  title: string,
  task: FileTask<Args, Result>,
  path: string,
  args: Args,
  use: (result: Result) => void | Promise<void>,
  manner: JobManner = { isBackground: true },
): Promise<boolean> {
  return runJob({
    ...manner,
    title,
    request: { kind: 'task', task: task.name, path, args },
    use: (result) => use(result as Result),
  });
}

/** The layers that a run gives, each with a record of how it was made. Further results start hidden. */
export function resultLayers(tool: ToolDeclaration, inputs: InputLayers, result: ToolResult): NewLayer[] {
  const { data, frame, extras = [] } = result;
  const [source] = Object.values(inputs);
  // A run of edits does not make the name ever longer.
  const name = tool.output?.isEdit
    ? source.name.replace(new RegExp(` ${tool.output.suffix}( \\d+)?$`), '')
    : source.name;
  const inputIds = byKey(tool, inputs, ({ id }) => id);
  const layerOf = (made: LayerData, extra?: string): NewLayer => ({
    name: `${name} ${extra ?? tool.output?.suffixFor?.(result.parameters) ?? tool.output?.suffix}`,
    data: made,
    ...frame,
    ...recordOfResult(tool, inputIds, result, made, extra, source),
  });
  return [
    { ...layerOf(data), ...(result.isSplit && { visible: false }) },
    ...extras.map((extra) => ({ ...layerOf(extra.data, extra.suffix), visible: extra.isShown ?? false })),
  ];
}

/** Runs a tool and adds its results as layers, in one undo step. */
export function startTool(tool: ToolDeclaration, inputs: InputLayers, given: ParameterValues): Promise<boolean> {
  const start = useDocument.getState();
  const used = Object.values(inputs);
  const use = async (result: ToolResult): Promise<void> => {
    const covered = Object.entries(byKey(tool, inputs, (layer) => layer))
      .filter(([key]) => !tool.inputs.some(({ name, staysVisible }) => staysVisible && name === key))
      .filter(([, { data }]) => (data.kind === 'cameras') === (result.data.kind === 'cameras'))
      .map(([, input]) => input.id);
    const isEarlierTry = ({ made }: Layer): boolean =>
      !tool.output?.isEdit &&
      made.type === 'tool' &&
      made.tool === tool.name &&
      Object.values(made.inputs)[0] === used[0].id;
    // The result lies where its inputs do, and where an earlier try on them did.
    const isCovered = (layer: Layer): boolean =>
      covered.includes(layer.id) ? !tool.output?.keepsInputsVisible : isEarlierTry(layer);
    addLayers(start, `${tool.title} ${used[0].name}`, resultLayers(tool, inputs, result), { inputs: used, isCovered });
    await writeSideFiles(tool, result);
  };
  return askTool(tool, inputs, given, use, {});
}

async function writeSideFiles(tool: ToolDeclaration, { files = [], parameters }: ToolResult): Promise<void> {
  const path = parameters[tool.parameters.find(({ type }) => type === 'output-folder')?.name ?? ''];
  if (typeof path === 'string' && files.length > 0)
    await runJob({ title: `Write the files of ${tool.title}`, request: { kind: 'writeFiles', path, files } });
}
