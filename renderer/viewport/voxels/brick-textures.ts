import { Data3DTexture, DataArrayTexture, RedIntegerFormat, UnsignedIntType } from 'three';
import { MEGABYTE } from '../../../compute/core/scalars.ts';
import {
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  FIRST_STORED_BRICK,
  type VoxelData,
} from '../../../compute/geometry/voxel-grid.ts';
import { layerStore } from '../../bridge.ts';

/** A list of words is a texture with 1,024 in a row and 1,024 rows on a page. WebGL 2 guarantees 256 pages. */
const ROW_WORDS = 1024;
const PAGE_WORDS = ROW_WORDS * ROW_WORDS;
const MAX_BRICK_BYTES = 1024 * MEGABYTE;

/** The tables and the stored bricks of all slabs, each joined into one list. */
export interface Bricks {
  table: Uint32Array;
  words: Uint32Array;
}

/** Room for `count` words, rounded up to whole rows or pages. */
export function wordList(count: number): Uint32Array {
  const unit = count > PAGE_WORDS ? PAGE_WORDS : ROW_WORDS;
  return new Uint32Array(unit * Math.max(1, Math.ceil(count / unit)));
}

function ofWords<T extends Data3DTexture | DataArrayTexture>(texture: T): T {
  return Object.assign(texture, { format: RedIntegerFormat, type: UnsignedIntType, needsUpdate: true });
}

export function listTexture(words: Uint32Array): DataArrayTexture {
  const rows = Math.min(words.length, PAGE_WORDS) / ROW_WORDS;
  return ofWords(new DataArrayTexture(words, ROW_WORDS, rows, Math.ceil(words.length / PAGE_WORDS)));
}

/** A word for each brick. */
export function tableTexture(words: Uint32Array, { dims }: VoxelData): Data3DTexture {
  const [alongX, alongY, alongZ] = brickCounts(dims);
  return ofWords(new Data3DTexture(words, alongY, alongX, alongZ));
}

/** Renumbers each slab's entries for the joined list. */
export async function readBricks({ dims, slabs }: VoxelData): Promise<Bricks> {
  const tableWords = bricksPerSlab(dims);
  const counts = slabs.map(({ bytes }) => (bytes / 4 - tableWords) / BRICK_WORDS);
  const total = BRICK_WORDS * counts.reduce((sum, count) => sum + count);
  if (4 * total > MAX_BRICK_BYTES) throw new Error('the grid is too detailed to draw; it can still be exported');
  const table = new Uint32Array(tableWords * slabs.length);
  const words = wordList(total);

  let before = 0;
  for (const [slab, { blob }] of slabs.entries()) {
    const entries = table.subarray(slab * tableWords, (slab + 1) * tableWords);
    await layerStore.read(blob, 0, entries);
    await layerStore.read(
      blob,
      entries.byteLength,
      words.subarray(before * BRICK_WORDS, (before + counts[slab]) * BRICK_WORDS),
    );
    for (let at = 0; at < entries.length; at++) if (entries[at] >= FIRST_STORED_BRICK) entries[at] += before;
    before += counts[slab];
  }
  return { table, words };
}
