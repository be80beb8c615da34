import { describeError, FileError, InputError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { ReportContent } from '../../display/report/report-page.ts';
import type { ReadModel } from '../../formats/read-model.ts';
import { frameOfModel, restated, type StatedFrame, unitsIn, unitsOfSystem } from '../../geometry/frame.ts';
import type { LayerData, LayerKind, Model, RunRecord } from '../../geometry/layer.ts';
import type { BackendChoice, Gpu } from '../../gpu/device.ts';
import { backendFor, passesOver } from '../backend-for.ts';
import type { SideFiles } from '../declaration.ts';
import { toolNamed } from '../registry.ts';
import { nameOfFile, type ReportedModel, reportOfRun } from '../report-section.ts';
import { runTool } from '../run-tool.ts';
import { RECIPE_INPUT, type Recipe, type Source } from './recipe.ts';

export interface RecipeHost {
  gpu: Gpu | undefined;
  /** The choice that gave `gpu`, which is `auto` unless stated. */
  backend?: BackendChoice;
  open(file: string, wanted: readonly LayerKind[], posesOnly: boolean): Promise<ReadModel>;
  /** What reports call the recipe's input. */
  inputName?: string;
}

export interface RecipeResult {
  model: Model;
  /** The further results of the step that gives the output. */
  extras: { suffix: string; data: LayerData }[];
  /** By the id of the step that made them. */
  files: Record<string, SideFiles['files']>;
  reports: (RunRecord & { id: string; tool: string })[];
  /** Of the steps that ask for one, by their ids. */
  pages: Record<string, ReportContent>;
}

export async function applyRecipe(job: Job, recipe: Recipe, given: Model, host: RecipeHost): Promise<RecipeResult> {
  const stated = statedFor(recipe, given);
  const input = restated(given, stated);
  const subject = host.inputName ?? RECIPE_INPUT;
  const made = new Map<string, ReportedModel>([[RECIPE_INPUT, { ...input, name: subject, steps: [] }]]);
  const result: RecipeResult = { model: input, extras: [], files: {}, reports: [], pages: {} };
  const modelOf = async (
    source: Source,
    kinds: readonly LayerKind[] = [],
    posesOnly = false,
  ): Promise<ReportedModel> => {
    if (typeof source !== 'string') {
      const read = await host.open(source.file, kinds, posesOnly);
      return { ...restated(read, stated, given), name: nameOfFile(source.file, read), steps: [] };
    }
    const model = made.get(source);
    if (!model) throw new InputError(`no step gave ${source}`);
    return model;
  };

  for (const { id, tool: name, inputs: sources, parameters, report: isReported } of recipe.steps) {
    const tool = toolNamed(name);
    try {
      const inputs: Record<string, ReportedModel> = {};
      for (const [key, source] of Object.entries(sources)) {
        const index = tool.inputs.findIndex((other) => other.name === key.split('#')[0]);
        inputs[key] = await modelOf(source, tool.inputs[index]?.kinds, index > 0);
      }
      const choice = backendFor(host.backend ?? 'auto', tool, inputs, parameters);
      const gpu = choice === 'cpu' || passesOver(host.gpu?.adapter, choice, tool) ? undefined : host.gpu;
      const run = await runTool(job, tool, inputs, parameters, gpu);
      const { data, frame, extras = [], files, report } = run;
      const page = reportOfRun(tool, inputs, run);
      const steps = page.sections;
      made.set(id, { ...frame, data, name: id, steps });
      for (const { suffix, data } of extras)
        made.set(`${id}:${suffix}`, { ...frame, data, name: `${id}:${suffix}`, steps });
      if (isReported) result.pages[id] = { ...page, subject };
      if (id === recipe.output.from) result.extras = extras;
      if (files?.length) result.files[id] = files;
      result.reports.push({ id, tool: name, ...report });
    } catch (error) {
      throw isCancelled(error) || error instanceof FileError ? error : new InputError(`${id}: ${describeError(error)}`);
    }
  }
  const output = await modelOf(recipe.output.from ?? RECIPE_INPUT);
  return { ...result, model: { ...frameOfModel(output), data: output.data } };
}

/** A recipe may not relabel a file whose coordinate system has other units, nor apply its own lengths to it. */
function statedFor({ input = {}, steps }: Recipe, { crs }: Model): StatedFrame {
  const [wanted, own] = [unitsIn(crs, input.units), unitsOfSystem(crs)];
  if (own === 'unknown' || wanted === own) return input;
  const hasLengths = ({ tool, parameters }: Recipe['steps'][number]): boolean =>
    toolNamed(tool).parameters.some(({ name, type }) => name in parameters && /^(length|numbers?)$/.test(type));
  const first = steps.find((step) => step.tool === 'reproject' || hasLengths(step));
  if (!first || first.tool === 'reproject') return { up: input.up };
  throw new InputError(
    `the recipe is for units of ${wanted}, but this file is in ${own} (${crs?.name}); reproject the file, or change the recipe's lengths and units`,
  );
}
