import { aboutFile } from '../../../core/errors.ts';
import { outputFormat } from '../../../formats/write-model.ts';
import { factsOf, type LayerData, type Model, type ParameterValues } from '../../../geometry/layer.ts';
import type { ToolDeclaration } from '../../../tools/declaration.ts';
import { flagOf, resolveParameters } from '../../../tools/parameters.ts';
import { type CommonOptions, runCommandJob } from './command-job.ts';
import { isSupervised, supervise } from './supervisor.ts';

/** The common options, and each of the tool's further inputs and parameters under its name. */
export type ToolOptions = CommonOptions & Partial<ParameterValues>;

/** Returns the exit status. */
export async function runToolCommand(tool: ToolDeclaration, paths: string[], options: ToolOptions): Promise<number> {
  const given = Object.fromEntries(
    tool.parameters.flatMap(({ name }) => (options[name] === undefined ? [] : [[name, options[name]]])),
  );
  const parameters = resolveParameters(tool, given, flagOf);
  if (tool.output.kind && options.output) outputFormat(tool.output.kind, options.output);
  const backend = tool.isCpuOnly ? 'cpu' : options.backend;
  if (backend !== 'cpu' && !isSupervised) return supervise();

  const [{ checkInput, runTool }, { openBackend }] = await Promise.all([
    import('../../../tools/run-tool.ts'),
    import('../dawn.ts'),
  ]);
  await runCommandJob(options, async (job, read) => {
    const gpu = await openBackend(backend);
    const models: Model[] = [];
    const inputs: Record<string, LayerData> = {};
    // The first input is usually by far the largest, so a fault in another is found before it is read.
    for (const [index, input] of [...tool.inputs.entries()].reverse()) {
      const path = paths[index] ?? String(options[input.name]);
      models[index] = await read(path);
      inputs[input.name] = models[index].data;
      await aboutFile(path, async () => checkInput(tool, input, inputs[input.name]));
    }
    const { data, extras, report } = await aboutFile(paths[0], () =>
      runTool(job, tool, inputs, parameters, gpu),
    ).finally(() => gpu?.close());
    const { facts, ...timing } = report;
    return {
      summary: { ...factsOf(data), ...facts, ...timing },
      data,
      extras,
      up: models[0].up,
      colorBy: tool.output.colorBy,
      context: models.map((model) => model.data).filter(({ kind }) => kind === 'cameras'),
    };
  });
  return 0;
}
