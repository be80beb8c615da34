import { aboutFile } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { outputFormat } from '../../../formats/write-model.ts';
import { factsOf, type LayerData, type Model, type ParameterValue } from '../../../geometry/layer.ts';
import type { ToolDeclaration } from '../../../tools/declaration.ts';
import { checkInput, inputKey } from '../../../tools/inputs.ts';
import { flagOf, resolveParameters } from '../../../tools/parameters.ts';
import type { ToolResult } from '../../../tools/run-tool.ts';
import { openModel } from '../open-model.ts';
import { checkNotJoinedInto } from '../own-outputs.ts';
import { type CommonOptions, runCommandJob } from './command-job.ts';
import { isSupervised, supervise } from './supervisor.ts';

/** The common options, and each of the tool's further inputs and parameters under its name. */
export type ToolOptions = CommonOptions & Partial<Record<string, ParameterValue | string[]>>;

/** Returns the exit status. */
export async function runToolCommand(tool: ToolDeclaration, paths: string[], options: ToolOptions): Promise<number> {
  const given = Object.fromEntries(
    tool.parameters.flatMap(({ name }) =>
      options[name] === undefined ? [] : [[name, options[name] as ParameterValue]],
    ),
  );
  const parameters = resolveParameters(tool, given, flagOf);
  const kind = tool.output?.kindFor?.(parameters) ?? tool.output?.kind;
  if (kind && options.output) outputFormat(kind, options.output);
  const folderName = tool.parameters.find(({ type }) => type === 'output-folder')?.name;
  const folder = folderName && (parameters[folderName] as string | undefined);
  const backend = tool.isCpuOnly ? 'cpu' : options.backend;
  if (backend !== 'cpu' && !isSupervised) return supervise();

  const [{ runTool }, { openBackend }] = await Promise.all([
    import('../../../tools/run-tool.ts'),
    import('../dawn.ts'),
  ]);
  await runCommandJob({ ...options, sources: paths }, async (job) => {
    const gpu = await openBackend(backend);
    const compiling = gpu?.compileAhead((await tool.kernels?.(gpu, parameters)) ?? []);
    const run = async (): Promise<ToolResult & Setting> => {
      const setting = await openInputs(job, tool, paths, options);
      const { inputs, units, up } = setting;
      return {
        ...setting,
        ...(await aboutFile(paths[0], () => runTool(job, tool, inputs, parameters, gpu, { units, up }))),
      };
    };
    // The driver's threads must be idle before its device or the process goes.
    const {
      inputs,
      units,
      up,
      data,
      extras,
      files = [],
      colorBy,
      report,
    } = await run().finally(async () => {
      await compiling;
      gpu?.close();
    });
    const { facts, ...timing } = report;
    return {
      summary: { ...(tool.output && factsOf(data)), ...facts, ...timing },
      data,
      extras,
      ...(folder && { sideFiles: [{ folder, files }] }),
      units,
      up,
      colorBy: colorBy ?? tool.output?.colorBy,
      context: Object.values(inputs).filter((input) => input.kind === 'cameras' && data.kind !== 'cameras'),
    };
  });
  return 0;
}

type Setting = Pick<Model, 'units' | 'up'> & { inputs: Record<string, LayerData> };

async function openInputs(job: Job, tool: ToolDeclaration, paths: string[], options: ToolOptions): Promise<Setting> {
  const models: Model[] = [];
  const inputs: Record<string, LayerData> = {};
  // The first input is usually by far the largest, so a fault in another is found before it is read.
  for (const [index, input] of [...tool.inputs.entries()].reverse()) {
    const isArgument = index === 0 || input.isArgument;
    const named = isArgument
      ? paths.slice(index, input.isRepeated ? undefined : index + 1)
      : [options[input.name] ?? []].flat();
    checkNotJoinedInto(options.output, named.map(String));
    for (const [at, path] of named.map(String).entries()) {
      const model = await openModel(job, path, input.kinds, {
        tolerance: options.cadTolerance,
        output: options.output,
      });
      await aboutFile(path, async () => checkInput(tool, input, model.data));
      inputs[inputKey(input.name, at)] = model.data;
      if (at === 0) models[index] = model;
    }
  }
  const { units = models[0].units, up = models[0].up } = options;
  return { inputs, units, up };
}
