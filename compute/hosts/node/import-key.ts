import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { extensionOf, fileNameOf } from '../../formats/io/paths.ts';

/** Raise this whenever a reader would give another cloud for the same file, or a cloud's layout changes. */
const IMPORT_VERSION = 3;
const [SAMPLES, SAMPLE_BYTES] = [32, 4096];
/** About how many bytes of plain points one compressed byte stands for. */
const EXPANSIONS: Record<string, number | undefined> = { laz: 6, gz: 3 };

/** About how large the files would be without compression. Zero for anything but a file. */
export function plainBytesOf(paths: readonly string[]): number {
  try {
    return paths.reduce((sum, path) => {
      const status = statSync(path);
      return sum + (status.isFile() ? status.size * (EXPANSIONS[extensionOf(path)] ?? 1) : 0);
    }, 0);
  } catch {
    return 0;
  }
}

/** Changes when any of the files does. Samples catch a file that was replaced with its time of change kept. */
export function importKey(paths: readonly string[]): string {
  const hash = createHash('sha256').update(`${IMPORT_VERSION}`);
  const sample = new Uint8Array(SAMPLE_BYTES);
  const samples = Math.max(2, Math.ceil(SAMPLES / paths.length));
  for (const path of paths) {
    if (!statSync(path).isFile()) throw new Error('not a file');
    const descriptor = openSync(path, 'r');
    try {
      const { size, mtimeMs } = fstatSync(descriptor);
      hash.update(JSON.stringify([realpathSync(path), fileNameOf(path), size, mtimeMs]));
      for (let index = 0; index < samples; index++) {
        const at = Math.floor((index * Math.max(0, size - SAMPLE_BYTES)) / (samples - 1));
        hash.update(sample.subarray(0, readSync(descriptor, sample, 0, SAMPLE_BYTES, at)));
      }
    } finally {
      closeSync(descriptor);
    }
  }
  return hash.digest('hex').slice(0, 32);
}
