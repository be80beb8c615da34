import { closeSync, openSync, readdirSync, statSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import type { LoopFile, SharedFile } from '../../core/pool.ts';
import type { StoreReader } from '../../core/store.ts';
import type { FileSystem, OpenFile } from '../../formats/io/files.ts';
import { readFully } from './descriptors.ts';

export const nodeFiles: FileSystem = {
  async open(path: string): Promise<OpenFile> {
    const status = statSync(path);
    if (!status.isFile())
      throw new InputError(status.isDirectory() ? 'is a folder, not a file' : 'is not an ordinary file');
    const descriptor = openSync(path, 'r');
    return {
      size: status.size,
      shared: { descriptor, start: 0 },
      read: async (offset, into) => readFully(descriptor, offset, into),
      close: () => closeSync(descriptor),
    };
  },

  async list(path: string): Promise<string[] | undefined> {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(path) : undefined;
  },
};

/** A file that another thread of this process has open. */
export function reopened(store: StoreReader, file: SharedFile): LoopFile {
  return {
    read: async (offset, into) =>
      'blob' in file
        ? store.read(file.blob, file.start + offset, into)
        : readFully(file.descriptor, file.start + offset, into),
  };
}
