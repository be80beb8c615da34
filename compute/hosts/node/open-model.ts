import type { Job } from '../../core/job.ts';
import { type ReadModel, readModel, readTiles } from '../../formats/read-model.ts';
import type { LayerKind } from '../../geometry/layer.ts';
import { nodeFiles } from './file-system.ts';

/** How the command line and the desktop both open a user's file. */
export function openModel(job: Job, path: string, wanted?: readonly LayerKind[]): Promise<ReadModel> {
  return readModel(job, nodeFiles, path, wanted);
}

/** Opens several cloud files as one cloud. */
export function openTiles(job: Job, paths: readonly string[]): Promise<ReadModel> {
  return readTiles(job, nodeFiles, paths);
}
