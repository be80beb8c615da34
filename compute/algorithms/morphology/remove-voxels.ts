import { countBits, lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { COLOR, type Column, elementBytes } from '../../geometry/attribute.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  type BrickLookup,
  FULL_BRICK_WORDS,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { readSlab } from '../../geometry/voxel-slab.ts';
import { BitGrid } from './bit-grid.ts';
import { brickBytes, bytesPerVoxel, checkMemory, mostInSlab } from './limits.ts';

/** One slab to remove voxels from: the layers from `firstZ` up to `endZ`, which are all that `bits` holds. */
export interface SlabEdit {
  bits: BitGrid;
  slab: number;
  firstZ: number;
  endZ: number;
  /** Takes the fraction of this slab that is done. */
  advance(fraction: number): Promise<void>;
}

export type Remover = (edit: SlabEdit) => void | Promise<void>;

/** Fills a slab of `bits`, beyond the grid's sides too, so that a remover leaves all that it does not cut. */
export function uncutSlab(job: Job, stage: string, bits: BitGrid, slab: number): SlabEdit {
  bits.setSlab(slab, () => FULL_BRICK_WORDS);
  return editOf(job, stage, bits, slab);
}

function editOf(job: Job, stage: string, bits: BitGrid, slab: number): SlabEdit {
  const [firstZ, endZ] = [BRICK_SIDE * slab, Math.min(bits.dims[2], BRICK_SIDE * (slab + 1))];
  return { bits, slab, firstZ, endZ, advance: (fraction) => job.advance(stage, (slab + fraction) / bits.slabCount) };
}

/** Bytes that `removeVoxels` works in. */
export function removalBytes(grid: VoxelData): number {
  return 4 * Math.max(...grid.slabs.map(({ bytes }) => bytes)) + mostInSlab(grid) * bytesPerVoxel(grid.attributes);
}

/**
 * The grid less whatever `remove` clears, slab by slab. The voxels that stay keep their attributes, and unchanged slabs
 * are shared with the input. Slabs with nothing in them are not offered. Time is linear in the bricks that are offered.
 */
export async function removeVoxels(job: Job, grid: VoxelData, stage: string, remove: Remover): Promise<VoxelData> {
  const { store } = job;
  checkMemory(job, grid, { byArea: removalBytes(grid) });
  await store.needRoom(brickBytes(grid) + grid.voxelCount * bytesPerVoxel(grid.attributes));
  const writer = new GridWriter(store, grid, grid.attributes);
  const bits = new BitGrid(grid.dims);
  const counts: number[] = [];
  for (let slab = 0; slab < bits.slabCount; slab++) {
    const edit = editOf(job, stage, bits, slab);
    await edit.advance(0);
    const { brickAt, columns, count } = await readSlab(store, grid, slab);
    counts.push(count);
    bits.setSlab(slab, columns.length > 0 ? (brick) => copyOf(brickAt(brick)) : brickAt);
    if (count > 0) await remove(edit);
    const runs = columns.map((column) => keptValues(column, bits.perSlab, brickAt, bits.slab(slab)));
    await writer.addSlab(bits.slab(slab), runs);
    bits.setSlab(slab);
  }
  const result = inherit(writer.finish(), grid);
  for (const [slab, count] of counts.entries()) {
    if (result.slabVoxels?.[slab] !== count) continue;
    await store.remove(result.slabs[slab].blob);
    result.slabs[slab] = grid.slabs[slab];
  }
  return result;
}

/** Gives an edited grid its source's materials, and the range of its colours, which says how many bits they have. */
export function inherit(edited: VoxelData, source: VoxelData): VoxelData {
  const [color, original] = [edited, source].map(({ attributes }) => attributes?.find(({ name }) => name === COLOR));
  if (color && original) color.range = [color.range[0], Math.max(color.range[1], original.range[1])];
  return { ...edited, ...(source.materials && { materials: source.materials }) };
}

function copyOf(words: Uint32Array | undefined): Uint32Array | undefined {
  return words === FULL_BRICK_WORDS ? words : words?.slice();
}

/** Closes up a slab's values, in place, over the voxels that have gone. */
function keptValues(column: Column, brickCount: number, before: BrickLookup, after: BrickLookup): Uint8Array {
  const { bytes } = column;
  const size = elementBytes(column);
  // Values from `runStart` up to `read` all stay, and have yet to be moved.
  let [read, runStart, written] = [0, 0, 0];
  const skip = (count: number): void => {
    if (read > runStart) bytes.copyWithin(size * written, size * runStart, size * read);
    written += read - runStart;
    runStart = read += count;
  };
  for (let brick = 0; brick < brickCount; brick++) {
    const [was, is] = [before(brick), after(brick)];
    for (let row = 0; was && row < BRICK_WORDS; row++) {
      const [old, kept] = [was[row] | 0, is ? is[row] | 0 : 0];
      if (kept === old) read += countBits(old);
      else if (kept === 0) skip(countBits(old));
      else {
        for (let rest = old; rest !== 0; rest &= rest - 1) {
          if ((kept >>> lowestBit(rest)) & 1) read++;
          else skip(1);
        }
      }
    }
  }
  skip(0);
  return bytes.subarray(0, size * written);
}
