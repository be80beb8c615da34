// Which input each result came from. The records are in the cache, so that a folder of results can be
// shared without the names of its inputs' folders.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { readNote, writeNote } from './local-notes.ts';
import { locationOf, realPathOf } from './real-paths.ts';

const schema = z.object({
  source: z.object({ location: z.string(), stamp: z.string(), hash: z.string() }),
  /** The result's own, as it was written. */
  stamp: z.string(),
});

export type ResultRecord = z.infer<typeof schema>;
/** An input as it was when it was read. */
export type Source = ResultRecord['source'];

/** Size and time of change: while these stay, a file is taken to be unchanged. */
export function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size} ${mtimeMs}`;
}

/** The hash is of every byte, because two masks may differ in only a few. */
export async function sourceOf(file: string): Promise<Source> {
  const [stamp, hash] = [stampOf(file), createHash('sha256')];
  if (statSync(file).isFile()) await pipeline(createReadStream(file), hash, { end: false });
  return { location: locationOf(file), stamp, hash: hash.digest('hex') };
}

export function readRecord(result: string): ResultRecord | undefined {
  return existsSync(result) ? readNote(['result', realPathOf(result)], schema) : undefined;
}

export function writeRecord(result: string, source: Source): void {
  writeNote(['result', realPathOf(result)], { source, stamp: stampOf(result) });
}
