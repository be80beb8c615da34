import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { describeError, FileError } from '../../core/errors.ts';
import type { Store } from '../../core/store.ts';
import { readFully, writeFully } from './descriptors.ts';
import { checkRoom } from './disk-room.ts';
import { OpenFiles } from './open-files.ts';

export const BLOB_NAME = /^[0-9a-f]+-\d+$/;

export function newScope(): string {
  return randomBytes(6).toString('hex');
}

/**
 * A store with one file for each blob, so that several processes can share it. The names of the blobs
 * that it creates begin with its scope, which lets all that a job left behind be found, even after a crash.
 */
export class FileStore implements Store {
  private created = 0;
  private readonly prefix: string;

  constructor(
    readonly folder: string,
    readonly scope = newScope(),
    readonly files = new OpenFiles(),
  ) {
    this.prefix = join(folder, sep);
  }

  async create(): Promise<string> {
    const blob = this.newName();
    this.withFile(blob, 'wx', () => undefined);
    return blob;
  }

  /** For a blob whose file the caller will put at `pathOf` it. */
  newName(): string {
    return `${this.scope}-${this.created++}`;
  }

  async read(blob: string, offset: number, into: ArrayBufferView): Promise<void> {
    this.withFile(blob, 'r', (descriptor) => readFully(descriptor, offset, into));
  }

  async write(blob: string, offset: number, from: ArrayBufferView): Promise<void> {
    this.withFile(blob, 'r+', (descriptor) => writeFully(descriptor, offset, from));
  }

  async remove(blob: string): Promise<void> {
    rmSync(this.pathOf(blob), { force: true });
  }

  async needRoom(bytes: number): Promise<void> {
    try {
      checkRoom(this.folder, bytes);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** Removes blobs without holding up the calling thread. */
  async release(blobs: readonly string[]): Promise<void> {
    await Promise.all(blobs.map((blob) => rm(this.pathOf(blob), { force: true })));
  }

  /** Removes every blob of this scope, and of scopes that begin with it, but those in `kept`. */
  async sweep(kept: readonly string[]): Promise<void> {
    const keep = new Set(kept);
    await this.release((await readdir(this.folder)).filter((blob) => blob.startsWith(this.scope) && !keep.has(blob)));
  }

  private failure(error: unknown): FileError {
    return new FileError(
      this.folder,
      `${describeError(error)} (this is the scratch folder; MESHWRIGHT_SCRATCH moves it)`,
    );
  }

  pathOf(blob: string): string {
    if (!BLOB_NAME.test(blob)) throw new Error('not the name of a blob');
    return this.prefix + blob;
  }

  private withFile(blob: string, flags: string, use: (descriptor: number) => void): void {
    try {
      this.files.use(this.pathOf(blob), flags, use);
    } catch (error) {
      throw this.failure(error);
    }
  }
}
