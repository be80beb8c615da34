import { frameAround } from '../../../compute/algorithms/voxelize/grid-space.ts';
import { placeTriangles } from '../../../compute/algorithms/voxelize/place-triangles.ts';
import { SURFACE_SOURCE } from '../../../compute/algorithms/voxelize/surface/gpu.ts';
import { countBits } from '../../../compute/core/bits.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { loadMeshShape, type MeshData } from '../../../compute/geometry/mesh.ts';
import { BRICK_WORDS, brickCounts, bricksPerSlab } from '../../../compute/geometry/voxel-grid.ts';
import type { Gpu } from '../../../compute/gpu/device.ts';
import { Kernel, MAX_GROUPS } from '../../../compute/gpu/kernel.ts';
import { Pacer } from '../../../compute/gpu/pacer.ts';
import { GpuSession } from '../../../compute/gpu/session.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { withJob } from '../../../scripts/inputs.ts';
import type { Entry } from './contest.ts';
import plainSource from './plain-voxelizer.wgsl?raw';

const GROUP_SIZE = 64;
const drawBounds = new Kernel(SURFACE_SOURCE + plainSource, 'drawBounds');

/** The time ends with a dense grid read back: it is neither packed nor stored. */
export function voxelizePlainly(path: string, resolution: number): Promise<Omit<Entry, 'who'>> {
  return withJob(async (job) => {
    const gpu = (await openBackend('gpu')) as Gpu;
    const mesh = (await readModel(job, nodeFiles, path)).data as MeshData;
    const start = performance.now();
    const frame = frameAround(mesh.bounds, { resolution });
    const { vertices, indices } = placeTriangles(await loadMeshShape(job.store, mesh), frame, false);
    const [, bricksAlongY, slabs] = brickCounts(frame.dims);
    const slabWords = BRICK_WORDS * bricksPerSlab(frame.dims);
    const words = await GpuSession.run(gpu, async (session) => {
      const buffers = {
        vertices: session.buffer('vertices', vertices.byteLength),
        indices: session.buffer('indices', indices.byteLength),
        grid: session.buffer('grid', 4 * slabWords * slabs),
      };
      session.upload(buffers.vertices, vertices);
      session.upload(buffers.indices, indices);
      const params = { triangleCount: mesh.triangleCount, firstZ: 0, endZ: frame.dims[2], bricksAlongY, slabWords };
      const encode = (first: number, count: number): void =>
        session.dispatch(drawBounds, Math.ceil(count / GROUP_SIZE), buffers, { ...params, first, end: first + count });
      await session.paced(
        new Pacer(65_536, MAX_GROUPS * GROUP_SIZE),
        mesh.triangleCount,
        encode,
        async () => undefined,
      );
      return session.download(buffers.grid, new Uint32Array(slabWords * slabs));
    });
    const computeMs = performance.now() - start;
    gpu.close();
    return {
      computeMs,
      peakMb: peakMemoryMb(),
      facts: { voxels: words.reduce((sum, word) => sum + countBits(word), 0) },
    };
  });
}
