import type { Job } from '../../compute/core/job.ts';
import { fileNameOf } from '../../compute/formats/io/paths.ts';
import { type BatchHost, loadBatchRecipe, planBatch, runBatchFile } from '../../compute/hosts/node/batch/run-batch.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { withThreadedJob } from '../../compute/hosts/node/threaded-job.ts';
import type { JobRequest, WorkerListener } from '../../compute/hosts/worker/protocol.ts';
import type { BatchOutcome } from '../../compute/tools/recipes/recipe.ts';

/** Runs a recipe as the command line does, but on the CPU: Dawn cannot map buffers inside Electron. */
export async function runBatchJob(
  job: Job,
  request: JobRequest<'batch'>,
  listener: Pick<WorkerListener, 'progress' | 'temporary'>,
): Promise<BatchOutcome[]> {
  const { recipe: recipePath, folder, path: outDir, extension, force, memoryMb } = request;
  const host: BatchHost = {
    withJob(work) {
      const store = new FileStore(createScratchFolder());
      return withThreadedJob({ store, memoryMb, signal: job.signal }, work).finally(() => removeFolder(store.folder));
    },
    onTemporary: (temporary) => void listener.temporary(temporary),
  };
  const recipe = await loadBatchRecipe(host, recipePath, extension);
  const batch = await planBatch(host, recipe, recipePath, [folder], { outDir, force });
  const outcomes: BatchOutcome[] = [];
  const total = batch.files.length;
  for (const [index, input] of batch.files.entries()) {
    const stage = `${index + 1} of ${total}: ${fileNameOf(input)}`;
    await job.advance(stage, index / total);
    const { file, status, output, error, warnings } = await runBatchFile(batch, input);
    const outcome = { file, status, output, error, warnings };
    await listener.progress({ stage, fraction: outcomes.push(outcome) / total, outcome });
  }
  return outcomes;
}
