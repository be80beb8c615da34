// Which input each result came from. The records are in the cache, so that a folder of results can be
// shared without the names of its inputs' folders.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MEGABYTE } from '../../core/scalars.ts';
import { readNote, writeNote } from './local-notes.ts';
import { locationOf, realPathOf } from './real-paths.ts';

/** An input as it was when it was read. */
export interface InputStamp {
  location: string;
  stamp: string;
  hash: string;
}

export interface Origin {
  source: InputStamp;
  recipe?: InputStamp;
}

export interface ResultRecord extends Origin {
  /** The result's own, as it was written. */
  stamp: string;
}

/** Size and time of change: while these stay, a file is taken to be unchanged. */
export function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size} ${mtimeMs}`;
}

/** The hash is of every byte, because two masks may differ in only a few. A folder's is of its entries' stamps. */
export async function inputStampOf(file: string): Promise<InputStamp> {
  const [stamp, hash] = [stampOf(file), createHash('sha256')];
  if (statSync(file).isFile())
    for await (const piece of createReadStream(file, { highWaterMark: MEGABYTE })) hash.update(piece);
  else
    hash.update(
      readdirSync(file)
        .sort()
        .map((name) => `${name} ${stampOf(join(file, name))}`)
        .join(),
    );
  return { location: locationOf(file), stamp, hash: hash.digest('hex') };
}

export function readRecord(result: string): ResultRecord | undefined {
  return existsSync(result) ? readNote<ResultRecord>(['result', realPathOf(result)]) : undefined;
}

export function writeRecord(result: string, origin: Origin): void {
  writeNote(['result', realPathOf(result)], { ...origin, stamp: stampOf(result) });
}
