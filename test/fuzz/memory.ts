// A store and a file system in memory, for tests that run thousands of times.
import { posix } from 'node:path';
import { InputError } from '../../compute/core/errors.ts';
import { Job } from '../../compute/core/job.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import type { Store } from '../../compute/core/store.ts';
import type { FileSystem, OpenFile, Outputs } from '../../compute/formats/io/files.ts';

/** By absolute path. */
export type Files = Record<string, Uint8Array>;

const ENDS_EARLY = 'the data ends sooner than it should';

function systemError(code: string): Error {
  return Object.assign(new Error(code), { code, syscall: 'open' });
}

class GrowingBytes {
  private room = new Uint8Array(0);
  bytes: Uint8Array = this.room;

  write(offset: number, from: Uint8Array): void {
    const size = Math.max(this.bytes.length, offset + from.length);
    if (size > this.room.length) {
      this.room = new Uint8Array(Math.max(size, 2 * this.room.length));
      this.room.set(this.bytes);
    }
    this.room.set(from, offset);
    this.bytes = this.room.subarray(0, size);
  }
}

function copyOut(from: Uint8Array, offset: number, into: Uint8Array): void {
  if (into.length === 0) return;
  if (!Number.isSafeInteger(offset) || offset < 0) throw new RangeError(`read at ${offset}`);
  if (offset + into.length > from.length) throw new InputError(ENDS_EARLY);
  into.set(from.subarray(offset, offset + into.length));
}

/** Tools keep what they have prepared by the names of its blobs, so no two stores may share one. */
let blobsCreated = 0;

export class MemoryStore implements Store {
  bytesWritten = 0;
  private readonly blobs = new Map<string, GrowingBytes>();

  async create(): Promise<string> {
    const blob = `0-${blobsCreated++}`;
    this.blobs.set(blob, new GrowingBytes());
    return blob;
  }

  async read(blob: string, offset: number, into: ArrayBufferView): Promise<void> {
    copyOut(this.named(blob).bytes, offset, bytesOf(into));
  }

  async write(blob: string, offset: number, from: ArrayBufferView): Promise<void> {
    this.bytesWritten += from.byteLength;
    this.named(blob).write(offset, bytesOf(from));
  }

  async remove(blob: string): Promise<void> {
    this.blobs.delete(blob);
  }

  async needRoom(): Promise<void> {}

  contentOf(blob: string): Uint8Array {
    return this.named(blob).bytes;
  }

  private named(blob: string): GrowingBytes {
    const found = this.blobs.get(blob);
    if (!found) throw new Error(`there is no blob ${blob}`);
    return found;
  }
}

export class MemoryJob extends Job {
  declare readonly store: MemoryStore;

  constructor(store = new MemoryStore()) {
    super({ store });
  }
}

export class MemoryFiles implements FileSystem {
  openCount = 0;

  constructor(
    private readonly files: Files,
    private readonly onClose?: () => void,
  ) {}

  async open(path: string): Promise<OpenFile> {
    const bytes = this.files[posix.normalize(path)];
    if (!bytes) throw systemError((await this.list(path)) ? 'EISDIR' : 'ENOENT');
    this.openCount++;
    return {
      size: bytes.length,
      read: async (offset, into) => copyOut(bytes, offset, into),
      close: () => {
        this.openCount--;
        this.onClose?.();
      },
    };
  }

  async list(path: string): Promise<string[] | undefined> {
    const folder = posix.normalize(`${path}/`);
    const inside = Object.keys(this.files).filter((name) => name.startsWith(folder));
    return inside.length > 0 ? [...new Set(inside.map((name) => name.slice(folder.length).split('/')[0]))] : undefined;
  }
}

export async function filesWrittenBy(write: (outputs: Outputs) => Promise<void>): Promise<Files> {
  const written = new Map<string, GrowingBytes>();
  await write({
    supersede: async () => {},
    async create(path) {
      const file = new GrowingBytes();
      written.set(path, file);
      return {
        append: async (bytes) => file.write(file.bytes.length, bytes),
        patch: async (offset, bytes) => file.write(offset, bytes),
      };
    },
  });
  return Object.fromEntries([...written].map(([path, { bytes }]) => [path, bytes]));
}
