import { isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { partOfJob } from '../../core/part-of-job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { ReadOptions } from '../../formats/format.ts';
import { extensionOf } from '../../formats/io/paths.ts';
import { previewFile, type ReadModel, type Recall, readModel, readTogether } from '../../formats/read-model.ts';
import { joinTiles, tilesIn } from '../../formats/tiles.ts';
import type { LayerKind, Model } from '../../geometry/layer.ts';
import { FileStore } from './file-store.ts';
import { nodeFiles } from './file-system.ts';
import { ImportCache } from './import-cache.ts';
import { importKey, plainBytesOf } from './import-key.ts';
import { isOutputOfFolder } from './own-outputs.ts';

/** Anything smaller is read in about the time that a preview or the cache would take. */
const BIG_BYTES = 32 * MEGABYTE;
const PREVIEW_POINTS = 150_000;
const PREVIEWED_TILES = 16;
/** An import's scratch space, for each byte of plain points. */
const ROOM_FACTOR = 3;

export interface OpenOptions extends ReadOptions {
  cache?: ImportCache;
  bigBytes?: number;
  /** The file that the result will be written to, which is never one of a folder's tiles. */
  output?: string;
}

/** How the command line and the desktop both open a user's file. A big cloud is imported once, and then reopened. */
export function openModel(
  job: Job,
  path: string,
  wanted?: readonly LayerKind[],
  options?: OpenOptions,
): Promise<ReadModel> {
  const recall = wanted?.includes('cloud') === false ? undefined : recallFrom(options);
  return readModel(job, nodeFiles, path, wanted, {
    tolerance: options?.tolerance,
    textureFolder: options?.textureFolder,
    posesOnly: options?.posesOnly,
    series: options?.series,
    recall,
    isOutput: (tile) => isOutputOfFolder(tile, options?.output),
  });
}

/** Opens several cloud files as one cloud, or several DICOM files as one scan. */
export function openTiles(job: Job, paths: readonly string[], options?: OpenOptions): Promise<ReadModel> {
  return readTogether(job, nodeFiles, paths, { recall: recallFrom(options), series: options?.series });
}

/**
 * Points from all over a big cloud file, folder or list of tiles, to show while it is imported. Undefined if
 * opening it will be quick, or there is no quick way to them. Faults and warnings are left for the import to report.
 */
export async function previewModel(
  job: Job,
  path: string | readonly string[],
  { cache = new ImportCache(), bigBytes = BIG_BYTES }: OpenOptions = {},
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

function recallFrom({ cache = new ImportCache(), bigBytes = BIG_BYTES }: OpenOptions = {}): Recall {
  return async (job, paths, read) => {
    const { store } = job;
    const bytes = plainBytesOf(paths);
    // A glTF file's points may lie in other files, which the key does not watch.
    const isKept =
      bytes >= bigBytes && cache.limitBytes > 0 && !paths.some((path) => /^gl(b|tf)$/.test(extensionOf(path)));
    const key = isKept ? keyOf(paths) : undefined;
    if (!key || !(store instanceof FileStore)) return read(job);

    let entry = await cache.find(job, store, key);
    if (!entry) {
      cache.makeRoom(store, ROOM_FACTOR * bytes);
      const importing = partOfJob(job);
      entry = { model: await read(importing), warnings: importing.warnings };
      const { data, alsoHolds } = entry.model;
      // The key is taken again, in case the file was still being copied.
      if (data.kind === 'cloud' && !alsoHolds && keyOf(paths) === key) await cache.keep(job, store, key, entry);
    }
    for (const warning of entry.warnings) job.warn(warning);
    return entry.model;
  };
}

/** A file that cannot be read has no key, and its reader will say why. */
function keyOf(paths: readonly string[]): string | undefined {
  try {
    return importKey(paths);
  } catch {
    return undefined;
  }
}
