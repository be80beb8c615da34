import { statfsSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { byteSize } from '../../core/wording.ts';

export function checkRoom(folder: string, bytes: number): void {
  const free = freeBytes(folder);
  if (bytes > free) throw new InputError(`this needs ${byteSize(bytes)} on the disk, which has ${byteSize(free)} free`);
}

/** Some network drives do not say, or give their size as zero. */
function freeBytes(folder: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity;
  }
}
