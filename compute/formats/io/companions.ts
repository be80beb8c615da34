import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import type { Place } from '../format.ts';
import type { FileSystem, OpenFile } from './files.ts';
import { besidePath, insidePath } from './paths.ts';

const ABSOLUTE = /^([/\\]|[a-z][a-z\d+.-]*:)/i;
/** Of a path from another machine, no more than this many last parts are tried. */
const MAX_TAIL_PARTS = 4;

function partsOf(name: string): string[] {
  return name.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
}

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/** A model that was saved in a legacy encoding names a file with U+FFFD for each of its accented letters. */
function isSameName(onDisk: string, inModel: string): boolean {
  return [folded(onDisk), folded(onDisk).replace(/\P{ASCII}/gu, '\ufffd')].includes(folded(inModel));
}

/**
 * Finds the files that a model names. They were often named on another system, so slashes and letter case
 * may differ. An absolute path or an address is never opened as it stands, since it could lead onto a network:
 * its last parts are looked for in the model's folder. A relative name may lead to the folder above that and no
 * higher, so that a downloaded model cannot pull the user's own pictures into what is exported from it.
 */
export class Companions {
  private readonly files: FileSystem;
  private readonly folder: string;
  private readonly wayFromModel: string[];
  private readonly textureFolder: string | undefined;
  private given: Companions | undefined;
  private readonly listings = new Map<string, string[]>();

  /** `naming` is the file whose names are sought, where that is one that the model led to. */
  constructor({ files, path, textureFolder }: Place, naming = path) {
    this.files = files;
    this.folder = besidePath(naming, '');
    this.wayFromModel = partsOf(this.folder.slice(besidePath(path, '').length));
    this.textureFolder = textureFolder;
  }

  isOutOfReach(name: string): boolean {
    let level = 0;
    const levels = [...this.wayFromModel, ...partsOf(name)].map((part) => (part === '..' ? --level : ++level));
    return !ABSOLUTE.test(name) && levels.some((reached) => reached < -1);
  }

  /** As `find`, and then in the folder that the user gave. */
  async findTexture(name: string): Promise<string | undefined> {
    const { files, textureFolder } = this;
    const found = await this.find(name, true);
    if (found !== undefined || textureFolder === undefined) return found;
    this.given ??= new Companions({ files, path: insidePath(textureFolder, '') });
    return this.given.find(name, false);
  }

  /** `mayClimb` lets a relative name lead out of the folder, which is safe only where the content is checked. */
  async find(name: string, mayClimb: boolean): Promise<string | undefined> {
    const parts = partsOf(name);
    const inner = parts.slice(parts.lastIndexOf('..') + 1).slice(-MAX_TAIL_PARTS);
    if (inner.length === 0) return undefined;
    const isAllowed = mayClimb ? !this.isOutOfReach(name) : !parts.includes('..');
    const asWritten = !ABSOLUTE.test(name) && isAllowed ? [parts] : [];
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

  /** Reads the file that holds the samples of a volume's header. */
  async readData<T>(name: string, use: (file: OpenFile) => Promise<T>): Promise<T> {
    const path = await this.find(name, false);
    if (!path) throw new InputError(`its data file ${quoted(name)} is not beside it`);
    return this.read(path, use);
  }

  private async follow(parts: string[]): Promise<string | undefined> {
    let path = this.folder;
    for (const part of parts) {
      const names = part === '..' ? [part] : await this.namesIn(path);
      const match = names.includes(part) ? part : names.find((name) => isSameName(name, part));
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
