import type { Place } from '../format.ts';
import type { FileSystem, OpenFile } from './files.ts';
import { besidePath } from './paths.ts';

const ABSOLUTE = /^([/\\]|[a-z][a-z\d+.-]*:)/i;
/** Of a path from another machine, no more than this many last parts are tried. */
const MAX_TAIL_PARTS = 4;

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/**
 * Finds the files that a model names. They were often named on another system, so slashes and letter case
 * may differ. An absolute path or an address is never opened as it stands, since it could lead onto a network:
 * its last parts are looked for in the model's folder.
 */
export class Companions {
  private readonly files: FileSystem;
  private readonly folder: string;
  private readonly listings = new Map<string, string[]>();

  constructor({ files, path }: Place) {
    this.files = files;
    this.folder = besidePath(path, '');
  }

  /** `mayClimb` lets a relative name lead out of the folder, which is safe only where the content is checked. */
  async find(name: string, mayClimb: boolean): Promise<string | undefined> {
    const parts = name.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
    const inner = parts.slice(parts.lastIndexOf('..') + 1).slice(-MAX_TAIL_PARTS);
    if (inner.length === 0) return undefined;
    const asWritten = !ABSOLUTE.test(name) && (mayClimb || !parts.includes('..')) ? [parts] : [];
    const tails = inner.map((_, first) => inner.slice(first));
    for (const candidate of [...asWritten, ...tails, ['textures', ...inner.slice(-1)]]) {
      const path = await this.follow(candidate);
      if (path !== undefined) return path;
    }
    return undefined;
  }

  async read<T>(path: string, use: (file: OpenFile) => Promise<T>): Promise<T> {
    const file = await this.files.open(path);
    try {
      return await use(file);
    } finally {
      file.close();
    }
  }

  private async follow(parts: string[]): Promise<string | undefined> {
    let path = this.folder;
    for (const part of parts) {
      const names = part === '..' ? [part] : await this.namesIn(path);
      const match = names.includes(part) ? part : names.find((name) => folded(name) === folded(part));
      if (match === undefined) return undefined;
      path += `${match}/`;
    }
    return path.slice(0, -1);
  }

  private async namesIn(folder: string): Promise<string[]> {
    const names = this.listings.get(folder) ?? (await this.files.list(folder || '.').catch(() => undefined)) ?? [];
    this.listings.set(folder, names);
    return names;
  }
}
