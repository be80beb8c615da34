import { BRICK_SIDE, type BrickLookup, brickCounts, type GridFrame } from '../../../geometry/voxel-grid.ts';
import type { Advance } from '../../spatial/nearest-triangles.ts';
import {
  type GridContext,
  type GridPart,
  type GridTriangles,
  partLayout,
  SUBVOXELS,
  TRIANGLE_WORDS,
} from '../grid-space.ts';
import { CpuRasterizer } from './cpu.ts';
import { GpuRasterizer } from './gpu.ts';
import type { RasterizerPlan, VoxelRasterizer } from './rasterizer.ts';

const MAX_BATCH_TRIANGLES = 262_144;

/** The voxels that triangles overlap: one slab after another, each valid until the next. */
export async function* conservativeSlabs(
  context: GridContext,
  frame: GridFrame,
  { vertices, indices }: GridTriangles,
  advance: Advance,
): AsyncGenerator<BrickLookup> {
  const { clock, gpu } = context;
  const triangleCount = indices.length / 3;
  const plan = planMemory(context, frame, triangleCount);
  const rasterizer: VoxelRasterizer = gpu ? new GpuRasterizer(gpu, plan) : new CpuRasterizer(plan);
  const batch = new Int32Array(plan.trianglesPerBatch * TRIANGLE_WORDS);
  const slabCount = brickCounts(frame.dims)[2];

  for (let firstSlab = 0; firstSlab < slabCount; firstSlab += plan.slabsPerPart) {
    const slabs = Math.min(plan.slabsPerPart, slabCount - firstSlab);
    const part = { firstZ: firstSlab * BRICK_SIDE, endZ: (firstSlab + slabs) * BRICK_SIDE };
    rasterizer.begin(part);
    for (let first = 0; first < triangleCount; first += plan.trianglesPerBatch) {
      const some = indices.subarray(3 * first, 3 * (first + plan.trianglesPerBatch));
      const advanceInBatch: Advance = (fraction) =>
        advance((firstSlab + (0.8 * slabs * (first + (fraction * some.length) / 3)) / triangleCount) / slabCount);
      await advanceInBatch(0);
      const triangles = await clock.time('prepare', () => gatherTriangles(vertices, some, part, batch));
      if (triangles.length > 0) await clock.time('rasterize', () => rasterizer.draw(triangles, advanceInBatch));
    }
    for (let slab = 0; slab < slabs; slab++) yield await clock.time('read back', () => rasterizer.readSlab(slab));
  }
  rasterizer.release?.();
}

function planMemory(context: GridContext, frame: GridFrame, triangleCount: number): RasterizerPlan {
  return {
    ...partLayout(context, frame),
    // A batch exists three times: here, on its way to the device, and there.
    trianglesPerBatch: Math.min(
      Math.max(1, triangleCount),
      MAX_BATCH_TRIANGLES,
      Math.ceil(context.job.memoryBudget / 4 / (12 * TRIANGLE_WORDS)),
    ),
  };
}

/** Copies out the corners of the triangles that reach into `part`. */
function gatherTriangles(vertices: Int32Array, indices: Uint32Array, part: GridPart, batch: Int32Array): Int32Array {
  const low = (part.firstZ * SUBVOXELS) | 0;
  const high = (part.endZ * SUBVOXELS) | 0;
  let used = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const az = vertices[a + 2];
    const bz = vertices[b + 2];
    const cz = vertices[c + 2];
    if ((az < low && bz < low && cz < low) || (az >= high && bz >= high && cz >= high)) continue;
    batch[used] = vertices[a];
    batch[used + 1] = vertices[a + 1];
    batch[used + 2] = az;
    batch[used + 3] = vertices[b];
    batch[used + 4] = vertices[b + 1];
    batch[used + 5] = bz;
    batch[used + 6] = vertices[c];
    batch[used + 7] = vertices[c + 1];
    batch[used + 8] = cz;
    used += TRIANGLE_WORDS;
  }
  return batch.subarray(0, used);
}
