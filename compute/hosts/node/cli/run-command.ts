import { printable } from '../../../core/errors.ts';
import type { Gpu } from '../../../gpu/device.ts';
import type { BatchOutcome } from '../../../tools/recipes/recipe.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { type BatchHost, loadBatchRecipe, planBatch, runBatchFile } from '../batch/run-batch.ts';
import { openBackend } from '../dawn.ts';
import { type CommonOptions, readOptionsOf, withCommandJob } from './command-job.ts';
import { printJson } from './print.ts';
import { isSupervised, noteTemporary, say, supervise } from './supervisor.ts';

export interface RunOptions extends CommonOptions {
  outDir: string;
  extension?: string;
}

/** Returns the exit status. */
export async function runRecipeCommand(recipePath: string, paths: string[], options: RunOptions): Promise<number> {
  const host: BatchHost = { withJob: (work) => withCommandJob(options.memory, work), onTemporary: noteTemporary };
  const recipe = await loadBatchRecipe(host, recipePath, options.extension);
  const backend = recipe.steps.every(({ tool }) => toolNamed(tool).isCpuOnly) ? 'cpu' : options.backend;
  if (backend !== 'cpu' && !isSupervised) return supervise();
  const batch = await planBatch(host, recipe, recipePath, paths, { ...options, reading: readOptionsOf(options) });

  const reports: BatchOutcome[] = [];
  let gpu: Gpu | undefined;
  for (const file of batch.files) {
    if (reports.length === 0 || gpu?.lostReason)
      gpu = await openBackend(backend, (message) => void say(`warning: ${message}\n`));
    const report = await runBatchFile(batch, file, gpu);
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
