import { createHash } from 'node:crypto';
import type { StoreReader } from '../../core/store.ts';
import { type ByteSource, readRange, sourceOfBlob } from '../../formats/io/files.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { nodeFiles } from './file-system.ts';

// Saved projects hold these hashes, so how they are taken must never change.
const [SAMPLES, SAMPLE_BYTES] = [64, 4096];

async function sampledHash(source: ByteSource): Promise<string> {
  const hash = createHash('sha256').update(String(source.size));
  for (let index = 0; index < SAMPLES; index++) {
    hash.update(
      await readRange(
        source,
        Math.floor((index * Math.max(0, source.size - SAMPLE_BYTES)) / (SAMPLES - 1)),
        SAMPLE_BYTES,
      ),
    );
  }
  return hash.digest('hex');
}

/** Tells files from others by size and samples, wherever they lie. Undefined if one is not a file that can be read. */
export async function fingerprintOf(paths: readonly string[]): Promise<string | undefined> {
  const hash = createHash('sha256');
  try {
    for (const path of paths) {
      const file = await nodeFiles.open(path);
      hash.update(await sampledHash(file).finally(() => file.close()));
    }
  } catch {
    return undefined;
  }
  return hash.digest('hex');
}

export function pointOrderOf(store: StoreReader, { sourceIndices }: CloudData): Promise<string> {
  return sampledHash(sourceOfBlob(store, sourceIndices));
}
