import { TextReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-native.js';
import { aboutFile } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, blobsIn, mapBlobs } from '../../core/store.ts';
import type { Outputs } from '../io/files.ts';
import { BLOB_FOLDER, type Link, MANIFEST_ENTRY, manifestText, type Project } from './project.ts';

const PIECE_BYTES = 2 * MEGABYTE;

/** Writes a zip64 of the manifest and each blob once, however many layers share it. Arrays are stored, not deflated, for speed. */
export function saveProject(
  job: Job,
  project: Project,
  outputs: Outputs,
  path: string,
  links: Link[] = [],
): Promise<void> {
  return aboutFile(path, async () => {
    const all = blobsIn(project);
    const linked = blobsIn(project.layers.filter(({ id }) => links.some(({ layerId }) => layerId === id))).map(
      ({ blob }) => blob,
    );
    const blobs = all.filter(({ blob }) => !linked.includes(blob));
    const entryNames = new Map(all.map(({ blob }, index) => [blob, String(index)]));
    const manifest = mapBlobs(project, ({ blob, bytes }) => ({ blob: entryNames.get(blob) as string, bytes }));
    const total = blobs.reduce((sum, { bytes }) => sum + bytes, 1);
    let written = 0;

    const streamOf = ({ blob, bytes }: BlobRef): ReadableStream<Uint8Array> => {
      let offset = 0;
      return new ReadableStream({
        async pull(controller): Promise<void> {
          if (offset === bytes) return controller.close();
          await job.advance('Saving', written / total);
          const piece = new Uint8Array(Math.min(PIECE_BYTES, bytes - offset));
          await job.store.read(blob, offset, piece);
          offset += piece.length;
          written += piece.length;
          controller.enqueue(piece);
        },
      });
    };

    const sink = await outputs.create(path);
    const zip = new ZipWriter(new WritableStream<Uint8Array>({ write: (piece) => sink.append(piece) }), {
      zip64: true,
      useWebWorkers: false,
    });
    await zip.add(MANIFEST_ENTRY, new TextReader(manifestText({ ...manifest, links })));
    for (const ref of blobs) await zip.add(BLOB_FOLDER + entryNames.get(ref.blob), streamOf(ref), { level: 0 });
    await zip.close();
  });
}
