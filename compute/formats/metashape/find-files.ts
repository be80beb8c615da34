import type { Job } from '../../core/job.ts';
import { pathsIn, withFile } from '../cameras/project-files.ts';
import { type FileSystem, readRange } from '../io/files.ts';
import { SIGNATURE_BYTES, startsWith } from '../signatures.ts';

/** An export's root is a document; a chunk unzipped from a project is its own root. */
export function isMetashapeXml(head: Uint8Array): boolean {
  return startsWith(head, /^\s*(<[?!][^>]*>\s*)*(<document\b[^>]*>\s*)?<chunk\b/);
}

/** Camera exports have no fixed name, and survey folders hold other XML, so each file is looked into. */
export async function findMetashapeFiles(job: Job, files: FileSystem, folder: string): Promise<string[]> {
  const found: string[] = [];
  for (const path of await pathsIn(files, folder, /\.xml$/i)) {
    if (await files.list(path)) continue;
    const head = await withFile(job, files, path, (source) => readRange(source, 0, SIGNATURE_BYTES));
    if (isMetashapeXml(head)) found.push(path);
  }
  return found;
}
