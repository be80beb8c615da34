// A result that is written into a folder of tiles must not count as a tile when that folder is read again.
import { dirname } from 'node:path';
import { FileError } from '../../core/errors.ts';
import { realPathOf } from './real-paths.ts';
import { inputStampOf, readRecord, stampOf, writeRecord } from './result-records.ts';

/** Whether a file in a folder is the `output` to come, or was made from that folder's tiles and is unchanged. */
export function isOutputOfFolder(path: string, output?: string): boolean {
  if (output !== undefined && realPathOf(path) === realPathOf(output)) return true;
  const record = readRecord(path);
  return record?.source.location === realPathOf(dirname(path)) && record.stamp === stampOf(path);
}

/** Notes those of the written files that lie in a folder that was read. */
export async function recordOutputsInFolders(written: readonly string[], inputs: readonly string[]): Promise<void> {
  const read = new Set(inputs.map(realPathOf));
  for (const path of written) {
    const folder = realPathOf(dirname(path));
    if (read.has(folder)) writeRecord(path, { source: await inputStampOf(folder) });
  }
}

/** Files that are joined may not include the output: a repeat would add the others again, and leaving it out could lose it. */
export function checkNotJoinedInto(output: string | undefined, joined: readonly string[]): void {
  if (output !== undefined && joined.length > 1 && joined.map(realPathOf).includes(realPathOf(output)))
    throw new FileError(output, 'is one of the files that are joined into it; leave it out, or write to another name');
}
