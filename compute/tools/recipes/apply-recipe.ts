import { describeError, FileError, InputError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { restated, type StatedFrame, unitsIn, unitsOfSystem } from '../../geometry/frame.ts';
import type { LayerData, LayerKind, Model, RunRecord } from '../../geometry/layer.ts';
import type { Gpu } from '../../gpu/device.ts';
import type { SideFiles } from '../declaration.ts';
import { toolNamed } from '../registry.ts';
import { runTool } from '../run-tool.ts';
import { RECIPE_INPUT, type Recipe, type Source } from './recipe.ts';

export interface RecipeHost {
  gpu: Gpu | undefined;
  open(file: string, wanted: readonly LayerKind[], posesOnly: boolean): Promise<Model>;
}

export interface RecipeResult {
  model: Model;
  /** The further results of the step that gives the output. */
  extras: { suffix: string; data: LayerData }[];
  /** By the id of the step that made them. */
  files: Record<string, SideFiles['files']>;
  reports: (RunRecord & { id: string; tool: string })[];
}

export async function applyRecipe(job: Job, recipe: Recipe, given: Model, host: RecipeHost): Promise<RecipeResult> {
  const stated = statedFor(recipe, given);
  const input = restated(given, stated);
  const made = new Map<string, Model>([[RECIPE_INPUT, input]]);
  const result: RecipeResult = { model: input, extras: [], files: {}, reports: [] };
  const modelOf = async (source: Source, kinds: readonly LayerKind[] = [], posesOnly = false): Promise<Model> => {
    if (typeof source !== 'string') return restated(await host.open(source.file, kinds, posesOnly), stated, given);
    const model = made.get(source);
    if (!model) throw new InputError(`no step gave ${source}`);
    return model;
  };

  for (const { id, tool: name, inputs: sources, parameters } of recipe.steps) {
    const tool = toolNamed(name);
    try {
      const inputs: Record<string, Model> = {};
      for (const [key, source] of Object.entries(sources)) {
        const index = tool.inputs.findIndex((other) => other.name === key.split('#')[0]);
        inputs[key] = await modelOf(source, tool.inputs[index]?.kinds, index > 0);
      }
      const { data, frame, extras = [], files, report } = await runTool(job, tool, inputs, parameters, host.gpu);
      made.set(id, { ...frame, data });
      for (const extra of extras) made.set(`${id}:${extra.suffix}`, { ...frame, data: extra.data });
      if (id === recipe.output.from) result.extras = extras;
      if (files?.length) result.files[id] = files;
      result.reports.push({ id, tool: name, ...report });
    } catch (error) {
      throw isCancelled(error) || error instanceof FileError ? error : new InputError(`${id}: ${describeError(error)}`);
    }
  }
  return { ...result, model: await modelOf(recipe.output.from ?? RECIPE_INPUT) };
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
