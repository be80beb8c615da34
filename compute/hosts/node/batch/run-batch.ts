import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { aboutFile, describeError, InputError, isCancelled, UsageError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import type { ReadOptions } from '../../../formats/format.ts';
import { kindsWrittenAs } from '../../../formats/write-model.ts';
import { kindsInWords, reportOf } from '../../../geometry/layer.ts';
import type { BackendChoice, Gpu } from '../../../gpu/device.ts';
import { applyRecipe } from '../../../tools/recipes/apply-recipe.ts';
import type { BatchOutcome, Recipe } from '../../../tools/recipes/recipe.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { nameOfFile } from '../../../tools/report-section.ts';
import { openModel } from '../open-model.ts';
import { inputStampOf } from '../result-records.ts';
import { writeResult } from '../write-result.ts';
import { batchInputs } from './inputs.ts';
import { loadRecipe, resultExtension, resultKinds } from './recipe-files.ts';
import { BatchResults, type ResultPlace } from './results.ts';

export interface BatchOptions {
  backend?: BackendChoice;
  outDir: string;
  force?: boolean;
  reading?: ReadOptions;
}

export interface BatchHost {
  /** Each file has a job of its own, whose scratch space goes when it ends. */
  withJob<T>(work: (job: Job) => Promise<T>): Promise<T>;
  onTemporary(path: string): void;
}

export interface RecipeBatch {
  recipe: Recipe;
  recipePath: string;
  files: string[];
  results: BatchResults;
  options: BatchOptions;
  host: BatchHost;
}

/** `extension` takes the place of the recipe's own. */
export async function loadBatchRecipe(host: BatchHost, path: string, given?: string): Promise<Recipe> {
  const recipe = await host.withJob((job) => loadRecipe(job, path));
  const extension = given?.replace(/^\./, '') ?? recipe.output.extension;
  const kinds = resultKinds(recipe);
  if (
    extension !== undefined &&
    (/[/\\]/.test(extension) || !kindsWrittenAs(`.${extension}`).some((kind) => kinds.includes(kind)))
  ) {
    throw new UsageError(`the recipe gives ${kindsInWords(kinds)}, which cannot be written as .${extension}`);
  }
  return { ...recipe, output: { ...recipe.output, extension } };
}

export async function planBatch(
  host: BatchHost,
  recipe: Recipe,
  recipePath: string,
  paths: string[],
  options: BatchOptions,
): Promise<RecipeBatch> {
  const inputs = await host.withJob((job) => batchInputs(job, paths, options.outDir));
  if (inputs.files.length === 0) throw new InputError(`${paths[0]}: the folder holds no file that Meshwright reads`);
  await aboutFile(options.outDir, async () => mkdirSync(options.outDir, { recursive: true }));
  const results = new BatchResults(inputs, {
    ...options,
    recipe: await inputStampOf(recipePath),
    suffix: recipe.output.suffix,
  });
  return { recipe, recipePath, files: inputs.files, results, options, host };
}

/** A file that fails is reported, so that the rest can go on. */
export function runBatchFile(batch: RecipeBatch, file: string, gpu?: Gpu): Promise<BatchOutcome> {
  return aboutFile(file, () => runOne(batch, file, gpu)).catch((error: unknown): BatchOutcome => {
    if (isCancelled(error)) throw error;
    return { file, status: 'failed', error: describeError(error), warnings: [] };
  });
}

async function runOne(batch: RecipeBatch, file: string, gpu: Gpu | undefined): Promise<BatchOutcome> {
  const { recipe, recipePath, results, host } = batch;
  const changed = Math.max(statSync(file).mtimeMs, statSync(recipePath).mtimeMs);
  const place = await results.placeOf(
    file,
    resultKinds(recipe).map((kind) => resultExtension(recipe, file, kind)),
  );
  const { done, warnings } = place;
  if (!done) return host.withJob((job) => produce(job, batch, file, place, gpu));
  if (statSync(done).mtimeMs < changed)
    warnings.push('its result is older than it or the recipe; --force makes it again');
  return { file, status: 'skipped', output: done, warnings };
}

async function produce(
  job: Job,
  { recipe, results, options, host }: RecipeBatch,
  file: string,
  { stem, replaces, warnings }: ResultPlace,
  gpu: Gpu | undefined,
): Promise<BatchOutcome> {
  const source = await inputStampOf(file);
  const input = await openModel(
    job,
    file,
    recipe.steps[0] && toolNamed(recipe.steps[0].tool).inputs[0].kinds,
    options.reading,
  );
  const { model, extras, files, reports, pages } = await applyRecipe(job, recipe, input, {
    inputName: nameOfFile(file, input),
    gpu,
    backend: options.backend,
    open: (path, wanted, posesOnly) => openModel(job, path, wanted, { ...options.reading, posesOnly }),
  });
  const output = `${stem}.${resultExtension(recipe, file, model.data.kind)}`;
  mkdirSync(dirname(output), { recursive: true });
  // Whatever folder a step names, its files go beside the result: a recipe cannot write anywhere else.
  const sideFiles = Object.entries(files).map(([id, made]) => ({ folder: `${stem}-${id}`, files: made }));
  const written: string[] = [];
  const summary = await writeResult(
    job,
    {
      ...model,
      summary: reportOf(model.data),
      extras,
      sideFiles,
      pages: Object.fromEntries(Object.entries(pages).map(([id, page]) => [`${stem}-${id}.html`, page])),
    },
    { output, force: replaces, colorBits: recipe.output.colorBits },
    (temporary, path) => {
      results.checkFree(path, file);
      written.push(path);
      host.onTemporary(temporary);
    },
  );
  results.record(written, source);
  const steps = reports.map(({ facts, ...report }) => ({ ...report, ...facts }));
  return { file, status: 'done', output, ...{ ...summary, steps }, warnings: [...warnings, ...job.warnings] };
}
