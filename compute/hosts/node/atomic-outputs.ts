import {
  accessSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fchmodSync,
  fdatasync,
  fsyncSync,
  openSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { aboutFile, FileError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { ByteSink, Outputs } from '../../formats/io/files.ts';
import { stemOf } from '../../formats/io/paths.ts';
import { writeFully } from './descriptors.ts';
import { newScope } from './file-store.ts';
import { ownedPrefix, removeLeftovers, succeeds } from './leftovers.ts';
import { isInUse, renamePatiently } from './patient-rename.ts';

const TEMPORARY_START = '.meshwright-';
/** The disk is given a long file this much at a time while the rest is made, so that little is left to wait for. */
const FLUSHED_BYTES = 16 * MEGABYTE;

export interface OutputOptions {
  overwrite: boolean;
  /** Hears of each temporary file and the path that it will take, before it is made. Another process can then remove it if this one dies. */
  onTemporary?: (temporary: string, path: string) => void;
}

interface PendingFile {
  path: string;
  temporary: string;
  descriptor: number | undefined;
  /** A flush that is under way, or that failed. */
  flushing?: Promise<void>;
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
  const folders = new Set<string>();
  const create = async (requested: string): Promise<ByteSink> => {
    await checkWritable(requested, options.overwrite);
    const replaces = existsSync(requested);
    const path = replaces ? realpathSync(requested) : requested;
    const folder = dirname(path);
    if (!folders.has(folder)) removeLeftovers(folder, TEMPORARY_START, /^[0-9a-f]+\.partial$/);
    folders.add(folder);
    const temporary = join(folder, `${ownedPrefix(TEMPORARY_START)}${newScope()}.partial`);
    options.onTemporary?.(temporary, path);
    const descriptor = openSync(temporary, 'wx');
    const file = { path, temporary, descriptor };
    files.push(file);
    if (replaces) copyPermissions(path, descriptor);
    return sinkOf(file, descriptor);
  };
  const superseded: string[] = [];
  const supersede: Outputs['supersede'] = async (path, pick) => {
    for (const name of pick(new Set(readdirSync(dirname(path))))) {
      const stale = join(dirname(path), name);
      await checkWritable(stale, options.overwrite);
      superseded.push(stale);
    }
  };

  try {
    const result = await write({ create, supersede });
    for (const file of files)
      await aboutFile(file.path, async () => {
        await file.flushing;
        close(file, true);
      });
    // The first file names the others, so it comes last.
    const held: FileError[] = [];
    for (const file of files.toReversed()) {
      await aboutFile(file.path, () =>
        renamePatiently(file.temporary, file.path).catch((error: unknown) => {
          if (!isInUse(error)) throw error;
          held.push(new FileError(file.path, `another program holds it, so the result is in ${keepBeside(file)}`));
        }),
      );
    }
    if (held.length > 0) throw held[held.length - 1];
    const written = new Set(files.map(({ path }) => resolve(path)));
    for (const path of superseded.filter((stale) => !written.has(resolve(stale))))
      await aboutFile(path, async () => rmSync(path, { force: true }));
    for (const folder of folders) flushNames(folder);
    return result;
  } finally {
    for (const file of files) {
      await file.flushing?.catch(() => undefined);
      succeeds(() => close(file, false));
      succeeds(() => rmSync(file.temporary, { force: true }));
    }
  }
}

/** Returns the name that it took. A file that a scanner holds cannot be renamed, but can be read. */
function keepBeside({ path, temporary }: PendingFile): string {
  const name = basename(path);
  const stem = stemOf(name);
  for (let copy = 2; ; copy++) {
    const spare = `${stem} (${copy})${name.slice(stem.length)}`;
    if (existsSync(join(dirname(path), spare))) continue;
    copyFileSync(temporary, join(dirname(path), spare), constants.COPYFILE_EXCL);
    return spare;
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
  const { descriptor } = file;
  if (descriptor === undefined) return;
  if (flush) fsyncSync(descriptor);
  // Even a close that fails gives the number up, and another file may get it.
  file.descriptor = undefined;
  closeSync(descriptor);
}

/** Makes a rename outlast a power cut. Windows and some network drives cannot. */
function flushNames(folder: string): void {
  succeeds(() => {
    const descriptor = openSync(folder, 'r');
    succeeds(() => fsyncSync(descriptor));
    closeSync(descriptor);
  });
}

function sinkOf(file: PendingFile, descriptor: number): ByteSink {
  let [size, flushed] = [0, 0];
  return {
    async append(bytes: Uint8Array): Promise<void> {
      writeFully(descriptor, size, bytes);
      size += bytes.length;
      if (file.flushing || size - flushed < FLUSHED_BYTES) return;
      flushed = size;
      file.flushing = promisify(fdatasync)(descriptor).then(() => {
        file.flushing = undefined;
      });
      // A failure is raised when the file is closed.
      file.flushing.catch(() => undefined);
    },
    patch: async (offset, bytes) => writeFully(descriptor, offset, bytes),
  };
}
