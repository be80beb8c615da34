import { BRICK_SIDE, type BrickLookup, brickCounts, type GridFrame } from '../../../geometry/voxel-grid.ts';
import type { Gpu } from '../../../gpu/device.ts';
import { Kernel, MAX_GROUPS } from '../../../gpu/kernel.ts';
import { Pacer } from '../../../gpu/pacer.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import { SORT_KERNELS, sortKeys } from '../../../gpu/sort.ts';
import type { Advance } from '../../spatial/nearest-triangles.ts';
import { DeviceGrid, readBackKernels } from '../device-grid.ts';
import { type GridContext, type GridPart, type GridTriangles, partLayout, TRIANGLE_WORDS } from '../grid-space.ts';
import fillSource from './fill.wgsl?raw';
import { crossingKernel } from './gpu.ts';
import { RowBatches } from './row-batches.ts';
import { expectedCrossings } from './sorted-rays.ts';

const GROUP_SIZE = 64;
/** Sorted at once. More would hold the device for too long. */
const MAX_KEYS = 2 ** 22;
/** Two copies and the sort's counts, in a quarter of the budget. */
const BUDGET_PER_KEY = 40;
const fillRays = new Kernel(fillSource, 'fillRays');

export function solidKernels(gpu: Gpu): Kernel[] {
  return gpu.sharesCores
    ? [crossingKernel(gpu)]
    : [crossingKernel(gpu, true), fillRays, ...SORT_KERNELS, ...readBackKernels(gpu)];
}

/**
 * A solid's slabs, each valid until the next, made wholly on the device: the crossings of rays along x are listed,
 * sorted and filled between, and only the bricks that the surface passes through come back.
 */
export async function* deviceSolidSlabs(
  context: GridContext,
  session: GpuSession,
  frame: GridFrame,
  triangles: GridTriangles,
  advance: Advance,
): AsyncGenerator<BrickLookup> {
  const { clock, job } = context;
  const [width, raysAlongY, depth] = frame.dims;
  const layout = partLayout(context, frame);
  const batches = new RowBatches(context, triangles);
  const grid = new DeviceGrid(session, layout);
  const expected = expectedCrossings(triangles);
  const capacity = Math.ceil(Math.min(MAX_KEYS, job.memoryBudget / BUDGET_PER_KEY, 1.2 * expected + 65_536));
  const buffers = {
    corners: session.buffer('triangle corners', 4 * TRIANGLE_WORDS * batches.capacity),
    rows: session.buffer('rows', 4 * batches.capacity),
    count: session.buffer('crossing count', 4),
    crossings: session.buffer('crossings', 4 * capacity),
  };
  const [rowPacer, fillPacer] = [0, 1].map(() => new Pacer(65_536, MAX_GROUPS * GROUP_SIZE));
  const rayShift = 1 + bitsOf(width);
  const maxPlanes = Math.floor(2 ** (32 - rayShift) / raysAlongY);

  const listCrossings = async (range: GridPart): Promise<number> => {
    const params = { capacity: buffers.crossings.size / 4, firstZ: range.firstZ, raysAlongY, rayShift };
    const kernel = crossingKernel(session.gpu, true);
    session.clear(buffers.count);
    for await (const { corners, rows, done } of batches.within(0, range)) {
      await clock.time('cast rays', () => {
        session.upload(buffers.corners, corners);
        session.upload(buffers.rows, rows);
        return session.paced(
          rowPacer,
          rows.length,
          (first, count) =>
            session.dispatch(kernel, Math.ceil(count / GROUP_SIZE), buffers, { ...params, first, end: first + count }),
          () => advance((range.firstZ + 0.5 * done * (range.endZ - range.firstZ)) / depth),
        );
      });
    }
    return (await clock.time('cast rays', () => session.download(buffers.count, new Uint32Array(1))))[0];
  };

  /** Planes of the part that starts at `partZ`. Those with too many crossings are taken in smaller ranges. */
  const fill = async (partZ: number, { firstZ, endZ }: GridPart, likelyCount: number): Promise<void> => {
    const planes = endZ - firstZ;
    const pieces = Math.min(planes, Math.ceil(Math.max(planes / maxPlanes, likelyCount / capacity)));
    if (pieces > 1) {
      const zOf = (piece: number): number => firstZ + Math.floor((piece * planes) / pieces);
      for (let piece = 0; piece < pieces; piece++) await fill(partZ, { firstZ: zOf(piece), endZ: zOf(piece + 1) }, 0);
      return;
    }
    const count = await listCrossings({ firstZ, endZ });
    if (4 * count > buffers.crossings.size) {
      if (planes === 1) buffers.crossings = session.withRoom(buffers.crossings, 4 * count);
      return fill(partZ, { firstZ, endZ }, 1.5 * count);
    }
    const params = { ...layout, count, firstRay: (firstZ - partZ) * raysAlongY, raysAlongY, rayShift, width };
    await clock.time('fill', () => {
      buffers.crossings = sortKeys(session, buffers.crossings, count, 1, rayShift + bitsOf(planes * raysAlongY - 1));
      const bound = { keys: buffers.crossings, grid: grid.words };
      return session.paced(
        fillPacer,
        count,
        (first, some) =>
          session.dispatch(fillRays, Math.ceil(some / GROUP_SIZE), bound, { ...params, first, end: first + some }),
        () => advance((firstZ + 0.7 * planes) / depth),
      );
    });
  };

  const slabCount = brickCounts(frame.dims)[2];
  for (let firstSlab = 0; firstSlab < slabCount; firstSlab += layout.slabsPerPart) {
    const slabs = Math.min(layout.slabsPerPart, slabCount - firstSlab);
    const part = { firstZ: firstSlab * BRICK_SIDE, endZ: Math.min(depth, (firstSlab + slabs) * BRICK_SIDE) };
    if (firstSlab > 0) session.clear(grid.words);
    await fill(part.firstZ, part, (1.15 * expected * (part.endZ - part.firstZ)) / depth);
    for (let slab = 0; slab < slabs; slab++) yield await clock.time('read back', () => grid.readSlab(slab));
  }
  for (const buffer of Object.values(buffers)) session.free(buffer);
  grid.release();
}

function bitsOf(greatest: number): number {
  return 32 - Math.clz32(greatest);
}
