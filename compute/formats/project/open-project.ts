import type { FileEntry } from '@zip.js/zip.js/lib/zip-core-native.js';
import { aboutFile, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter, blobsIn, mapBlobs } from '../../core/store.ts';
import type { Layer } from '../../geometry/layer.ts';
import { deletedBehind } from '../../geometry/layer-record.ts';
import type { FileSystem } from '../io/files.ts';
import { joinBytes } from '../io/files.ts';
import { fileNameOf } from '../io/paths.ts';
import { decodeText } from '../text/decode-text.ts';
import { DamagedEntry, extract, listEntries } from './archive.ts';
import { parseManifest } from './manifest.ts';
import { BLOB_FOLDER, type Link, MANIFEST_ENTRY, type OpenedProject } from './project.ts';

const MAX_MANIFEST_BYTES = 64 * MEGABYTE;
/** Allows for a project that someone has zipped again with compression. */
const MAX_EXPANSION = 250;
/** A manifest with many like steps may shrink further, and one of this size does no harm. */
const SMALL_MANIFEST_BYTES = 2 * MEGABYTE;

/** Imports a linked layer's files again. Undefined if they are gone or have changed. */
export type LinkOpener = (link: Link, saved: Layer) => Promise<Layer | undefined>;

/** The layers to open. Only their data is read. */
export type LayerChoice = (saved: Layer[]) => Layer[];

/** Copies a project's data into the store, checking all of it. A layer that is not wholly sound is left out, and named. */
export function openProject(
  job: Job,
  files: FileSystem,
  path: string,
  openLink?: LinkOpener,
  choose: LayerChoice = (layers) => layers,
): Promise<OpenedProject> {
  return aboutFile(path, async () => {
    const file = await files.open(path);
    try {
      const entries = await listEntries(job, file);
      const {
        layers: saved,
        links,
        losses,
        ...rest
      } = parseManifest(await readManifest(entries.get(MANIFEST_ENTRY), file.size));
      const copier = new BlobCopier(job, entries);
      const chosen = choose(saved);
      const needed = new Set(blobsIn(chosen).map(({ blob }) => blob));
      await copier.checkSize(blobsIn(chosen), file.size);
      const missingFiles: string[] = [];
      const layers: Layer[] = [];
      for (let layer of saved) {
        const isChosen = chosen.includes(layer);
        const link = links.find(({ layerId }) => layerId === layer.id);
        // A later layer may share a linked one's arrays.
        if (link && (isChosen || blobsIn(layer).some(({ blob }) => needed.has(blob)))) {
          const reopened = await openLink?.(link, layer);
          const name = fileNameOf(link.paths[0]);
          if (!reopened) missingFiles.push(name);
          copier.borrow(layer.data, reopened?.data, `its linked file ${name} is missing or has changed`);
          layer = { ...layer, made: reopened?.made ?? layer.made };
        }
        try {
          if (isChosen) layers.push(await copier.copyAll(layer));
        } catch (error) {
          if (!(error instanceof DamagedEntry)) throw error;
          losses.push(`${layer.name}: ${error.message}`);
        }
      }
      if (layers.length + missingFiles.length === 0 && losses.length > 0) throw damaged(losses[0]);
      return {
        ...rest,
        layers,
        // The layers that remain keep their history.
        ...(losses.length > 0 && { losses, deleted: deletedBehind(layers, [...saved, ...(rest.deleted ?? [])]) }),
        ...(missingFiles.length > 0 && { missingFiles }),
      };
    } finally {
      file.close();
    }
  });
}

function damaged(cause: string): InputError {
  return new InputError(`the project is damaged: ${cause}`);
}

function expandsTooFar(): InputError {
  return new InputError(`the project expands more than ${MAX_EXPANSION} times, which is the limit`);
}

async function readManifest(entry: FileEntry | undefined, fileBytes: number): Promise<unknown> {
  if (!entry) throw new InputError(`not a Meshwright project: it has no ${MANIFEST_ENTRY}`);
  if (entry.uncompressedSize > MAX_MANIFEST_BYTES) {
    throw new InputError(`the project's manifest is over ${MAX_MANIFEST_BYTES / MEGABYTE} MB, which is the limit`);
  }
  if (entry.uncompressedSize > Math.max(SMALL_MANIFEST_BYTES, MAX_EXPANSION * fileBytes)) throw expandsTooFar();
  const pieces: Uint8Array[] = [];
  await extract(entry, (piece) => {
    pieces.push(piece);
  }).catch((error: unknown) => {
    throw error instanceof DamagedEntry ? damaged(error.message) : error;
  });
  try {
    return JSON.parse(decodeText(joinBytes(pieces)));
  } catch {
    throw damaged(`${MANIFEST_ENTRY} is not JSON`);
  }
}

/** Brings each of a project's blobs into the store once, however many layers share it. */
class BlobCopier {
  /** By its name in the manifest: the copy, or why there is none. */
  private readonly outcomes = new Map<string, BlobRef | DamagedEntry>();
  private total = 1;
  private copied = 0;

  constructor(
    private readonly job: Job,
    private readonly entries: Map<string, FileEntry>,
  ) {}

  async checkSize(blobs: BlobRef[], fileBytes: number): Promise<void> {
    for (const { blob, bytes } of blobs)
      if (this.entries.get(BLOB_FOLDER + blob)?.uncompressedSize === bytes) this.total += bytes;
    if (this.total > MAX_EXPANSION * fileBytes) throw expandsTooFar();
    await this.job.store.needRoom(this.total);
  }

  /** Takes each blob of `saved` from the same place in `present`. */
  borrow(saved: unknown, present: unknown, causeIfAbsent: string): void {
    if (typeof saved !== 'object' || saved === null) return;
    if ('blob' in saved)
      this.outcomes.set(String(saved.blob), (present as BlobRef | undefined) ?? new DamagedEntry(causeIfAbsent));
    else
      for (const [key, part] of Object.entries(saved))
        this.borrow(part, (present as Record<string, unknown> | undefined)?.[key], causeIfAbsent);
  }

  async copyAll(layer: Layer): Promise<Layer> {
    for (const ref of blobsIn(layer))
      if (!this.outcomes.has(ref.blob)) this.outcomes.set(ref.blob, await this.copy(ref));
    return mapBlobs(layer, ({ blob, bytes }) => {
      const outcome = this.outcomes.get(blob);
      if (outcome instanceof DamagedEntry) throw outcome;
      if (outcome?.bytes !== bytes) throw new DamagedEntry(`${BLOB_FOLDER}${blob} has the wrong size`);
      return outcome;
    });
  }

  private async copy({ blob, bytes }: BlobRef): Promise<BlobRef | DamagedEntry> {
    const entry = this.entries.get(BLOB_FOLDER + blob);
    if (entry?.uncompressedSize !== bytes)
      return new DamagedEntry(`${BLOB_FOLDER}${blob} is missing or has the wrong size`);
    const writer = await BlobWriter.create(this.job.store);
    try {
      await extract(entry, async (piece) => {
        await writer.append(piece);
        this.copied += piece.length;
        await this.job.advance('Opening', this.copied / this.total);
      });
      return writer.ref;
    } catch (error) {
      if (error instanceof DamagedEntry) return error;
      throw error;
    }
  }
}
