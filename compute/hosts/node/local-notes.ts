// Small values that this machine keeps in its cache, one file for each key, so that processes need no lock.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { notesFolder } from './folders.ts';
import { succeeds } from './leftovers.ts';

/** Undefined if there is no whole note. A value that changes its shape needs a new key. */
export function readNote<T>(key: string[]): T | undefined {
  try {
    return JSON.parse(readFileSync(pathOf(key), 'utf8'));
  } catch {
    return undefined;
  }
}

/** A cache that cannot be written does not fail the job. */
export function writeNote(key: string[], value: unknown): void {
  succeeds(() => {
    mkdirSync(notesFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(pathOf(key), JSON.stringify(value));
  });
}

function pathOf(key: string[]): string {
  return join(notesFolder(), `${createHash('sha256').update(JSON.stringify(key)).digest('hex')}.json`);
}
