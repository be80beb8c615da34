import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { aboutFile } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { PIECE_BYTES } from '../../core/store.ts';
import type { Outputs } from '../../formats/io/files.ts';
import type { SideFiles } from '../../tools/declaration.ts';
import { checkRoom } from './disk-room.ts';

export async function writeSideFiles(job: Job, { folder, files }: SideFiles, outputs: Outputs): Promise<void> {
  await aboutFile(folder, async () => {
    mkdirSync(folder, { recursive: true });
    checkRoom(
      folder,
      files.reduce((sum, { content }) => sum + content.bytes, 0),
    );
  });
  for (const [index, { name, content }] of files.entries()) {
    await job.advance('Writing files', index / files.length);
    const path = join(folder, basename(name));
    await aboutFile(path, async () => {
      const sink = await outputs.create(path);
      for (let at = 0; at < content.bytes; at += PIECE_BYTES) {
        const piece = new Uint8Array(Math.min(PIECE_BYTES, content.bytes - at));
        await job.store.read(content.blob, at, piece);
        await sink.append(piece);
      }
    });
  }
}
