import { type FileEntry, Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-native.js';
import { aboutFile, InputError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter, blobsIn, mapBlobs } from '../../core/store.ts';
import { type ByteSource, type FileSystem, hasSignature, readRange } from '../io/files.ts';
import { parseManifest } from './manifest.ts';
import { BLOB_FOLDER, MANIFEST_ENTRY, type Project } from './project.ts';

const MAX_MANIFEST_BYTES = 64 * MEGABYTE;
/** Allows for a project that someone has zipped again with compression. */
const MAX_EXPANSION = 250;

class SourceReader extends Reader<ByteSource> {
  constructor(private readonly source: ByteSource) {
    super(source);
    this.size = source.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return readRange(this.source, offset, length);
  }
}

/** Copies a project's data into the store, checking all of it. Nothing is returned unless all of it is sound. */
export function openProject(job: Job, files: FileSystem, path: string): Promise<Project> {
  return aboutFile(path, async () => {
    const file = await files.open(path);
    try {
      const entries = await listEntries(file);
      const project = parseManifest(await readManifest(entries.get(MANIFEST_ENTRY)));
      const copies = await copyBlobs(job, blobsIn(project), entries, file.size);
      return mapBlobs(project, ({ blob, bytes }) => {
        const copy = copies.get(blob);
        if (copy?.bytes !== bytes) throw damaged(`${BLOB_FOLDER}${blob} has the wrong size`);
        return copy;
      });
    } finally {
      file.close();
    }
  });
}

function damaged(cause: string): InputError {
  return new InputError(`the project is damaged: ${cause}`);
}

async function listEntries(file: ByteSource): Promise<Map<string, FileEntry>> {
  if (file.size === 0) throw new InputError('the file is empty');
  if (!hasSignature(await readRange(file, 0, 2), 'PK'))
    throw new InputError('not a Meshwright project: it is not a zip archive');
  const zip = new ZipReader(new SourceReader(file), { useWebWorkers: false, checkSignature: true });
  const entries = await zip.getEntries().catch(() => {
    throw damaged('its list of contents is missing, so it may be cut short');
  });
  return new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry]])));
}

/** Passes an entry's bytes to `take`, and stops as soon as there are more than it declared. */
async function extract(entry: FileEntry, take: (piece: Uint8Array) => Promise<void> | void): Promise<void> {
  let left = entry.uncompressedSize;
  const write = (piece: Uint8Array): Promise<void> | void => {
    left -= piece.length;
    if (left < 0) throw new Error('longer than declared');
    return take(piece);
  };
  try {
    await entry.getData(new WritableStream({ write }));
  } catch (error) {
    const isSystemError = error instanceof Error && 'syscall' in error;
    throw isCancelled(error) || isSystemError ? error : damaged(`${entry.filename} fails its checksum`);
  }
}

async function readManifest(entry: FileEntry | undefined): Promise<unknown> {
  if (!entry) throw new InputError(`not a Meshwright project: it has no ${MANIFEST_ENTRY}`);
  if (entry.uncompressedSize > MAX_MANIFEST_BYTES) {
    throw new InputError(`the project's manifest is over ${MAX_MANIFEST_BYTES / MEGABYTE} MB, which is the limit`);
  }
  const decoder = new TextDecoder();
  let text = '';
  await extract(entry, (piece) => {
    text += decoder.decode(piece, { stream: true });
  });
  try {
    return JSON.parse(text);
  } catch {
    throw damaged(`${MANIFEST_ENTRY} is not JSON`);
  }
}

async function copyBlobs(
  job: Job,
  blobs: BlobRef[],
  entries: Map<string, FileEntry>,
  fileBytes: number,
): Promise<Map<string, BlobRef>> {
  const total = blobs.reduce((sum, { bytes }) => sum + bytes, 1);
  if (total > MAX_EXPANSION * fileBytes)
    throw new InputError(`the project expands more than ${MAX_EXPANSION} times, which is the limit`);
  const copies = new Map<string, BlobRef>();
  let copied = 0;
  for (const { blob, bytes } of blobs) {
    const entry = entries.get(BLOB_FOLDER + blob);
    if (entry?.uncompressedSize !== bytes) throw damaged(`${BLOB_FOLDER}${blob} is missing or has the wrong size`);
    const writer = await BlobWriter.create(job.store);
    await extract(entry, async (piece) => {
      await writer.append(piece);
      copied += piece.length;
      await job.advance('Opening', copied / total);
    });
    copies.set(blob, writer.ref);
  }
  return copies;
}
