import { aboutFile, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { Place, Reader, Reading } from '../format.ts';
import { type ByteSource, type FileSystem, readRange } from '../io/files.ts';
import { besidePath, fileNameOf, insidePath } from '../io/paths.ts';
import { unwrap } from '../io/unwrap.ts';
import { decodeText } from '../text/decode-text.ts';
import { someNames } from './checks.ts';

/** Whether the caller asks for a reconstruction's own points in place of its cameras. */
export function wantsPoints({ wanted }: Place): boolean {
  return wanted?.includes('cloud') === true && !wanted.includes('cameras');
}

export function folderOf(path: string): string {
  return besidePath(path, '') || '.';
}

/** The paths of a folder's entries whose names match. None if there is no such folder. */
export async function pathsIn(files: FileSystem, folder: string, pattern: RegExp): Promise<string[]> {
  const names = (await files.list(folder)) ?? [];
  // macOS leaves a "._" twin of each file on foreign disks.
  const matching = names.filter((name) => pattern.test(name) && !name.startsWith('._'));
  return matching.sort().map((name) => insidePath(folder, name));
}

/** The matches in the first of a project's subfolders that has any; "" is the project's folder itself. */
export async function pathsInProject(
  files: FileSystem,
  project: string,
  subfolders: string[],
  pattern: RegExp,
): Promise<string[]> {
  if (!(await files.list(project))) return [];
  for (const subfolder of subfolders) {
    const paths = await pathsIn(files, subfolder ? insidePath(project, subfolder) : project, pattern);
    if (paths.length > 0) return paths;
  }
  return [];
}

/** Opens and unwraps a file, and names it in any failure. */
export function withFile<T>(
  job: Job,
  files: FileSystem,
  path: string,
  use: (source: ByteSource) => Promise<T>,
): Promise<T> {
  return aboutFile(path, async () => {
    const file = await files.open(path);
    try {
      return await use(await unwrap(job, file));
    } finally {
      file.close();
    }
  });
}

/** The start of a small companion file. */
export function readCompanion(job: Job, files: FileSystem, path: string): Promise<string> {
  return withFile(job, files, path, async (source) => decodeText(await readRange(source, 0, MEGABYTE)).trim());
}

/** Reads the camera file that a folder was found to hold. */
export async function readOnlyFile(
  job: Job,
  place: Place,
  paths: string[],
  reader: () => Promise<Reader>,
): Promise<Reading | undefined> {
  if (paths.length === 0) return undefined;
  if (paths.length > 1) {
    throw new InputError(`the folder holds several camera files (${someNames(paths.map(fileNameOf))}); choose one`);
  }
  const [path] = paths;
  const read = await withFile(job, place.files, path, async (source) =>
    (await reader())(job, source, { ...place, path }),
  );
  return 'kind' in read ? { data: read } : read;
}
