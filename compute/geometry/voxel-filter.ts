import type { Job } from '../core/job.ts';
import { type Attribute, COLOR, columnValues, elementBytes } from './attribute.ts';
import { GridWriter } from './grid-writer.ts';
import { gather } from './reorder.ts';
import { packLayers, unpackMask } from './voxel-dense.ts';
import { BRICK_SIDE, BRICK_WORDS, bricksPerSlab, type VoxelData } from './voxel-grid.ts';
import { readSlab } from './voxel-slab.ts';

/** The voxels whose value of `tested` passes, on the same frame and with the attributes in `carried`. */
export async function keepVoxels(
  job: Job,
  grid: VoxelData,
  tested: Attribute,
  passes: (value: number) => boolean,
  carried: readonly Attribute[] = grid.attributes ?? [],
): Promise<VoxelData> {
  const writer = new GridWriter(job.store, grid, carried);
  const wanted = carried.includes(tested) ? carried : [...carried, tested];
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    await job.advance('Choosing voxels', slab / grid.slabs.length);
    const { brickAt, count, columns } = await readSlab(job.store, grid, slab, wanted);
    const values = columnValues(columns[wanted.indexOf(tested)]);
    const places = new Uint32Array(count);
    let [place, kept] = [0, 0];
    const bricks = Array.from({ length: bricksPerSlab(grid.dims) }, (_, brick) => {
      const words = brickAt(brick)?.slice();
      for (let row = 0; words && row < BRICK_WORDS; row++) {
        for (let bits = words[row] | 0; bits !== 0; bits &= bits - 1, place++) {
          if (passes(values[place])) places[kept++] = place;
          else words[row] ^= bits & -bits;
        }
      }
      return words;
    });
    const runs = carried.map((attribute, index) =>
      gather(columns[index].bytes, elementBytes(attribute), places.subarray(0, kept)),
    );
    await writer.addSlab((brick) => bricks[brick], runs);
  }
  const result = writer.finish();
  // The range of colours says how many bits they have, so it must not shrink.
  for (const [index, attribute] of result.attributes?.entries() ?? [])
    if (attribute.name === COLOR) attribute.range = carried[index].range;
  return grid.materials ? { ...result, materials: grid.materials } : result;
}

/** A mask on the grid's frame, of its set voxels, its empty ones, both or neither. */
export async function maskOf(job: Job, grid: VoxelData, takes: { set: boolean; empty: boolean }): Promise<VoxelData> {
  const [ofSet, ofEmpty] = [Number(takes.set), Number(takes.empty)];
  const writer = new GridWriter(job.store, grid);
  for (let firstZ = 0; firstZ < grid.dims[2]; firstZ += BRICK_SIDE) {
    await job.advance('Choosing voxels', firstZ / grid.dims[2]);
    const mask = await unpackMask(job.store, grid, firstZ, Math.min(grid.dims[2], firstZ + BRICK_SIDE));
    for (let at = 0; at < mask.length; at++) mask[at] = mask[at] ? ofSet : ofEmpty;
    await packLayers(writer, mask);
  }
  return writer.finish();
}
