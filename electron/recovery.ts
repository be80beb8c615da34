import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, link, mkdir, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type BlobRef, blobsIn } from '../compute/core/store.ts';
import { manifestText, type OpenedProject, type Project } from '../compute/formats/project/project.ts';
import { BLOB_NAME } from '../compute/hosts/node/file-store.ts';
import { removeFolder } from '../compute/hosts/node/folders.ts';
import { renamePatiently } from '../compute/hosts/node/patient-rename.ts';

const MANIFEST = 'manifest.json';

/**
 * Keeps unsaved work where the next start finds it after a crash. Layers' data is on disk already, so an autosave
 * only gives each new blob a second name, in a folder beside the store's, and rewrites the manifest.
 */
export class Recovery {
  private readonly folder: string;
  private lastTask: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  /** Only one editor runs on a profile, so the profile names the folder. */
  constructor(
    private readonly storeFolder: string,
    profile: string,
  ) {
    this.folder = join(
      dirname(storeFolder),
      `recovery-${createHash('sha256').update(profile).digest('hex').slice(0, 12)}`,
    );
  }

  get hasWork(): boolean {
    return existsSync(join(this.folder, MANIFEST));
  }

  /** With undefined, there is nothing unsaved, and what was kept goes. */
  keep(project: Project | undefined): Promise<void> {
    return this.inTurn(async () => {
      if (!project) return rm(this.folder, { recursive: true, force: true });
      await mkdir(this.folder, { recursive: true });
      const held = new Set(await readdir(this.folder));
      const needed = blobsIn(project).map(({ blob }) => blob);
      for (const blob of needed) if (!held.has(blob)) await duplicate(this.storeFolder, this.folder, blob);
      const draft = join(this.folder, 'draft');
      await writeFile(draft, manifestText(project), { flush: true });
      await renamePatiently(draft, join(this.folder, MANIFEST));
      for (const name of held)
        if (name !== MANIFEST && !needed.includes(name)) await rm(join(this.folder, name), { force: true });
    });
  }

  /** Brings the kept layers into the store. */
  restore(): Promise<OpenedProject | undefined> {
    return this.inTurn(async () => {
      const { parseManifest } = await import('../compute/formats/project/manifest.ts');
      const {
        layers,
        losses,
        links: _links,
        ...rest
      } = parseManifest(JSON.parse(await readFile(join(this.folder, MANIFEST), 'utf8')));
      const project: OpenedProject = { ...rest, layers: [] };
      for (const layer of layers) {
        const isSound = (await Promise.all(blobsIn(layer).map((ref) => this.holds(ref)))).every(Boolean);
        if (isSound) project.layers.push(layer);
        else losses.push(`${layer.name}: its data was not kept`);
      }
      for (const { blob } of blobsIn(project))
        if (!existsSync(join(this.storeFolder, blob))) await duplicate(this.folder, this.storeFolder, blob);
      return losses.length > 0 ? { ...project, losses } : project;
    });
  }

  /** For an editor that ends with nothing to lose. */
  discard(): void {
    this.isClosed = true;
    removeFolder(this.folder);
  }

  private async holds({ blob, bytes }: BlobRef): Promise<boolean> {
    return BLOB_NAME.test(blob) && (await stat(join(this.folder, blob)).catch(() => undefined))?.size === bytes;
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T | undefined> {
    const result = this.lastTask.then(() => (this.isClosed ? undefined : task()));
    this.lastTask = result.catch(() => undefined);
    return result;
  }
}

/** The copy takes its name only once it is whole and on the disk. */
async function duplicate(fromFolder: string, toFolder: string, blob: string): Promise<void> {
  if (!BLOB_NAME.test(blob)) throw new Error('not the name of a blob');
  const [from, draft] = [join(fromFolder, blob), join(toFolder, `${blob}.draft`)];
  await rm(draft, { force: true });
  await link(from, draft).catch(() => copyFile(from, draft));
  const file = await open(draft, 'r+');
  await file.sync().finally(() => file.close());
  await renamePatiently(draft, join(toFolder, blob));
}
