import type { Job } from '../../core/job.ts';
import { elementBytes } from '../../geometry/attribute.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { gridToWorld, WORLD_AXES } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { occupiedBox } from '../../geometry/voxel-slab.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { onLatticePart } from '../morphology/morphology.ts';
import { gatherRanked, Ranks, ranksOfSlab } from '../morphology/ranks.ts';
import { inherit, removeVoxels } from '../morphology/remove-voxels.ts';
import { reframed } from '../morphology/resample.ts';

/** The voxels whose centres are inside a box of the world, or those outside it. */
export function voxelsByBox(job: Job, grid: VoxelData, box: Bounds, keepsInside: boolean): Promise<VoxelData> {
  const [way] = grid.axes ?? WORLD_AXES;
  return removeVoxels(job, grid, 'Cropping', ({ bits, firstZ, endZ }) => {
    for (let z = firstZ; z < endZ; z++) {
      for (let y = 0; y < grid.dims[1]; y++) {
        const start = gridToWorld(grid, [0, y + 0.5, z + 0.5]);
        let [from, to] = [-Infinity, Infinity];
        for (let axis = 0; axis < 3; axis++) {
          const step = way[axis] * grid.voxelSize[0];
          const [low, high] = [box.min[axis] - start[axis], box.max[axis] - start[axis]];
          if (step !== 0)
            [from, to] = [
              Math.max(from, Math.min(low / step, high / step)),
              Math.min(to, Math.max(low / step, high / step)),
            ];
          else if (low > 0 || high < 0) to = -Infinity;
        }
        if (!keepsInside) bits.clearBetween(from, to, y, z);
        else if (from >= to) bits.clearBetween(-Infinity, Infinity, y, z);
        else {
          bits.clearBetween(-Infinity, Math.ceil(from - 0.5), y, z);
          bits.clearBetween(Math.floor(to + 0.5), Infinity, y, z);
        }
      }
    }
  });
}

/** The same voxels, on just the part of the lattice that holds them. */
export async function shrunkToFit(job: Job, grid: VoxelData): Promise<VoxelData> {
  const { min, max } = await occupiedBox(job, grid);
  const frame = reframed(grid, min, max);
  const old = await BitGrid.load(job, grid);
  const [bits, ranks] = [onLatticePart(old, grid, frame), new Ranks(old)];
  const { attributes = [] } = grid;
  await job.store.needRoom(attributes.reduce((sum, attribute) => sum + elementBytes(attribute) * grid.voxelCount, 0));
  const writer = new GridWriter(job.store, frame, attributes);
  for (let slab = 0; slab < bits.slabCount; slab++) {
    await job.advance('Shrinking the grid', slab / bits.slabCount);
    const runs: Uint8Array[] = [];
    if (attributes.length > 0) {
      const sources = ranksOfSlab(ranks, bits, slab, min);
      for (const attribute of attributes) runs.push(await gatherRanked(job, attribute, sources));
    }
    await writer.addSlab(bits.slab(slab), runs);
  }
  return { ...grid, ...inherit(writer.finish(), grid) };
}
