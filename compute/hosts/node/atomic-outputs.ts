import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { aboutFile, FileError } from '../../core/errors.ts';
import type { ByteSink, Outputs } from '../../formats/io/files.ts';
import { writeFully } from './descriptors.ts';
import { newScope } from './file-store.ts';

export interface OutputOptions {
  overwrite: boolean;
  /** Hears of each temporary file, so that another process can remove it if this one dies. */
  onTemporary?: (path: string) => void;
}

interface PendingFile {
  path: string;
  temporary: string;
  descriptor: number | undefined;
}

/** Fails at once if `path` could not be written, so that no work is spent first. */
export function checkWritable(path: string, overwrite: boolean): Promise<void> {
  return aboutFile(path, async () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new FileError(path, 'is not an ordinary file');
    if (existing && !overwrite) throw new FileError(path, 'already exists; give --force to replace it');
    if (!existsSync(dirname(path))) throw new FileError(path, 'its folder does not exist');
    accessSync(dirname(path), constants.W_OK);
  });
}

/** Runs `write`, whose files take their names only if it succeeds. Until then an older file of that name is untouched. */
export async function withAtomicOutputs<T>(
  options: OutputOptions,
  write: (outputs: Outputs) => Promise<T>,
): Promise<T> {
  const files: PendingFile[] = [];
  const create = async (requested: string): Promise<ByteSink> => {
    await checkWritable(requested, options.overwrite);
    const replaces = existsSync(requested);
    const path = replaces ? realpathSync(requested) : requested;
    const temporary = join(dirname(path), `.meshwright-${newScope()}.partial`);
    options.onTemporary?.(temporary);
    const descriptor = openSync(temporary, 'wx');
    files.push({ path, temporary, descriptor });
    if (replaces) copyPermissions(path, descriptor);
    return sinkOf(descriptor);
  };

  try {
    const result = await write({ create });
    for (const file of files) await aboutFile(file.path, async () => close(file, true));
    for (const { path, temporary } of files) await aboutFile(path, async () => renameSync(temporary, path));
    return result;
  } finally {
    for (const file of files) {
      close(file, false);
      rmSync(file.temporary, { force: true });
    }
  }
}

function copyPermissions(from: string, descriptor: number): void {
  try {
    fchmodSync(descriptor, statSync(from).mode);
  } catch {
    // Memory cards and some network drives have no permissions to set.
  }
}

function close(file: PendingFile, flush: boolean): void {
  if (file.descriptor === undefined) return;
  if (flush) fsyncSync(file.descriptor);
  closeSync(file.descriptor);
  file.descriptor = undefined;
}

function sinkOf(descriptor: number): ByteSink {
  let size = 0;
  return {
    async append(bytes: Uint8Array): Promise<void> {
      writeFully(descriptor, size, bytes);
      size += bytes.length;
    },
    patch: async (offset, bytes) => writeFully(descriptor, offset, bytes),
  };
}
