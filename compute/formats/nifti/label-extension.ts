// NIfTI has one label for each voxel. Where segments overlap, a comment in the header says which labels are overlaps.

import { dataViewOf } from '../../core/scalars.ts';
import type { VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { type ByteSource, hasSignature, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';
import type { NiftiHeader } from './layout.ts';

const MARK = 'Meshwright_Labels:=';
const COMMENT_CODE = 6;
/** Four bytes that say whether there are extensions, then the first one's size and code. */
const TEXT_AT = 12;
const MAX_BYTES = 2 ** 23;

/** What lies between the header and the samples. */
export function labelExtension(materials: readonly VoxelMaterial[]): Uint8Array {
  if (!materials.some(({ overlapOf }) => overlapOf)) return new Uint8Array(4);
  const text = new TextEncoder().encode(MARK + JSON.stringify(materials));
  const size = 16 * Math.ceil((8 + text.length) / 16);
  const bytes = new Uint8Array(4 + size).fill(0x20, TEXT_AT);
  bytes[0] = 1;
  dataViewOf(bytes).setInt32(4, size, true);
  dataViewOf(bytes).setInt32(8, COMMENT_CODE, true);
  bytes.set(text, TEXT_AT);
  return bytes;
}

/** None, unless the first extension is this comment and is sound. */
export async function readLabelExtension(
  { layout, holdsData, isBigEndian }: NiftiHeader,
  source: ByteSource,
  dataOffset: number,
): Promise<VoxelMaterial[]> {
  const bytes = await readRange(source, layout.bytes, holdsData ? Math.min(MAX_BYTES, dataOffset - layout.bytes) : 0);
  if (!hasSignature(bytes, MARK, TEXT_AT)) return [];
  const text = bytes.subarray(TEXT_AT + MARK.length, 4 + dataViewOf(bytes).getInt32(4, !isBigEndian));
  const { materials } = await import('../project/schema/voxels.ts');
  try {
    return materials.parse(JSON.parse(decodeText(text).replace(/\0+$/, '')));
  } catch {
    return [];
  }
}
