import { type FileEntry, Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-native.js';
import { FileError, InputError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type ByteSource, hasSignature, readRange } from '../io/files.ts';
import { withRebuiltDirectory } from './rebuild-directory.ts';

/** One entry is unsound. The others may not be. */
export class DamagedEntry extends InputError {}

class SourceReader extends Reader<ByteSource> {
  constructor(private readonly source: ByteSource) {
    super(source);
    this.size = source.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return readRange(this.source, offset, length);
  }
}

export async function listEntries(job: Job, file: ByteSource): Promise<Map<string, FileEntry>> {
  if (file.size === 0) throw new InputError('the file is empty');
  if (!hasSignature(await readRange(file, 0, 2), 'PK'))
    throw new InputError('not a Meshwright project: it is not a zip archive');
  const entriesOf = (source: ByteSource): ReturnType<ZipReader<ByteSource>['getEntries']> =>
    new ZipReader(new SourceReader(source), { useWebWorkers: false, checkSignature: true }).getEntries();
  const entries = await entriesOf(file).catch(async () => {
    const rebuilt = await withRebuiltDirectory(job, file);
    if (!rebuilt)
      throw new InputError('the project is damaged: its list of contents is missing, so it may be cut short');
    return entriesOf(rebuilt);
  });
  return new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry]])));
}

/** Passes an entry's bytes to `take`, and stops as soon as there are more than it declared. */
export async function extract(entry: FileEntry, take: (piece: Uint8Array) => Promise<void> | void): Promise<void> {
  let left = entry.uncompressedSize;
  const write = (piece: Uint8Array): Promise<void> | void => {
    left -= piece.length;
    if (left < 0) throw new Error('longer than declared');
    return take(piece);
  };
  try {
    await entry.getData(new WritableStream({ write }));
  } catch (error) {
    const isSystemError = error instanceof FileError || (error instanceof Error && 'syscall' in error);
    throw isCancelled(error) || isSystemError ? error : new DamagedEntry(`${entry.filename} fails its checksum`);
  }
}
