import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The absolute path with links followed, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const absolute = resolve(path);
    return dirname(absolute) === absolute ? absolute : locationOf(absolute);
  }
}

/** The same however the file's folder is named. A file that is itself a link keeps its own name and folder. */
export function locationOf(file: string): string {
  return join(realPathOf(dirname(file)), basename(file));
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The deepest folder that holds both. On different drives, the first one's root. */
export function commonFolder(folder: string, other: string): string {
  return isWithin(other, folder) || dirname(folder) === folder ? folder : commonFolder(dirname(folder), other);
}
