import { UsageError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import type { ReadOptions } from '../../../formats/format.ts';
import { extensionOf } from '../../../formats/io/paths.ts';
import type { StatedFrame } from '../../../geometry/frame.ts';
import { LAYER_FIGURES } from '../../../geometry/report.ts';
import type { BackendChoice } from '../../../gpu/device.ts';
import { checkWritable } from '../atomic-outputs.ts';
import { FileStore } from '../file-store.ts';
import { createScratchFolder, removeFolder } from '../folders.ts';
import { withThreadedJob } from '../threaded-job.ts';
import { checkReportPath } from '../write-report.ts';
import { type CommandResult, type ResultOptions, writeResult } from '../write-result.ts';
import { printSummary } from './print.ts';
import { ProgressLine } from './progress.ts';
import { noteTemporary, stopSignal } from './supervisor.ts';

export interface CommonOptions extends ResultOptions, StatedFrame {
  backend: BackendChoice;
  memory: number;
  cadTolerance?: number;
  textureFolder?: string;
  series?: string;
  report?: string;
  json?: boolean;
}

/** What the flags say of how to read each input. */
export function readOptionsOf({ cadTolerance, textureFolder, series }: CommonOptions): ReadOptions {
  return { tolerance: cadTolerance, textureFolder, series };
}

/** Gives `work` scratch space, threads, a progress line and Ctrl-C. */
export async function withCommandJob<T>(memoryMb: number, work: (job: Job) => Promise<T>): Promise<T> {
  const signal = stopSignal();
  const progress = new ProgressLine();
  const store = new FileStore(createScratchFolder());
  try {
    return await withThreadedJob({ store, memoryMb, signal, onProgress: (step) => progress.show(step) }, work);
  } finally {
    await progress.clear();
    // Large blobs take a while to remove, and this removes several at once.
    await store.sweep([]).catch(() => undefined);
    removeFolder(store.folder);
  }
}

/** A command with one result: checks its outputs first, writes them atomically, and prints the summary. */
export async function runCommandJob(options: CommonOptions, work: (job: Job) => Promise<CommandResult>): Promise<void> {
  const { output, preview, report, force = false } = options;
  if (preview !== undefined && extensionOf(preview) !== 'png')
    throw new UsageError(`${preview}: a preview is written as .png`);
  if (report !== undefined) checkReportPath(report);
  for (const path of [output, preview, report]) if (path !== undefined) await checkWritable(path, force);
  const { summary, units, warnings } = await withCommandJob(options.memory, async (job) => {
    const result = await work(job);
    const units = { figures: { ...LAYER_FIGURES, ...result.figures }, frame: result };
    return { summary: await writeResult(job, result, options, noteTemporary), units, warnings: job.warnings };
  });
  await printSummary(summary, units, warnings, options.json);
}
