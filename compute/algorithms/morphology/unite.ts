import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { type GridFrame, voxelVolume } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { brickStarts, forEachRow } from '../../geometry/voxel-slab.ts';
import { BitGrid } from './bit-grid.ts';
import { combineBricks } from './combine-bricks.ts';
import { joinAttributes } from './join-attributes.ts';
import { brickBytes, bytesPerVoxel, checkMemory } from './limits.ts';
import { NO_RANK, RANK_OVERHEAD, Ranks } from './ranks.ts';
import { inherit } from './remove-voxels.ts';
import { bricksOfSlab, Resampler } from './resample.ts';

/** The voxels of both grids on `frame`. Where they overlap, the attributes are the first's. */
export async function unite(job: Job, frame: GridFrame, grids: [VoxelData, VoxelData]): Promise<VoxelData> {
  const [first, second] = grids;
  const joined = joinAttributes(job, first, second);
  const perVoxel = bytesPerVoxel(joined.formats);
  const area = frame.dims[0] * frame.dims[1];
  const voxels = first.voxelCount + (second.voxelCount * voxelVolume(second)) / voxelVolume(frame);
  const slabBytes = 8 * area + (perVoxel > 0 ? Math.min(BRICK_SIDE * area, voxels) * (16 + 2 * perVoxel) : 0);
  checkMemory(job, first, { byArea: (1 + RANK_OVERHEAD) * (brickBytes(first) + brickBytes(second)) + slabBytes });
  await job.store.needRoom(brickBytes(first) + brickBytes(second) + voxels * perVoxel);

  const sources: Source[] = [];
  for (const grid of grids) {
    const bits = await BitGrid.load(job, grid);
    sources.push({ resampler: new Resampler(bits, grid, frame), ranks: new Ranks(bits) });
  }
  const united = new BitGrid(frame.dims);
  const writer = new GridWriter(job.store, frame, joined.formats);
  for (let slab = 0; slab < united.slabCount; slab++) {
    for (const [brick, low] of bricksOfSlab(united, slab)) {
      await job.advance('Combining', (slab + low[0] / frame.dims[0]) / united.slabCount);
      united.bricks[brick] = combineBricks('union', sources[0].resampler.brick(low), sources[1].resampler.brick(low));
    }
    await writer.addSlab(united.slab(slab), perVoxel > 0 ? await joined.runsOf(ranksIn(sources, united, slab)) : []);
    united.setSlab(slab);
  }
  return { ...inherit(writer.finish(), first), ...(joined.materials.length > 0 && { materials: joined.materials }) };
}

interface Source {
  resampler: Resampler;
  ranks: Ranks;
}

/** For each source, the ranks of the slab's voxels that come from it. */
function ranksIn(sources: Source[], united: BitGrid, slab: number): Float64Array[] {
  const count = brickStarts(united.dims, united.slab(slab))[united.perSlab];
  const found = sources.map(() => new Float64Array(count).fill(NO_RANK));
  forEachRow(united.dims, united.slab(slab), (word, firstX, y, zInSlab, first) => {
    const z = BRICK_SIDE * slab + zInSlab;
    for (let rest = word, at = first; rest !== 0; rest &= rest - 1, at++) {
      const x = firstX + lowestBit(rest);
      for (let source = 0, rank = NO_RANK; source < sources.length && rank === NO_RANK; source++) {
        const { resampler, ranks } = sources[source];
        rank = ranks.of(resampler.sourceOf(0, x, y, z), resampler.sourceOf(1, x, y, z), resampler.sourceOf(2, x, y, z));
        found[source][at] = rank;
      }
    }
  });
  return found;
}
