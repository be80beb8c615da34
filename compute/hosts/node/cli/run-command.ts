import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { aboutFile, describeError, InputError, isCancelled, printable, UsageError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { kindsWrittenAs } from '../../../formats/write-model.ts';
import { factsOf, kindsInWords } from '../../../geometry/layer.ts';
import type { Gpu } from '../../../gpu/device.ts';
import { applyRecipe } from '../../../tools/recipes/apply-recipe.ts';
import type { Recipe } from '../../../tools/recipes/recipe.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { openBackend } from '../dawn.ts';
import { openModel } from '../open-model.ts';
import { writeResult } from '../write-result.ts';
import { type CommonOptions, withCommandJob } from './command-job.ts';
import { printJson } from './print.ts';
import { type BatchItem, batchItems, loadRecipe, outputPath, resultKinds } from './recipe-files.ts';
import { isSupervised, noteTemporary, say, supervise } from './supervisor.ts';

export interface RunOptions extends CommonOptions {
  outDir: string;
  extension?: string;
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
  const items = batchItems(paths, options.outDir, recipe.output.suffix);
  if (items.length === 0) throw new InputError(`${paths[0]}: the folder holds no file that Meshwright reads`);
  await aboutFile(options.outDir, async () => mkdirSync(options.outDir, { recursive: true }));

  const reports: FileReport[] = [];
  let gpu: Gpu | undefined;
  for (const item of items) {
    if (!gpu || gpu.lostReason) gpu = await openBackend(backend);
    const report = await runOne(
      item,
      { ...recipe, output: { ...recipe.output, extension } },
      recipePath,
      gpu,
      options,
    ).catch((error: unknown): FileReport => {
      if (isCancelled(error)) throw error;
      return { file: item.file, status: 'failed', error: describeError(error), warnings: [] };
    });
    reports.push(report);
    for (const warning of report.warnings) await say(`warning: ${printable(`${item.file}: ${warning}`)}\n`);
    if (report.error) await say(`meshwright: ${report.error}\n`);
    if (!options.json) process.stdout.write(`${report.status.padEnd(8)} ${printable(report.output ?? item.file)}\n`);
  }
  gpu?.close();
  const [done, skipped, failed] = ['done', 'skipped', 'failed'].map(
    (wanted) => reports.filter(({ status }) => status === wanted).length,
  );
  if (options.json) printJson({ done, skipped, failed, files: reports });
  else process.stdout.write(`${done} done, ${skipped} skipped, ${failed} failed\n`);
  return Number(failed > 0);
}

function runOne(
  item: BatchItem,
  recipe: Recipe,
  recipePath: string,
  gpu: Gpu | undefined,
  options: RunOptions,
): Promise<FileReport> {
  const { file } = item;
  return aboutFile(file, async () => {
    const changed = Math.max(statSync(file).mtimeMs, statSync(recipePath).mtimeMs);
    // Outputs are atomic, so one that exists is whole.
    const output = resultKinds(recipe)
      .map((kind) => outputPath(item, kind, recipe.output.extension))
      .find((path) => existsSync(path));
    if (output && realpathSync(output) === realpathSync(file))
      throw new InputError('its result would replace it; choose another --out-dir');
    if (!output || options.force)
      return withCommandJob(options.memory, (job) => produce(job, item, recipe, gpu, options));
    const warnings =
      statSync(output).mtimeMs < changed ? ['its result is older than it or the recipe; --force makes it again'] : [];
    return { file, status: 'skipped', output, warnings };
  });
}

async function produce(
  job: Job,
  item: BatchItem,
  recipe: Recipe,
  gpu: Gpu | undefined,
  { force, cadTolerance }: RunOptions,
): Promise<FileReport> {
  const input = await openModel(job, item.file, recipe.steps[0] && toolNamed(recipe.steps[0].tool).inputs[0].kinds, {
    tolerance: cadTolerance,
  });
  const { model, extras, files, reports } = await applyRecipe(job, recipe, input, {
    gpu,
    open: (path, wanted) => openModel(job, path, wanted),
  });
  const output = outputPath(item, model.data.kind, recipe.output.extension);
  // Whatever folder a step names, its files go beside the result: a recipe cannot write anywhere else.
  const sideFiles = Object.entries(files).map(([id, made]) => ({ folder: `${item.stem}-${id}`, files: made }));
  const summary = await writeResult(
    job,
    { ...model, summary: factsOf(model.data), extras, sideFiles },
    { output, force },
    noteTemporary,
  );
  const steps = reports.map(({ facts, ...report }) => ({ ...report, ...facts }));
  return { file: item.file, status: 'done', output, ...{ ...summary, steps }, warnings: job.warnings };
}
