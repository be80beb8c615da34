import { renameSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

/** What Windows answers while a virus scanner, an indexer or another program holds either file. */
const IN_USE = ['EPERM', 'EBUSY', 'EACCES'];
/** About five seconds in all. */
const WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];

export function isInUse(error: unknown): boolean {
  return IN_USE.includes(String((error as NodeJS.ErrnoException).code));
}

export async function renamePatiently(from: string, to: string): Promise<void> {
  for (const wait of WAITS_MS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!isInUse(error)) throw error;
    }
    await setTimeout(wait);
  }
  renameSync(from, to);
}
