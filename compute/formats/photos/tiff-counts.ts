import { InputError } from '../../core/errors.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { DAMAGED } from './photo.ts';

/** The library sets memory aside for as many values as a tag claims, so the claims are checked first. */
export async function checkTagCounts(source: ByteSource, pages: number): Promise<void> {
  const head = await readRange(source, 0, 4);
  const isLittle = head[0] === 0x49;
  const isBig = head[isLittle ? 2 : 3] === 43;
  const [countBytes, wordBytes, entryBytes] = isBig ? [8, 8, 20] : [2, 4, 12];
  const numberIn = (bytes: Uint8Array, at: number, size: number): number => {
    if (at + size > bytes.length) return 0;
    const view = dataViewOf(bytes);
    if (size === 8) return Number(view.getBigUint64(at, isLittle));
    return size === 4 ? view.getUint32(at, isLittle) : view.getUint16(at, isLittle);
  };
  const numberAt = async (at: number, size: number): Promise<number> =>
    numberIn(await readRange(source, at, size), 0, size);
  for (let page = 0, at = await numberAt(wordBytes, wordBytes); at > 0 && page < pages; page++) {
    const bytes = entryBytes * (await numberAt(at, countBytes));
    const entries = await readRange(source, at + countBytes, bytes);
    for (let entry = 0; entry < entries.length; entry += entryBytes)
      if (numberIn(entries, entry + 4, wordBytes) > source.size) throw new InputError(DAMAGED);
    at = await numberAt(at + countBytes + bytes, wordBytes);
  }
}
