import {
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { copyFile, link, open } from 'node:fs/promises';
import { join } from 'node:path';
import { isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { blobsIn, mapBlobs } from '../../core/store.ts';
import type { ReadModel } from '../../formats/read-model.ts';
import { checkRoom } from './disk-room.ts';
import type { FileStore } from './file-store.ts';
import { createIn, importCacheFolder, removeFolder } from './folders.ts';
import { succeeds } from './leftovers.ts';

const DEFAULT_LIMIT_MB = 32_768;
const ENTRY_FILE = 'entry.json';
const KEY = /^[0-9a-f]{32}$/;

export interface CachedImport {
  model: ReadModel;
  warnings: string[];
}

/**
 * Finished imports: a folder of blobs for each. A folder gets its name only once it is whole and on the disk,
 * and loses it before it is removed, so processes share the cache without locks and a crash leaves no half entry.
 * Blobs are hard links where they can be, so one that is in use outlives its entry.
 */
export class ImportCache {
  constructor(
    private readonly root = importCacheFolder(),
    readonly limitBytes = limitFromEnvironment(),
  ) {}

  has(key: string): boolean {
    return existsSync(join(this.root, key, ENTRY_FILE));
  }

  /** Puts an entry's blobs in the store. Undefined if there is none, or it is no longer whole. */
  async find(job: Job, store: FileStore, key: string): Promise<CachedImport | undefined> {
    if (!this.has(key)) return undefined;
    const folder = join(this.root, key);
    const names = new Map<string, string>();
    try {
      const entry: CachedImport = JSON.parse(readFileSync(join(folder, ENTRY_FILE), 'utf8'));
      if (entry.model.data.kind !== 'cloud' || !Array.isArray(entry.warnings)) throw new Error('not an entry');
      const refs = blobsIn(entry.model);
      for (const [index, { blob, bytes }] of refs.entries()) {
        await job.advance('Reopening', index / refs.length);
        const [from, name] = [join(folder, String(index)), store.newName()];
        if (statSync(from).size !== bytes) throw new Error('a blob has changed');
        names.set(blob, name);
        await linkOrCopy(from, store.pathOf(name));
      }
      markUsed(folder);
      return {
        ...entry,
        model: mapBlobs(entry.model, ({ blob, bytes }) => ({ blob: names.get(blob) ?? blob, bytes })),
      };
    } catch (error) {
      await store.release([...names.values()]);
      if (isCancelled(error)) throw error;
      this.remove(key);
      return undefined;
    }
  }

  /** Does nothing if the entry is over the limit or cannot be written: the import itself has worked. */
  async keep(job: Job, store: FileStore, key: string, entry: CachedImport): Promise<void> {
    const refs = blobsIn(entry.model);
    const bytes = refs.reduce((sum, ref) => sum + ref.bytes, 0);
    if (bytes > this.limitBytes) return;
    let draft: string | undefined;
    try {
      this.evictUntil((total) => total + bytes <= this.limitBytes);
      draft = createIn(this.root);
      for (const [index, { blob }] of refs.entries()) {
        await job.advance('Keeping for next time', index / refs.length);
        await linkOrCopy(store.pathOf(blob), join(draft, String(index)));
        await flush(join(draft, String(index)));
      }
      writeFileSync(join(draft, ENTRY_FILE), JSON.stringify(entry));
      await flush(join(draft, ENTRY_FILE));
      // This fails if another process was first, and its entry is as good.
      renameSync(draft, join(this.root, key));
    } catch (error) {
      succeeds(() => draft && removeFolder(draft));
      if (isCancelled(error)) throw error;
    }
  }

  /** Gives up old entries until the store's disk has this much free, if they are on that disk. */
  makeRoom(store: FileStore, bytes: number): void {
    const hasRoom = (): boolean => succeeds(() => checkRoom(store.folder, bytes));
    succeeds(() => statSync(this.root).dev === statSync(store.folder).dev && this.evictUntil(hasRoom));
  }

  /** Removes the entries that were used longest ago. */
  private evictUntil(isEnough: (totalBytes: number) => boolean): void {
    mkdirSync(this.root, { recursive: true });
    const entries: { key: string; usedAt: number; bytes: number }[] = [];
    for (const key of readdirSync(this.root).filter((name) => KEY.test(name))) {
      const folder = join(this.root, key);
      // Another process may be removing it.
      succeeds(() => {
        const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
        entries.push({ key, usedAt: statSync(folder).mtimeMs, bytes });
      });
    }
    let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const { key, bytes } of entries.sort((a, b) => a.usedAt - b.usedAt)) {
      if (isEnough(total)) return;
      this.remove(key);
      total -= bytes;
    }
  }

  private remove(key: string): void {
    succeeds(() => {
      const bin = createIn(this.root);
      succeeds(() => renameSync(join(this.root, key), join(bin, key)));
      removeFolder(bin);
    });
  }
}

function limitFromEnvironment(): number {
  const megabytes = Number(process.env.MESHWRIGHT_CACHE_MB || Number.NaN);
  return (megabytes >= 0 ? megabytes : DEFAULT_LIMIT_MB) * MEGABYTE;
}

function markUsed(folder: string): void {
  succeeds(() => utimesSync(folder, new Date(), new Date()));
}

function linkOrCopy(from: string, to: string): Promise<void> {
  return link(from, to).catch(() => copyFile(from, to, constants.COPYFILE_FICLONE));
}

async function flush(path: string): Promise<void> {
  const handle = await open(path, 'r+');
  await handle.sync().finally(() => handle.close());
}
