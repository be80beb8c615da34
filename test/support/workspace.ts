import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { Job, type JobOptions } from '../../compute/core/job.ts';
import type { WriteOptions } from '../../compute/formats/format.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import type { Frame } from '../../compute/geometry/frame.ts';
import type { LayerData } from '../../compute/geometry/layer.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';

/** One folder and one store for each test file. */
export const folder = mkdtempSync(join(tmpdir(), 'meshwright-test-'));
mkdirSync(join(folder, 'store'));
export const store = new FileStore(join(folder, 'store'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export function newJob(options: Partial<JobOptions> = {}) {
  return new Job({ store, ...options });
}

export function file(name: string, content: string | Uint8Array) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

// biome-ignore lint/suspicious/noExplicitAny: a test knows which kind of data it has written
export async function read(path: string): Promise<Frame & { data: any; warnings: string[] }> {
  const job = newJob();
  return { ...(await readModel(job, nodeFiles, path)), warnings: job.warnings };
}

export async function write(data: LayerData, name: string, options?: WriteOptions) {
  const job = newJob();
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  await withAtomicOutputs({ overwrite: true }, (outputs) => writeModel(job, data, outputs, path, options));
  return { path, warnings: job.warnings };
}
