// The files that the demo and the benchmark run on.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Job } from '../compute/core/job.ts';
import { writeModel } from '../compute/formats/write-model.ts';
import type { LayerData } from '../compute/geometry/layer.ts';
import { withAtomicOutputs } from '../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../compute/hosts/node/file-store.ts';
import { createScratchFolder, removeFolder } from '../compute/hosts/node/folders.ts';
import { withThreadedJob } from '../compute/hosts/node/threaded-job.ts';

export async function withJob<T>(work: (job: Job) => Promise<T>, memoryMb?: number): Promise<T> {
  const folder = createScratchFolder();
  try {
    return await withThreadedJob({ store: new FileStore(folder), memoryMb }, work);
  } finally {
    removeFolder(folder);
  }
}

export function writeFile(job: Job, data: LayerData, path: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  return withAtomicOutputs({ overwrite: true }, (outputs) => writeModel(job, data, outputs, path));
}

export function generateFile(path: string, generate: (job: Job) => LayerData | Promise<LayerData>): Promise<void> {
  return withJob(async (job) => writeFile(job, await generate(job), path));
}
