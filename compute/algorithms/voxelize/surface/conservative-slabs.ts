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
  const room = new Uint32Array(3 * plan.trianglesPerBatch);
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
      const batch = { vertices, indices: some };
      if (slabs < slabCount) batch.indices = await clock.time('prepare', () => reaching(batch, part, room));
      if (batch.indices.length > 0) await clock.time('rasterize', () => rasterizer.draw(batch, advanceInBatch));
    }
    for (let slab = 0; slab < slabs; slab++) yield await clock.time('read back', () => rasterizer.readSlab(slab));
  }
  rasterizer.release?.();
}

function planMemory(context: GridContext, frame: GridFrame, triangleCount: number): RasterizerPlan {
  return {
    ...partLayout(context, frame),
    vertexBytes: Math.min(context.job.memoryBudget / 8, context.gpu?.gpu.maxBindingBytes ?? 0),
    // A batch exists three times: here, on its way to the device, and there.
    trianglesPerBatch: Math.min(
      Math.max(1, triangleCount),
      MAX_BATCH_TRIANGLES,
      Math.ceil(context.job.memoryBudget / 4 / (12 * TRIANGLE_WORDS)),
    ),
  };
}

/** The indices of the triangles that reach into `part`. */
function reaching({ vertices, indices }: GridTriangles, part: GridPart, room: Uint32Array): Uint32Array {
  const low = (part.firstZ * SUBVOXELS) | 0;
  const high = (part.endZ * SUBVOXELS) | 0;
  let used = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = vertices[3 * indices[at] + 2];
    const b = vertices[3 * indices[at + 1] + 2];
    const c = vertices[3 * indices[at + 2] + 2];
    if ((a < low && b < low && c < low) || (a >= high && b >= high && c >= high)) continue;
    for (let corner = at; corner < at + 3; corner++) room[used++] = indices[corner];
  }
  return room.subarray(0, used);
}
