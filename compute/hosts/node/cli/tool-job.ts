import { aboutFile } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { summaryOfSystem } from '../../../geometry/coordinate-system.ts';
import { restated } from '../../../geometry/frame.ts';
import { type ParameterValues, reportOf } from '../../../geometry/layer.ts';
import type { BackendChoice } from '../../../gpu/device.ts';
import { backendFor } from '../../../tools/backend-for.ts';
import type { ToolDeclaration } from '../../../tools/declaration.ts';
import { checkInput, inputKey } from '../../../tools/inputs.ts';
import { AS_FLAG } from '../../../tools/naming.ts';
import { nameOfFile, type ReportedModel, reportOfRun } from '../../../tools/report-section.ts';
import { runTool, type ToolResult } from '../../../tools/run-tool.ts';
import { openBackend } from '../dawn.ts';
import { openModel } from '../open-model.ts';
import { checkNotJoinedInto } from '../own-outputs.ts';
import { readOptionsOf, runCommandJob } from './command-job.ts';
import type { ToolOptions } from './tool-command.ts';

/** A small file held more than the CPU path is quick with, so the command starts again with a device. */
export class DeviceWanted extends Error {}

/** Reads the inputs, runs the tool and writes its result. Without `isHere`, it may not open a device. */
export function runToolOnFiles(
  tool: ToolDeclaration,
  paths: string[],
  parameters: ParameterValues,
  options: ToolOptions,
  { backend, isHere, isLarge }: { backend: BackendChoice; isHere: boolean; isLarge: boolean },
): Promise<void> {
  const folderName = tool.parameters.find(({ type }) => type === 'output-folder')?.name;
  const folder = folderName && (parameters[folderName] as string | undefined);
  return runCommandJob({ ...options, sources: paths }, async (job) => {
    // Threads start while the device does.
    if (isLarge) job.pool?.warmUp?.(job.pool.size - 1);
    const gpu = isHere ? await openBackend(backend, (message) => job.warn(message), tool.isSlowOnSoftware) : undefined;
    const compiling = gpu?.compileAhead((await tool.kernels?.(gpu, parameters)) ?? []);
    const run = async (): Promise<{ inputs: Record<string, ReportedModel>; result: ToolResult }> => {
      const inputs = await openInputs(job, tool, paths, options);
      const isOnCpu = backendFor(backend, tool, inputs, parameters) === 'cpu';
      if (!isOnCpu && !isHere) throw new DeviceWanted();
      const offered = isOnCpu ? undefined : gpu;
      const result = await aboutFile(paths[0], () =>
        runTool(job, tool, inputs, parameters, offered, { naming: AS_FLAG }),
      );
      return { inputs, result };
    };
    // The driver's threads must be idle before its device or the process goes.
    const { inputs, result } = await run().finally(async () => {
      await compiling;
      gpu?.close();
    });
    const { frame, data, extras, files = [], colorBy, report } = result;
    const { facts, plots: _, ...timing } = report;
    return {
      summary: {
        ...(tool.output && reportOf(data)),
        ...(frame.crs && { crs: summaryOfSystem(frame.crs) }),
        ...facts,
        ...timing,
      },
      figures: tool.figures,
      ...(options.report !== undefined && { pages: { [options.report]: reportOfRun(tool, inputs, result) } }),
      data,
      extras,
      ...(folder && { sideFiles: [{ folder, files }] }),
      ...frame,
      colorBy: colorBy ?? tool.output?.colorBy,
      context: Object.values(inputs)
        .map((input) => input.data)
        .filter(({ kind }) => kind === 'cameras' && data.kind !== 'cameras'),
    };
  });
}

async function openInputs(
  job: Job,
  tool: ToolDeclaration,
  paths: string[],
  options: ToolOptions,
): Promise<Record<string, ReportedModel>> {
  const models: Record<string, ReportedModel> = {};
  // The first input is usually by far the largest, so a fault in another is found before it is read.
  for (const [index, input] of [...tool.inputs.entries()].reverse()) {
    const isArgument = index === 0 || input.isArgument;
    const named = isArgument
      ? paths.slice(index, input.isRepeated ? undefined : index + 1)
      : [options[input.name] ?? []].flat();
    checkNotJoinedInto(options.output, named.map(String));
    for (const [at, path] of named.map(String).entries()) {
      const model = await openModel(job, path, input.kinds, {
        ...readOptionsOf(options),
        output: options.output,
        posesOnly: index > 0,
      });
      await aboutFile(path, async () => checkInput(tool, input, model.data));
      models[inputKey(input.name, at)] = { ...model, name: nameOfFile(path, model), steps: [] };
    }
  }
  const first = models[tool.inputs[0].name];
  return Object.fromEntries(Object.entries(models).map(([key, model]) => [key, restated(model, options, first)]));
}
