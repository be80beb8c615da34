import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { FileError, UsageError } from '../../../core/errors.ts';
import { DEFAULT_MEMORY_MB, type Job, MIN_MEMORY_MB } from '../../../core/job.ts';
import { frameOfModel, restated, UNITS, UP_AXES } from '../../../geometry/frame.ts';
import { KINDS } from '../../../geometry/kinds.ts';
import { type Layer, type LayerData, type Model, type ParameterValues, reportOf } from '../../../geometry/layer.ts';
import { BACKENDS, type Gpu } from '../../../gpu/device.ts';
import { backendFor, passesOver } from '../../../tools/backend-for.ts';
import type { ToolDeclaration } from '../../../tools/declaration.ts';
import { inputKey } from '../../../tools/inputs.ts';
import { resolveParameters } from '../../../tools/parameters.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { nameOfFile, type ReportedModel, reportOfRun } from '../../../tools/report-section.ts';
import { recordOfResult } from '../../../tools/result-record.ts';
import { runTool } from '../../../tools/run-tool.ts';
import { tasksInPlace } from '../../../tools/tasks.ts';
import { withAtomicOutputs } from '../atomic-outputs.ts';
import { openBackend } from '../dawn.ts';
import { nodeFiles } from '../file-system.ts';
import { openModel, openTiles } from '../open-model.ts';
import { writeSideFiles } from '../side-files.ts';
import { checkReportPath, writeReport } from '../write-report.ts';
import type * as Api from './api.d.ts';
import { checkChoice } from './check-choice.ts';
import { JobQueue } from './job-queue.ts';
import { handleOf } from './models.ts';
import { SessionLayers } from './projects.ts';

type Options = Record<string, unknown>;

export function createSession(options: Api.SessionOptions = {}): Api.Session {
  const { backend = 'auto', memoryMb = DEFAULT_MEMORY_MB } = options;
  checkChoice('backend', backend, BACKENDS);
  if (!(memoryMb >= MIN_MEMORY_MB)) throw new UsageError(`memoryMb must be ${MIN_MEMORY_MB} or more`);
  const queue = new JobQueue(memoryMb);
  const models = new WeakMap<object, ReportedModel>();
  const sourcesOf = new WeakMap<Model, string[]>();
  const layers = new SessionLayers();
  let gpu: Gpu | undefined;
  let hasSoughtGpu = false;

  const share = (
    model: ReportedModel,
    keep: (model: Model) => void,
    sources: string[],
    record: Partial<Layer> & Pick<Layer, 'made'>,
    warnings: string[] = [],
  ): Api.Model => {
    const handle = handleOf(queue, model, warnings, sources);
    sourcesOf.set(model, sources);
    keep(model);
    models.set(handle, model);
    const { name, data } = model;
    layers.add(handle, { ...frameOfModel(model), id: randomUUID(), name, data, visible: true, ...record });
    return handle;
  };

  const device = async (job: Job): Promise<Gpu | undefined> => {
    if (!hasSoughtGpu || gpu?.lostReason) gpu = await openBackend(backend, (message) => job.warn(message));
    hasSoughtGpu = true;
    return gpu;
  };

  const open = (path: string | readonly string[], options: Api.OpenOptions = {}): Promise<Api.Model> =>
    queue.add(async (job, keep) => {
      const { kind, textureFolder } = options;
      const series = options.series?.toString();
      checkChoice('kind', kind, Object.keys(KINDS));
      checkChoice('units', options.units, UNITS);
      checkChoice('up', options.up, UP_AXES);
      const paths = [path].flat();
      if (paths.length === 0) throw new UsageError('there is no file to open');
      const read = await (paths.length > 1
        ? openTiles(job, paths, { series })
        : openModel(job, paths[0], kind && [kind], { textureFolder, series }));
      const { data } = read;
      if (kind && data.kind !== kind)
        throw new FileError(paths[0], `is ${KINDS[data.kind].name}, not ${KINDS[kind].name}`);
      const sources = paths.map((one) => resolve(one));
      const [first, ...tiles] = sources;
      return share(
        { ...restated(read, options), name: nameOfFile(paths[0], read), steps: [] },
        keep,
        sources,
        { made: { type: 'file', path: first, ...(tiles.length > 0 && { tiles }), series: read.scan?.series } },
        job.warnings,
      );
    }, options);

  const run = (name: string, first: unknown, options: Options = {}, control?: Api.Control): Promise<Api.Result> =>
    queue.add(async (job, keep) => {
      const tool = toolNamed(name);
      const handles = inputsOf(tool, { ...options, [tool.inputs[0].name]: first }, models);
      const inputs = Object.fromEntries(handles.map(([key, handle]) => [key, models.get(handle) as ReportedModel]));
      const parameters = parametersOf(tool, options);
      const found = backendFor(backend, tool, inputs, parameters) === 'cpu' ? undefined : await device(job);
      const offered = passesOver(found?.adapter, backend, tool) ? undefined : found;
      const setting = { runTask: job.pool ? undefined : tasksInPlace(job, nodeFiles) };
      const result = await runTool(job, tool, inputs, parameters, offered, setting);
      const { data, frame, extras = [], files = [], report } = result;
      const page = { ...reportOfRun(tool, inputs, result), warnings: job.warnings };
      const named = (data: LayerData, suffix: string): ReportedModel => ({
        ...frame,
        data,
        name: `${page.subject} ${suffix}`.trim(),
        steps: page.sections,
      });
      const folder = parameters[tool.parameters.find(({ type }) => type === 'output-folder')?.name ?? ''];
      if (typeof folder === 'string')
        await withAtomicOutputs({ overwrite: true }, (outputs) => writeSideFiles(job, { folder, files }, outputs));
      const joined = Object.entries(inputs).filter(([key]) => key.split('#')[0] === tool.inputs[0].name);
      const sources = [...new Set(joined.flatMap(([, model]) => sourcesOf.get(model) ?? []))];
      const inputIds = Object.fromEntries(handles.map(([key, handle]) => [key, layers.idOf(handle)]));
      const shareResult = (made: LayerData, extra?: string): Api.Model =>
        share(
          named(made, extra ?? tool.output?.suffix ?? ''),
          keep,
          sources,
          recordOfResult(tool, inputIds, result, made, extra),
        );
      return {
        model: shareResult(data),
        extras: Object.fromEntries(extras.map(({ suffix, data }) => [suffix, shareResult(data, suffix)])),
        facts: structuredClone({ ...(tool.output && reportOf(data)), ...report.facts }),
        warnings: job.warnings,
        backend: report.backend,
        adapter: report.adapter,
        computeMs: report.computeMs,
        saveReport: (path: string, control?: Api.Control) =>
          queue.add(async (job) => {
            checkReportPath(path);
            await withAtomicOutputs({ overwrite: true }, (outputs) => writeReport(job, page, outputs, path));
          }, control),
      };
    }, control);

  const openProject: Api.Session['openProject'] = (path, control) =>
    queue.add(async (job, keep) => {
      const opened = (await layers.open(job, path)).map((layer) => {
        const { name, data, visible } = layer;
        return { name, visible, model: share({ ...frameOfModel(layer), data, name, steps: [] }, keep, [], layer) };
      });
      return { layers: opened, warnings: job.warnings };
    }, control);

  const saveProject: Api.Session['saveProject'] = (path, given, control) =>
    queue.add((job) => layers.save(job, path, given), control);

  const close = (): Promise<void> => queue.close().finally(() => gpu?.close());
  // The published signatures narrow each result by its kind, which is checked as the call runs.
  return { open, run, openProject, saveProject, close } as Api.Session;
}

/** Each model's handle under its key, beginning with the first input. */
function inputsOf(tool: ToolDeclaration, options: Options, models: WeakMap<object, ReportedModel>): [string, object][] {
  return tool.inputs.flatMap(({ name, isOptional, isRepeated }) => {
    const handles = [options[name] ?? []].flat();
    if (handles.length === 0 && !isOptional) throw new UsageError(`${tool.name} needs its input named ${name}`);
    if (handles.length > 1 && !isRepeated) throw new UsageError(`${tool.name} takes only one ${name}`);
    return handles.map((handle, index): [string, object] => {
      if (!models.has(handle)) throw new UsageError(`${name} must be a model of this session`);
      return [inputKey(name, index), handle];
    });
  });
}

function parametersOf(tool: ToolDeclaration, options: Options): ParameterValues {
  const given = Object.entries(options).filter(
    ([key, value]) => value !== undefined && !tool.inputs.slice(1).some(({ name }) => name === key),
  );
  return resolveParameters(tool, Object.fromEntries(given) as ParameterValues);
}
