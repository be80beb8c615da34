import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  type GridFrame,
  GridWriter,
} from '../../geometry/voxel-grid.ts';
import type { ToolContext, ToolFunction } from '../declaration.ts';
import { CpuRasterizer } from './cpu.ts';
import { GpuRasterizer } from './gpu.ts';
import { frameAround, type GridSize, SUBVOXELS, toSubvoxels } from './grid-space.ts';
import { type GridPart, type RasterizerPlan, TRIANGLE_WORDS } from './rasterizer.ts';

const MAX_BATCH_TRIANGLES = 262_144;

export const voxelizeMesh: ToolFunction = async (context, inputs, parameters) => {
  const { job, clock, gpu } = context;
  const data = inputs.mesh as MeshData;
  const frame = frameAround(data.bounds, parameters as GridSize);
  const mesh = await clock.time('load', () => loadMeshShape(job.store, data));
  const vertices = await clock.time('prepare', () => toSubvoxels(mesh, frame));

  const plan = planMemory(context, frame, data.triangleCount);
  const rasterizer = gpu ? new GpuRasterizer(gpu, plan) : new CpuRasterizer(plan);
  const batch = new Int32Array(plan.trianglesPerBatch * TRIANGLE_WORDS);
  const writer = new GridWriter(job.store, frame);
  const slabCount = brickCounts(frame.dims)[2];

  for (let firstSlab = 0; firstSlab < slabCount; firstSlab += plan.slabsPerPart) {
    const slabs = Math.min(plan.slabsPerPart, slabCount - firstSlab);
    const advance = (share: number): Promise<void> =>
      job.advance('Voxelizing', (firstSlab + share * slabs) / slabCount);
    const part = { firstZ: firstSlab * BRICK_SIDE, endZ: (firstSlab + slabs) * BRICK_SIDE };
    rasterizer.begin(part);
    for (let first = 0; first < data.triangleCount; first += plan.trianglesPerBatch) {
      const indices = mesh.indices.subarray(3 * first, 3 * (first + plan.trianglesPerBatch));
      const advanceInBatch = (share: number): Promise<void> =>
        advance((0.8 * (first + (share * indices.length) / 3)) / data.triangleCount);
      await advanceInBatch(0);
      const triangles = await clock.time('prepare', () => gatherTriangles(vertices, indices, part, batch));
      if (triangles.length > 0) await clock.time('rasterize', () => rasterizer.draw(triangles, advanceInBatch));
    }
    for (let slab = 0; slab < slabs; slab++) {
      const words = await clock.time('read back', () => rasterizer.readSlab(slab));
      await clock.time('store', () =>
        writer.addSlab((brick) => words.subarray(brick * BRICK_WORDS, (brick + 1) * BRICK_WORDS)),
      );
      await advance(0.8 + (0.2 * (slab + 1)) / slabs);
    }
  }
  return { data: writer.finish(), facts: { triangles: data.triangleCount } };
};

/** Half the budget goes to the grid, but never less than one slab. */
function planMemory({ job, gpu }: ToolContext, { dims }: GridFrame, triangleCount: number): RasterizerPlan {
  const [, bricksAlongY, slabCount] = brickCounts(dims);
  const slabWords = bricksPerSlab(dims) * BRICK_WORDS;
  const gridBytes = Math.min(job.memoryBudget / 2, gpu?.gpu.maxBindingBytes ?? 2 ** 30);
  return {
    bricksAlongY,
    slabWords,
    slabsPerPart: Math.max(1, Math.min(slabCount, Math.floor(gridBytes / (4 * slabWords)))),
    // A batch exists three times: here, on its way to the device, and there.
    trianglesPerBatch: Math.min(
      triangleCount,
      MAX_BATCH_TRIANGLES,
      Math.ceil(job.memoryBudget / 4 / (12 * TRIANGLE_WORDS)),
    ),
  };
}

/** Copies out the corners of the triangles that reach into `part`. */
function gatherTriangles(vertices: Int32Array, indices: Uint32Array, part: GridPart, batch: Int32Array): Int32Array {
  const [low, high] = [part.firstZ * SUBVOXELS, part.endZ * SUBVOXELS];
  let used = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    if (Math.max(vertices[a + 2], vertices[b + 2], vertices[c + 2]) < low) continue;
    if (Math.min(vertices[a + 2], vertices[b + 2], vertices[c + 2]) >= high) continue;
    for (let axis = 0; axis < 3; axis++) {
      batch[used + axis] = vertices[a + axis];
      batch[used + 3 + axis] = vertices[b + axis];
      batch[used + 6 + axis] = vertices[c + axis];
    }
    used += TRIANGLE_WORDS;
  }
  return batch.subarray(0, used);
}
