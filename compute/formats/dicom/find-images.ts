import { isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type FileSystem, readRange } from '../io/files.ts';
import { fileNameOf, insidePath } from '../io/paths.ts';
import { readDicomHeader } from './data-set.ts';
import { type DicomImage, imagesOf } from './images.ts';
import { isDicom, mayBeDicom, PREAMBLE_BYTES } from './signature.ts';

/** Discs nest patient, study and series, and the standard allows eight levels. A link may lead round in a circle. */
const MAX_DEPTH = 10;
const MAX_ENTRIES = 200_000;

export interface FoundImages {
  images: DicomImage[];
  /** How many files could not be opened, or are DICOM with a damaged header. */
  unreadable: number;
}

/** The images in these files, and in these folders and all below them. A DICOMDIR is not relied on, as many are stale. */
export async function findImages(job: Job, files: FileSystem, roots: readonly string[]): Promise<FoundImages> {
  const found: FoundImages = { images: [], unreadable: 0 };
  const entries = roots.map((path) => ({ path, depth: 0 }));
  for (const [index, { path, depth }] of entries.entries()) {
    try {
      await job.advance('Finding images', index / entries.length);
      const names = await files.list(path);
      if (!names) await addFile(found, files, path);
      else if (depth < MAX_DEPTH && entries.length < MAX_ENTRIES) {
        for (const name of names.filter((one) => !one.startsWith('.') && mayBeDicom(one)).sort())
          entries.push({ path: insidePath(path, name), depth: depth + 1 });
      }
    } catch (error) {
      if (isCancelled(error)) throw error;
      found.unreadable++;
    }
  }
  return found;
}

async function addFile(found: FoundImages, files: FileSystem, path: string): Promise<void> {
  if (isDicomDir(path)) return;
  const file = await files.open(path);
  try {
    if (!isDicom(await readRange(file, 0, PREAMBLE_BYTES + 4))) return;
    const header = await readDicomHeader(file);
    if (!header) found.unreadable++;
    for (const image of header?.pixels ? imagesOf(path, header) : []) found.images.push(image);
  } finally {
    file.close();
  }
}

export function isDicomDir(path: string): boolean {
  return /^DICOMDIR$/i.test(fileNameOf(path));
}
