import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';

const MAX_RECENT_FILES = 10;

function listPath(): string {
  return join(app.getPath('userData'), 'recent-files.json');
}

/** The newest first. A file that is out of reach is left out, and comes back with its drive. */
export function recentFiles(): string[] {
  return readList().filter((path) => existsSync(path));
}

export function noteRecentFile(path: string): void {
  app.addRecentDocument(path);
  try {
    writeFileSync(listPath(), JSON.stringify([...new Set([path, ...readList()])].slice(0, MAX_RECENT_FILES)));
  } catch {
    // The list is a convenience, and no reason to fail the job that opened the file.
  }
}

function readList(): string[] {
  try {
    return (JSON.parse(readFileSync(listPath(), 'utf8')) as unknown[]).filter((path) => typeof path === 'string');
  } catch {
    return [];
  }
}
