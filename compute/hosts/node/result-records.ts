// Which input each result came from. The records are in the cache, so that a folder of results can be
// shared without the names of its inputs' folders.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { resultRecordsFolder } from './folders.ts';
import { succeeds } from './leftovers.ts';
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
  if (!existsSync(result)) return undefined;
  try {
    return schema.parse(JSON.parse(readFileSync(recordPathOf(result), 'utf8')));
  } catch {
    return undefined;
  }
}

/** A cache that cannot be written does not fail the batch. */
export function writeRecord(result: string, source: Source): void {
  succeeds(() => {
    mkdirSync(resultRecordsFolder(), { recursive: true });
    writeFileSync(recordPathOf(result), JSON.stringify({ source, stamp: stampOf(result) }));
  });
}

function recordPathOf(result: string): string {
  return join(resultRecordsFolder(), `${createHash('sha256').update(realPathOf(result)).digest('hex')}.json`);
}
