import { partOfJob } from '../../core/part-of-job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { extensionOf } from '../../formats/io/paths.ts';
import type { Recall } from '../../formats/read-model.ts';
import type { PointOrder } from '../../geometry/cloud/cloud.ts';
import { FileStore } from './file-store.ts';
import { ImportCache } from './import-cache.ts';
import { importKey, plainBytesOf } from './import-key.ts';

/** Anything smaller is read in about the time that a preview or the cache would take. */
export const BIG_BYTES = 32 * MEGABYTE;
/** An import's scratch space, for each byte of plain points. */
const ROOM_FACTOR = 3;

export interface CacheOptions {
  cache?: ImportCache;
  bigBytes?: number;
  pointOrder?: PointOrder;
}

/** Imports a big cloud once, and then reopens it. Only clouds in the usual order are kept. */
export function recallFrom({ cache = new ImportCache(), bigBytes = BIG_BYTES, pointOrder }: CacheOptions = {}): Recall {
  return async (job, paths, read) => {
    const { store } = job;
    const bytes = plainBytesOf(paths);
    // A glTF file's points may lie in other files, which the key does not watch.
    const isKept =
      bytes >= bigBytes && cache.limitBytes > 0 && !paths.some((path) => /^gl(b|tf)$/.test(extensionOf(path)));
    const key = isKept && !pointOrder ? keyOf(paths) : undefined;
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
