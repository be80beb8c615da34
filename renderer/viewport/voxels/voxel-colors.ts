import { countBits } from '../../../compute/core/bits.ts';
import { asNumbers } from '../../../compute/core/scalars.ts';
import { categoryColors, isCategorical } from '../../../compute/display/categories.ts';
import { columnColors } from '../../../compute/display/colors.ts';
import { emptyHistogram, tally } from '../../../compute/display/histogram.ts';
import { type Attribute, elementBytes, readColumn } from '../../../compute/geometry/attribute.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  FIRST_STORED_BRICK,
  FULL_BRICK,
  lookUpBrick,
  type VoxelData,
} from '../../../compute/geometry/voxel-grid.ts';
import { layerStore } from '../../bridge.ts';
import { type Bricks, wordList } from './brick-textures.ts';

const MAX_COLORS = 2 ** 26;
/** Values are coloured a piece at a time, between which the interface can answer. */
const PIECE_VALUES = 2 ** 18;

/** A colour for each set voxel; or, in a huge grid, for each `2 ** sharing` of them that follow on in a row. */
export interface VoxelColors {
  colors: Uint32Array;
  sharing: number;
  /** The first colour of each brick in the table, and of each row in the stored bricks. */
  brickStarts: Uint32Array;
  rowStarts: Uint32Array;
  histogram: number[];
}

export async function readVoxelColors(
  grid: VoxelData,
  { table, words }: Bricks,
  attribute: Attribute,
  signal: AbortSignal,
): Promise<VoxelColors> {
  const sharing = Math.min(5, Math.max(0, Math.ceil(Math.log2(grid.voxelCount / MAX_COLORS))));
  // Only a stored row can end part of the way through a group.
  const most = Math.min(grid.voxelCount, grid.voxelCount / 2 ** sharing + words.length);
  if (most > 4 * MAX_COLORS) throw new Error('the grid has too many voxels to colour; it can still be drawn plain');
  const colors = wordList(most);
  const [brickStarts, rowStarts] = [new Uint32Array(table.length), new Uint32Array(words.length)];
  const histogram = emptyHistogram(attribute);
  let piece: Uint8Array = new Uint8Array();
  let [pieceStart, rank, written] = [0, 0, 0];

  const colorBrick = (rows: Uint32Array, entry: number): void => {
    let [from, to] = [rank - pieceStart, written];
    for (let row = 0; row < BRICK_WORDS; row++) {
      if (entry !== FULL_BRICK) rowStarts[(entry - FIRST_STORED_BRICK) * BRICK_WORDS + row] = to;
      const end = from + countBits(rows[row] | 0);
      for (let at = 3 * from; at < 3 * end; at += 3 << sharing)
        colors[to++] = piece[at] | (piece[at + 1] << 8) | (piece[at + 2] << 16);
      from = end;
    }
    [rank, written] = [pieceStart + from, to];
  };
  for (let brick = 0; brick < table.length && !signal.aborted; brick++) {
    const rows = lookUpBrick(table[brick], words);
    if (!rows) continue;
    const pieceEnd = pieceStart + piece.length / 3;
    if (Math.min(grid.voxelCount, rank + BRICK_SIDE ** 3) > pieceEnd) {
      const column = await readColumn(layerStore, attribute, rank, Math.min(PIECE_VALUES, grid.voxelCount - rank));
      const { type, bytes } = column;
      // The start of this piece was counted with the last.
      tally(histogram, attribute, { ...column, bytes: bytes.subarray((pieceEnd - rank) * elementBytes(attribute)) });
      piece = isCategorical(attribute)
        ? categoryColors(attribute, asNumbers(type, bytes), grid.materials)
        : columnColors(attribute, column);
      pieceStart = rank;
    }
    brickStarts[brick] = written;
    colorBrick(rows, table[brick]);
  }
  return { colors, sharing, brickStarts, rowStarts, histogram };
}
