import { existsSync } from 'node:fs';
import { isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { partOfJob } from '../../core/part-of-job.ts';
import type { ReadOptions } from '../../formats/format.ts';
import { PROJECT_EXTENSION } from '../../formats/project/project.ts';
import { previewFile, type ReadModel, readModel, readTogether } from '../../formats/read-model.ts';
import { joinTiles, tilesIn } from '../../formats/tiles.ts';
import type { LayerKind, Model } from '../../geometry/layer.ts';
import { BIG_BYTES, type CacheOptions, recallFrom } from './cached-import.ts';
import { nodeFiles } from './file-system.ts';
import { ImportCache } from './import-cache.ts';
import { importKey, plainBytesOf } from './import-key.ts';
import { isOutputOfFolder } from './own-outputs.ts';

const PREVIEW_POINTS = 150_000;
const PREVIEWED_TILES = 16;

export interface ImportOptions extends ReadOptions, CacheOptions {
  /** The file that the result will be written to, which is never one of a folder's tiles. */
  output?: string;
}

/** How the command line and the desktop both open a user's file. A big cloud is imported once, and then reopened. */
export async function openModel(
  job: Job,
  path: string,
  wanted?: readonly LayerKind[],
  options?: ImportOptions,
): Promise<ReadModel> {
  const project = projectNamedBy(path);
  if (project) return (await import('./project-layer.ts')).openProjectLayer(job, project.path, project.layer, wanted);
  const recall = wanted?.includes('cloud') === false ? undefined : recallFrom(options);
  return readModel(job, nodeFiles, path, wanted, {
    tolerance: options?.tolerance,
    textureFolder: options?.textureFolder,
    posesOnly: options?.posesOnly,
    series: options?.series,
    pointOrder: options?.pointOrder,
    recall,
    isOutput: (tile) => isOutputOfFolder(tile, options?.output),
  });
}

/** Takes apart `P.mwproj` or `P.mwproj#LAYER`. A layer's name may hold anything, and a file may be named like one. */
export function projectNamedBy(named: string): { path: string; layer?: string } | undefined {
  const [, path, layer] = new RegExp(`^(.*?\\.${PROJECT_EXTENSION})(?:#(.*))?$`, 'is').exec(named) ?? [];
  return path && (layer === undefined || !existsSync(named)) ? { path, layer } : undefined;
}

/** Opens several cloud files as one cloud, or several DICOM files as one scan. */
export function openTiles(job: Job, paths: readonly string[], options?: ImportOptions): Promise<ReadModel> {
  return readTogether(job, nodeFiles, paths, {
    recall: recallFrom(options),
    series: options?.series,
    pointOrder: options?.pointOrder,
  });
}

/**
 * Points from all over a big cloud file, folder or list of tiles, to show while it is imported. Undefined if
 * opening it will be quick, or there is no quick way to them. Faults and warnings are left for the import to report.
 */
export async function previewModel(
  job: Job,
  path: string | readonly string[],
  { cache = new ImportCache(), bigBytes = BIG_BYTES }: ImportOptions = {},
): Promise<Model | undefined> {
  const quiet = partOfJob(job);
  try {
    const names = typeof path === 'string' ? await nodeFiles.list(path) : undefined;
    const paths = typeof path !== 'string' ? path : names ? tilesIn(quiet, path, names, isOutputOfFolder) : [path];
    if (plainBytesOf(paths) < bigBytes || (cache.limitBytes > 0 && cache.has(importKey(paths)))) return undefined;
    const count = Math.min(paths.length, PREVIEWED_TILES);
    const chosen = Array.from({ length: count }, (_, index) => paths[Math.floor((index * paths.length) / count)]);
    return await joinTiles(quiet, chosen, async (tileJob, tile) => {
      const model = await previewFile(tileJob, nodeFiles, tile, Math.ceil(PREVIEW_POINTS / count));
      if (!model) throw new Error('no preview');
      return model;
    });
  } catch (error) {
    if (isCancelled(error)) throw error;
    return undefined;
  }
}
