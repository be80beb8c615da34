import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError, FileError } from '../../core/errors.ts';
import { ownedPrefix, removeLeftovers } from './leftovers.ts';

const FOLDER_START = 'meshwright-';

export function cacheFolder(): string {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (process.platform === 'win32') return join(LOCALAPPDATA ?? tmpdir(), 'meshwright');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'meshwright');
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'meshwright');
}

/**
 * A new folder for this process's store; those of dead processes are removed first. It is in the
 * cache and not the temporary folder, which many systems keep in memory.
 */
export function createScratchFolder(): string {
  const root = scratchRoot();
  try {
    return createIn(root);
  } catch (error) {
    if (process.env.MESHWRIGHT_SCRATCH) throw new FileError(root, describeError(error));
    return createIn(tmpdir());
  }
}

/** Removes the scratch space and the unfinished imports of dead processes. */
export function removeAbandonedFolders(): void {
  for (const root of [scratchRoot(), tmpdir(), importCacheFolder()]) removeAbandonedIn(root);
}

/** Beside the scratch space, since blobs can be shared without copying only on one disk. */
export function importCacheFolder(): string {
  const { MESHWRIGHT_CACHE, MESHWRIGHT_SCRATCH } = process.env;
  if (MESHWRIGHT_CACHE) return join(MESHWRIGHT_CACHE, 'meshwright-imports');
  return MESHWRIGHT_SCRATCH ? join(MESHWRIGHT_SCRATCH, 'meshwright-imports') : join(cacheFolder(), 'imports');
}

/** Where this machine notes paths that must not travel with a project or a folder of results. */
export function notesFolder(): string {
  const { MESHWRIGHT_CACHE } = process.env;
  return MESHWRIGHT_CACHE ? join(MESHWRIGHT_CACHE, 'meshwright-notes') : join(cacheFolder(), 'notes');
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

/** A new folder in `root`, named after this process so that it is removed once the process is dead. */
export function createIn(root: string): string {
  mkdirSync(root, { recursive: true });
  removeAbandonedIn(root);
  return mkdtempSync(join(root, ownedPrefix(FOLDER_START)));
}

function removeAbandonedIn(root: string): void {
  removeLeftovers(root, FOLDER_START, /^\w{6}$/);
}

function scratchRoot(): string {
  return process.env.MESHWRIGHT_SCRATCH || join(cacheFolder(), 'scratch');
}
