import { InputError } from '../../core/errors.ts';
import type { FileSystem } from '../io/files.ts';
import { insidePath } from '../io/paths.ts';

const PHOTO_EXTENSION = /\.(jpe?g|png|tiff?)$/i;
const MAX_DEPTH = 3;

/** From the whole path down to the bare name, with its extension and then without. */
function keysOf(name: string): string[] {
  const parts = name.normalize('NFC').toLowerCase().split(/[/\\]/).filter(Boolean);
  const tails = parts.map((_, first) => parts.slice(first).join('/'));
  return tails.flatMap((tail) => [tail, tail.replace(PHOTO_EXTENSION, '')]);
}

/**
 * The photos in a folder and its subfolders. Cameras were often named on another system, or before the photos were
 * converted, so letter case, slashes, leading folders and the extension may all differ.
 */
export class PhotoFolder {
  private readonly paths = new Set<string>();
  private readonly byKey = new Map<string, string[]>();

  private constructor(private readonly folder: string) {}

  static async open(files: FileSystem, folder: string): Promise<PhotoFolder> {
    const names = await files.list(folder);
    if (!names) throw new InputError('there is no such folder');
    const photos = new PhotoFolder(folder);
    await photos.add(files, '', names, 0);
    return photos;
  }

  /** Undefined if there is none, or if several fit equally well. */
  find(name: string): string | undefined {
    if (this.paths.has(name)) return insidePath(this.folder, name);
    const keys = keysOf(name);
    for (const key of keys) {
      const depthOf = (path: string): number => path.split('/').length;
      // "left/1.jpg" must not stand in for a missing "right/1.jpg".
      const fitting = (this.byKey.get(key) ?? [])
        .filter((path) => keys.length === 2 || key.includes('/') || depthOf(path) === 1)
        .sort((a, b) => depthOf(a) - depthOf(b));
      if (fitting.length === 0) continue;
      const isAlone = fitting.length === 1 || depthOf(fitting[0]) < depthOf(fitting[1]);
      return isAlone ? insidePath(this.folder, fitting[0]) : undefined;
    }
    return undefined;
  }

  private async add(files: FileSystem, prefix: string, names: string[], depth: number): Promise<void> {
    for (const name of names.filter((entry) => !entry.startsWith('.'))) {
      const path = prefix + name;
      if (PHOTO_EXTENSION.test(name)) {
        this.paths.add(path);
        for (const key of keysOf(path)) this.byKey.get(key)?.push(path) ?? this.byKey.set(key, [path]);
      } else if (depth < MAX_DEPTH) {
        const inner = await files.list(insidePath(this.folder, path)).catch(() => undefined);
        if (inner) await this.add(files, `${path}/`, inner, depth + 1);
      }
    }
  }
}
