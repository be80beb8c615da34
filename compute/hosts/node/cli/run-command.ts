import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { aboutFile, describeError, InputError, isCancelled, printable, UsageError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { kindsWrittenAs } from '../../../formats/write-model.ts';
import { kindsInWords, reportOf } from '../../../geometry/layer.ts';
import type { Gpu } from '../../../gpu/device.ts';
import { applyRecipe } from '../../../tools/recipes/apply-recipe.ts';
import type { Recipe } from '../../../tools/recipes/recipe.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { nameOfFile } from '../../../tools/report-section.ts';
import { batchInputs } from '../batch/inputs.ts';
import { BatchResults, type ResultPlace } from '../batch/results.ts';
import { openBackend } from '../dawn.ts';
import { openModel } from '../open-model.ts';
import { sourceOf } from '../result-records.ts';
import { writeResult } from '../write-result.ts';
import { type CommonOptions, readOptionsOf, withCommandJob } from './command-job.ts';
import { printJson } from './print.ts';
import { loadRecipe, resultExtension, resultKinds } from './recipe-files.ts';
import { isSupervised, noteTemporary, say, supervise } from './supervisor.ts';

export interface RunOptions extends CommonOptions {
  outDir: string;
  extension?: string;
}

interface Batch {
  recipe: Recipe;
  recipePath: string;
  results: BatchResults;
  options: RunOptions;
}

interface FileReport {
  file: string;
  status: 'done' | 'skipped' | 'failed';
  output?: string;
  error?: string;
  warnings: string[];
}

/** Returns the exit status. */
export async function runRecipeCommand(recipePath: string, paths: string[], options: RunOptions): Promise<number> {
  const recipe = await withCommandJob(options.memory, (job) => loadRecipe(job, recipePath));
  const extension = options.extension?.replace(/^\./, '') ?? recipe.output.extension;
  const kinds = resultKinds(recipe);
  if (
    extension !== undefined &&
    (/[/\\]/.test(extension) || !kindsWrittenAs(`.${extension}`).some((kind) => kinds.includes(kind)))
  ) {
    throw new UsageError(`the recipe gives ${kindsInWords(kinds)}, which cannot be written as .${extension}`);
  }
  const backend = recipe.steps.every(({ tool }) => toolNamed(tool).isCpuOnly) ? 'cpu' : options.backend;
  if (backend !== 'cpu' && !isSupervised) return supervise();
  const inputs = await withCommandJob(options.memory, (job) => batchInputs(job, paths, options.outDir));
  if (inputs.files.length === 0) throw new InputError(`${paths[0]}: the folder holds no file that Meshwright reads`);
  await aboutFile(options.outDir, async () => mkdirSync(options.outDir, { recursive: true }));
  const batch: Batch = {
    recipe: { ...recipe, output: { ...recipe.output, extension } },
    recipePath,
    results: new BatchResults(inputs, { ...options, recipe: await sourceOf(recipePath), suffix: recipe.output.suffix }),
    options,
  };

  const reports: FileReport[] = [];
  let gpu: Gpu | undefined;
  for (const file of inputs.files) {
    if (reports.length === 0 || gpu?.lostReason)
      gpu = await openBackend(backend, (message) => void say(`warning: ${message}\n`));
    const report = await aboutFile(file, () => runOne(batch, file, gpu)).catch((error: unknown): FileReport => {
      if (isCancelled(error)) throw error;
      return { file, status: 'failed', error: describeError(error), warnings: [] };
    });
    reports.push(report);
    for (const warning of report.warnings) await say(`warning: ${printable(`${file}: ${warning}`)}\n`);
    if (report.error) await say(`meshwright: ${report.error}\n`);
    if (!options.json) process.stdout.write(`${report.status.padEnd(8)} ${printable(report.output ?? file)}\n`);
  }
  gpu?.close();
  const [done, skipped, failed] = ['done', 'skipped', 'failed'].map(
    (wanted) => reports.filter(({ status }) => status === wanted).length,
  );
  if (options.json) printJson({ done, skipped, failed, files: reports });
  else process.stdout.write(`${done} done, ${skipped} skipped, ${failed} failed\n`);
  return Number(failed > 0);
}

async function runOne(batch: Batch, file: string, gpu: Gpu | undefined): Promise<FileReport> {
  const { recipe, recipePath, results, options } = batch;
  const changed = Math.max(statSync(file).mtimeMs, statSync(recipePath).mtimeMs);
  const place = await results.placeOf(
    file,
    resultKinds(recipe).map((kind) => resultExtension(recipe, file, kind)),
  );
  const { done, warnings } = place;
  if (!done) return withCommandJob(options.memory, (job) => produce(job, batch, file, place, gpu));
  if (statSync(done).mtimeMs < changed)
    warnings.push('its result is older than it or the recipe; --force makes it again');
  return { file, status: 'skipped', output: done, warnings };
}

async function produce(
  job: Job,
  { recipe, results, options }: Batch,
  file: string,
  { stem, replaces, warnings }: ResultPlace,
  gpu: Gpu | undefined,
): Promise<FileReport> {
  const source = await sourceOf(file);
  const input = await openModel(
    job,
    file,
    recipe.steps[0] && toolNamed(recipe.steps[0].tool).inputs[0].kinds,
    readOptionsOf(options),
  );
  const { model, extras, files, reports, pages } = await applyRecipe(job, recipe, input, {
    inputName: nameOfFile(file, input),
    gpu,
    open: (path, wanted, posesOnly) => openModel(job, path, wanted, { ...readOptionsOf(options), posesOnly }),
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
      noteTemporary(temporary);
    },
  );
  results.record(written, source);
  const steps = reports.map(({ facts, ...report }) => ({ ...report, ...facts }));
  return { file, status: 'done', output, ...{ ...summary, steps }, warnings: [...warnings, ...job.warnings] };
}
