import { InputError } from '../../core/errors.ts';
import type { FileSystem } from '../io/files.ts';
import { insidePath } from '../io/paths.ts';

const PHOTO_EXTENSION = /\.(jpe?g|png|tiff?)$/i;
const MAX_DEPTH = 3;

function partsOf(name: string): string[] {
  return name.normalize('NFC').toLowerCase().split(/[/\\]/).filter(Boolean);
}

/** From the whole path down to the bare name, with its extension and then without. */
function keysOf(name: string): string[] {
  const parts = partsOf(name);
  const tails = parts.map((_, first) => parts.slice(first).join('/'));
  return tails.flatMap((tail) => [tail, tail.replace(PHOTO_EXTENSION, '')]);
}

/** A camera's photo, or why it has none. `unclear`: several photos fit it, or its photo fits another camera as well. */
export type PhotoMatch = { path: string } | 'missing' | 'unclear';

/** A photo that fits a name. The lower the rank the better: as it is, in another case, extension or folder. */
interface Candidate {
  path: string;
  rank: number;
}

const RANK = { exact: 0, wholeName: 1, stem: 2, tail: 3 };

function rankOfKey(index: number): number {
  return Math.min(RANK.wholeName + index, RANK.tail);
}

function depthOf(path: string): number {
  return path.split('/').length;
}

/** For each key, the one claim that ranks best; undefined where several tie. */
function bestClaims(claims: { key: string; rank: number; owner: number }[]): Map<string, number | undefined> {
  const ranks = new Map<string, number>();
  const owners = new Map<string, number | undefined>();
  for (const { key, rank, owner } of claims) {
    const best = ranks.get(key) ?? Infinity;
    if (rank < best) owners.set(key, owner);
    else if (rank === best && owners.get(key) !== owner) owners.set(key, undefined);
    ranks.set(key, Math.min(rank, best));
  }
  return owners;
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

  /** The photos of all a set's cameras at once, since a photo serves only one of them. */
  match(cameraNames: string[]): PhotoMatch[] {
    const names = this.relativeNames(cameraNames);
    const keyOwners = bestClaims(
      names.flatMap((name, owner) => keysOf(name).map((key, index) => ({ key, rank: rankOfKey(index), owner }))),
    );
    const found = names.map((name, camera) => this.find(name, (key) => keyOwners.get(key) === camera));
    const owners = bestClaims(
      found.flatMap((one, owner) => (typeof one === 'string' ? [] : [{ key: one.path, rank: one.rank, owner }])),
    );
    return found.map((one, camera) => {
      if (typeof one === 'string') return one;
      return owners.get(one.path) === camera ? { path: insidePath(this.folder, one.path) } : 'unclear';
    });
  }

  /** Where this folder is one of several that the names begin with, it holds only that one's photos. The rest are blank. */
  private relativeNames(names: string[]): string[] {
    const own = partsOf(this.folder).at(-1);
    const folders = names.map((name) => partsOf(name).at(-2));
    if (!folders.includes(own) || [...this.paths].some((path) => depthOf(path) > 1)) return names;
    return names.map((name, index) => (folders[index] === own || folders[index] === undefined ? name : ''));
  }

  private find(name: string, ownsKey: (key: string) => boolean): Candidate | 'missing' | 'unclear' {
    if (this.paths.has(name)) return { path: name, rank: RANK.exact };
    const keys = keysOf(name);
    for (const [index, key] of keys.entries()) {
      // "left/1.jpg" must not stand in for a missing "right/1.jpg".
      const fitting = (this.byKey.get(key) ?? [])
        .filter((path) => keys.length === 2 || key.includes('/') || depthOf(path) === 1)
        .sort((a, b) => depthOf(a) - depthOf(b));
      if (fitting.length === 0) continue;
      const isAlone = fitting.length === 1 || depthOf(fitting[0]) < depthOf(fitting[1]);
      return isAlone && ownsKey(key) ? { path: fitting[0], rank: rankOfKey(index) } : 'unclear';
    }
    return 'missing';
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
