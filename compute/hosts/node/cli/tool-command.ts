import { existsSync, statSync } from 'node:fs';
import { aboutFile } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { MEGABYTE } from '../../../core/scalars.ts';
import { kindsWrittenAs, outputFormat } from '../../../formats/write-model.ts';
import { summaryOfSystem } from '../../../geometry/coordinate-system.ts';
import { restated } from '../../../geometry/frame.ts';
import { type ParameterValue, reportOf } from '../../../geometry/layer.ts';
import { backendFor } from '../../../tools/backend-for.ts';
import type { ToolDeclaration } from '../../../tools/declaration.ts';
import { checkInput, inputKey } from '../../../tools/inputs.ts';
import { AS_FLAG } from '../../../tools/naming.ts';
import { flagOf, resolveParameters } from '../../../tools/parameters.ts';
import { nameOfFile, type ReportedModel, reportOfRun } from '../../../tools/report-section.ts';
import type { ToolResult } from '../../../tools/run-tool.ts';
import { openModel } from '../open-model.ts';
import { checkNotJoinedInto } from '../own-outputs.ts';
import { type CommonOptions, readOptionsOf, runCommandJob } from './command-job.ts';
import { isSupervised, supervise } from './supervisor.ts';

/** The common options, and each of the tool's further inputs and parameters under its name. */
export type ToolOptions = CommonOptions & Partial<Record<string, ParameterValue | string[]>>;

const SMALL_FILE_BYTES = 5 * MEGABYTE;

/** A small file held more than the CPU path is quick with, so the command starts again with a device. */
class DeviceWanted extends Error {}

/** Returns the exit status. */
export async function runToolCommand(tool: ToolDeclaration, paths: string[], options: ToolOptions): Promise<number> {
  const given = Object.fromEntries(
    tool.parameters.flatMap(({ name }) =>
      options[name] === undefined ? [] : [[name, options[name] as ParameterValue]],
    ),
  );
  // A mesh's file name says what `--mesh` would.
  const writable = options.output ? kindsWrittenAs(options.output) : [];
  if (tool.output?.kindFor?.({ mesh: true }) === 'mesh' && writable.includes('mesh')) given.mesh = true;
  const parameters = resolveParameters(tool, given, flagOf);
  const kind = tool.output?.kindFor?.(parameters) ?? tool.output?.kind;
  if (kind && options.output) outputFormat(kind, options.output);
  const folderName = tool.parameters.find(({ type }) => type === 'output-folder')?.name;
  const folder = folderName && (parameters[folderName] as string | undefined);
  const backend = tool.isCpuOnly ? 'cpu' : options.backend;
  // Small files are read before anything is started for a device, in case they need none.
  const mayBeQuick = backend === 'auto' && tool.isQuickOnCpu !== undefined && isSmallFile(paths[0]);
  const isHere = backend === 'cpu' || isSupervised;
  if (!isHere && !mayBeQuick) return supervise();

  const [{ runTool }, { openBackend }] = await Promise.all([
    import('../../../tools/run-tool.ts'),
    import('../dawn.ts'),
  ]);
  const running = runCommandJob({ ...options, sources: paths }, async (job) => {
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
  return running.then(
    () => 0,
    (error: unknown) => (error instanceof DeviceWanted ? supervise() : Promise.reject(error)),
  );
}

function isSmallFile(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() === true && stats.size <= SMALL_FILE_BYTES;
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
