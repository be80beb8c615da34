import type { Job } from '../../compute/core/job.ts';
import { partOfJob } from '../../compute/core/part-of-job.ts';
import type { ReadOptions } from '../../compute/formats/format.ts';
import { fileNameOf, stemOf } from '../../compute/formats/io/paths.ts';
import { tilesIn } from '../../compute/formats/tiles.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { fingerprintOf } from '../../compute/hosts/node/fingerprint.ts';
import { openModel, openTiles } from '../../compute/hosts/node/open-model.ts';
import { isOutputOfFolder } from '../../compute/hosts/node/own-outputs.ts';
import type { ImportedModel } from '../../compute/hosts/worker/protocol.ts';

/** All that a file or folder holds, or with several paths, one cloud or one scan. */
export async function importLayers(job: Job, paths: string[], options?: ReadOptions): Promise<ImportedModel[]> {
  const [path] = paths;
  const { alsoHolds, scan, ...model } = await (paths.length > 1
    ? openTiles(job, paths, options)
    : openModel(job, path, undefined, options));
  if (scan) {
    const tiles = paths.length > 1 ? paths.slice(1) : undefined;
    return [{ ...model, name: scan.name, made: { type: 'file', path, tiles, series: scan.series } }];
  }
  const name = `${stemOf(path) || fileNameOf(path)}${paths.length > 1 ? ` and ${paths.length - 1} more` : ''}`;
  if (model.data.kind === 'cloud') {
    const inFolder = await nodeFiles.list(path);
    const files = inFolder ? tilesIn(partOfJob(job), path, inFolder, isOutputOfFolder) : paths;
    const tiles = files.length > 1 ? files.slice(1) : undefined;
    return [{ ...model, name, made: { type: 'file', path: files[0], tiles, fingerprint: await fingerprintOf(files) } }];
  }
  const models = [{ ...model, name: model.data.kind === 'cameras' ? 'Cameras' : name }];
  if (!alsoHolds) return models;
  const { alsoHolds: _, ...points } = await openModel(job, path, [alsoHolds]);
  return [...models, { ...points, name: `${name} points` }];
}
