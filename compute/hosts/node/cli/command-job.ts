import { aboutFile, UsageError } from '../../../core/errors.ts';
import { Job } from '../../../core/job.ts';
import { colorOfResult } from '../../../display/colors.ts';
import type { PreviewItem } from '../../../display/preview/render-preview.ts';
import type { WriteOptions } from '../../../formats/format.ts';
import { extensionOf } from '../../../formats/io/paths.ts';
import { writeModel } from '../../../formats/write-model.ts';
import type { LayerData, LayerKind, Model, Units, UpAxis } from '../../../geometry/layer.ts';
import type { BackendChoice } from '../../../gpu/device.ts';
import type { SideFiles } from '../../../tools/declaration.ts';
import { checkWritable, withAtomicOutputs } from '../atomic-outputs.ts';
import { FileStore } from '../file-store.ts';
import { createScratchFolder, removeFolder } from '../folders.ts';
import { openModel } from '../open-model.ts';
import { writeSideFiles } from '../side-files.ts';
import { printSummary, type Summary } from './print.ts';
import { ProgressLine } from './progress.ts';
import { noteTemporary, STOP_SIGNALS } from './supervisor.ts';

export interface CommonOptions extends WriteOptions {
  backend: BackendChoice;
  memory: number;
  output?: string;
  preview?: string;
  json?: boolean;
  force?: boolean;
}

export interface CommandResult {
  summary: Summary;
  /** Written to `--output`, and drawn in `--preview`. */
  data: LayerData;
  /** Written beside `--output`, each with its suffix. */
  extras?: { suffix: string; data: LayerData }[];
  sideFiles?: SideFiles;
  units: Units;
  up: UpAxis;
  colorBy?: string;
  /** Drawn in the preview too. */
  context?: LayerData[];
}

export type ReadInput = (path: string, wanted?: readonly LayerKind[]) => Promise<Model>;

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
    result = await work(job, (path, wanted) => openModel(job, path, wanted));
    await writeResult(job, result, options);
  } finally {
    await progress.clear();
    removeFolder(folder);
  }
  await printSummary(result.summary, job.warnings, options.json);
}

function writeResult(job: Job, result: CommandResult, options: CommonOptions): Promise<void> {
  const { output, preview, up = result.up, force = false } = options;
  const writeOptions = { ...options, units: result.units, up };
  return withAtomicOutputs({ overwrite: force, onTemporary: noteTemporary }, async (outputs) => {
    if (output !== undefined) {
      await writeModel(job, result.data, outputs, output, writeOptions);
      for (const { suffix, data } of result.extras ?? []) {
        await writeModel(job, data, outputs, output.replace(/\.[^.]*$/, `-${suffix}$&`), writeOptions);
      }
    }
    if (result.sideFiles) await writeSideFiles(job, result.sideFiles, outputs);
    if (preview === undefined) return;
    const { renderPreview } = await import('../../../display/preview/render-preview.ts');
    const items: PreviewItem[] = [
      { data: result.data, colorBy: colorOfResult(result.data, result.colorBy) },
      ...(result.context ?? []).map((data) => ({ data })),
    ];
    const png = await renderPreview(job, items, up);
    await aboutFile(preview, async () => (await outputs.create(preview)).append(png));
  });
}
