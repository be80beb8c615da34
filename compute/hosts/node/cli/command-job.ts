import { aboutFile, UsageError } from '../../../core/errors.ts';
import { Job } from '../../../core/job.ts';
import { colorOfResult } from '../../../display/colors.ts';
import type { PreviewItem } from '../../../display/preview/render-preview.ts';
import type { WriteOptions } from '../../../formats/format.ts';
import { extensionOf } from '../../../formats/io/paths.ts';
import { readModel } from '../../../formats/read-model.ts';
import { writeModel } from '../../../formats/write-model.ts';
import type { LayerData, Model, UpAxis } from '../../../geometry/layer.ts';
import type { BackendChoice } from '../../../gpu/device.ts';
import { checkWritable, withAtomicOutputs } from '../atomic-outputs.ts';
import { FileStore } from '../file-store.ts';
import { nodeFiles } from '../file-system.ts';
import { createScratchFolder, removeFolder } from '../folders.ts';
import { printSummary, type Summary } from './print.ts';
import { ProgressLine } from './progress.ts';
import { noteTemporary, STOP_SIGNALS } from './supervisor.ts';

export interface CommonOptions extends WriteOptions {
  backend: BackendChoice;
  memory: number;
  output?: string;
  preview?: string;
  up?: UpAxis;
  json?: boolean;
  force?: boolean;
}

export interface CommandResult {
  summary: Summary;
  /** Written to `--output`, and drawn in `--preview`. */
  data: LayerData;
  /** Written beside `--output`, each with its suffix. */
  extras?: { suffix: string; data: LayerData }[];
  up: UpAxis;
  colorBy?: string;
  /** Drawn in the preview too. */
  context?: LayerData[];
}

export type ReadInput = (path: string) => Promise<Model>;

/** What every command shares: scratch space, progress, Ctrl-C, atomic outputs and the summary. */
export async function runCommandJob(
  options: CommonOptions,
  work: (job: Job, read: ReadInput) => Promise<CommandResult>,
): Promise<void> {
  const { output, preview, force = false } = options;
  if (preview !== undefined && extensionOf(preview) !== 'png')
    throw new UsageError(`${preview}: a preview is written as .png`);
  for (const path of [output, preview]) if (path !== undefined) await checkWritable(path, force);

  const abort = new AbortController();
  for (const event of [...STOP_SIGNALS, 'disconnect']) process.on(event, () => abort.abort());
  const progress = new ProgressLine();
  const folder = createScratchFolder();
  noteTemporary(folder);
  const job = new Job({
    store: new FileStore(folder),
    memoryMb: options.memory,
    signal: abort.signal,
    onProgress: (step) => progress.show(step),
  });
  let result: CommandResult;
  try {
    result = await work(job, (path) => readModel(job, nodeFiles, path));
    await writeResult(job, result, options);
  } finally {
    await progress.clear();
    removeFolder(folder);
  }
  await printSummary(result.summary, job.warnings, options.json);
}

function writeResult(job: Job, result: CommandResult, options: CommonOptions): Promise<void> {
  const { output, preview, up, force = false } = options;
  return withAtomicOutputs({ overwrite: force, onTemporary: noteTemporary }, async (outputs) => {
    if (output !== undefined) {
      await writeModel(job, result.data, outputs, output, options);
      for (const { suffix, data } of result.extras ?? []) {
        await writeModel(job, data, outputs, output.replace(/\.[^.]*$/, `-${suffix}$&`), options);
      }
    }
    if (preview === undefined) return;
    const { renderPreview } = await import('../../../display/preview/render-preview.ts');
    const items: PreviewItem[] = [
      { data: result.data, colorBy: colorOfResult(result.data, result.colorBy) },
      ...(result.context ?? []).map((data) => ({ data })),
    ];
    const png = await renderPreview(job, items, up ?? result.up);
    await aboutFile(preview, async () => (await outputs.create(preview)).append(png));
  });
}
