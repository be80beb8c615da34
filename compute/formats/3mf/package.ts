import type { FileEntry } from '@zip.js/zip.js/lib/zip-core-native.js';
import { InputError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import { type ByteSource, joinBytes, readRange } from '../io/files.ts';
import { checkExpansion } from '../io/unwrap.ts';
import { extract, listEntries } from '../project/archive.ts';
import { isZip } from '../signatures.ts';
import { decodeText } from '../text/decode-text.ts';
import { type Tag, XmlTags } from '../xml/xml-tags.ts';

export const ROOT_MODEL = '3D/3dmodel.model';
export const RELATIONSHIPS = '_rels/.rels';

/** Programs differ in the slashes, letter case and escapes of the same part's name. */
export function partKey(name: string): string {
  const plain = name.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    decodeText(Uint8Array.from(escapes.slice(1).split('%'), (digits) => Number.parseInt(digits, 16))),
  );
  return plain
    .replaceAll('\\', '/')
    .replace(/^\.?\/+/, '')
    .toLowerCase();
}

/** The parts of a 3MF archive. */
export class Package {
  private expandedBytes = 0;

  private constructor(
    private readonly job: Job,
    private readonly size: number,
    private readonly entries: Map<string, FileEntry>,
  ) {}

  static async open(job: Job, source: ByteSource): Promise<Package> {
    if (!isZip(await readRange(source, 0, 4))) throw new InputError('not a 3MF file: it is not a zip archive');
    const entries = await listEntries(job, source).catch((error) => {
      if (isCancelled(error) || 'syscall' in error) throw error;
      throw new InputError("the file is cut short or damaged: the archive's list of contents is missing");
    });
    return new Package(job, source.size, new Map([...entries].map(([name, entry]) => [partKey(name), entry])));
  }

  has(name: string): boolean {
    return this.entries.has(partKey(name));
  }

  async rootModel(): Promise<string> {
    const targets: string[] = [];
    if (this.has(RELATIONSHIPS)) {
      await this.scan(RELATIONSHIPS, (tag) => {
        if (tag.attribute('Type')?.endsWith('/3dmodel')) targets.push(tag.attribute('Target') ?? '');
      });
    }
    const root = [...targets, ROOT_MODEL].find((name) => this.has(name));
    if (root === undefined) throw new InputError('not a 3MF file: this zip archive holds no 3D model');
    return root;
  }

  async scan(name: string, onTag: (tag: Tag) => void): Promise<void> {
    const tags = new XmlTags(name.replace(/^\//, ''), onTag);
    await this.stream(name, (piece) => tags.take(piece));
    tags.finish();
  }

  async bytesOf(name: string): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    await this.stream(name, (piece) => pieces.push(piece));
    return joinBytes(pieces);
  }

  private async stream(name: string, take: (piece: Uint8Array) => void): Promise<void> {
    const entry = this.entries.get(partKey(name));
    if (!entry) throw new InputError(`the archive lacks its part ${quoted(name)}`);
    // An entry that outgrows its declared size is stopped, so the declared sizes bound the work.
    this.expandedBytes += entry.uncompressedSize;
    checkExpansion('the archive', this.expandedBytes, this.size);
    let done = 0;
    let fault: unknown;
    await extract(entry, async (piece) => {
      await this.job.advance('Reading', done / entry.uncompressedSize);
      done += piece.length;
      try {
        take(piece);
      } catch (error) {
        fault = error;
        throw error;
      }
    }).catch((error) => {
      throw fault ?? error;
    });
  }
}
