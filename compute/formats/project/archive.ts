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
  const nothingIfDamaged = (error: unknown): undefined => {
    if (!isDamage(error)) throw error;
  };
  let entries = await entriesOf(file).catch(nothingIfDamaged);
  if (!entries) {
    const rebuilt = await withRebuiltDirectory(job, file);
    entries = rebuilt && (await entriesOf(rebuilt).catch(nothingIfDamaged));
  }
  if (!entries) throw new InputError('the project is damaged: its list of contents is missing, so it may be cut short');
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
    throw isDamage(error) ? new DamagedEntry(`${entry.filename} fails its checksum`) : error;
  }
}

/** Whether the archive is at fault, and not a disk. */
function isDamage(error: unknown): boolean {
  return !(isCancelled(error) || error instanceof FileError || (error instanceof Error && 'syscall' in error));
}
