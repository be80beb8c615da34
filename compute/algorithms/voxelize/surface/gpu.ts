import { bytesOf } from '../../../core/scalars.ts';
import { sequence } from '../../../geometry/records.ts';
import { gather } from '../../../geometry/reorder.ts';
import type { BrickLookup } from '../../../geometry/voxel-grid.ts';
import type { Gpu } from '../../../gpu/device.ts';
import { Kernel, MAX_GROUPS } from '../../../gpu/kernel.ts';
import { Pacer } from '../../../gpu/pacer.ts';
import { PrefixScan, SCAN_KERNELS, SCAN_OVERFLOW } from '../../../gpu/scan.ts';
import type { GpuSession } from '../../../gpu/session.ts';
import wholeSource from '../../../gpu/whole.wgsl?raw';
import { DeviceGrid, readBackKernels } from '../device-grid.ts';
import productsSource from '../exact-products.wgsl?raw';
import type { GridPart, GridTriangles } from '../grid-space.ts';
import overlapSource from './overlap.wgsl?raw';
import type { RasterizerPlan, VoxelRasterizer } from './rasterizer.ts';
import voxelizeSource from './voxelize.wgsl?raw';

const GROUP_SIZE = 64;
export const SURFACE_SOURCE = wholeSource + productsSource + overlapSource + voxelizeSource;
const drawSmallTriangles = new Kernel(SURFACE_SOURCE, 'drawSmallTriangles');
const drawTiles = new Kernel(SURFACE_SOURCE, 'drawTiles');

export function surfaceKernels(gpu: Gpu): Kernel[] {
  return [drawSmallTriangles, drawTiles, ...SCAN_KERNELS, ...readBackKernels(gpu)];
}

export class GpuRasterizer implements VoxelRasterizer {
  private readonly buffers: Record<'vertices' | 'indices' | 'tiles' | 'grid', GPUBuffer>;
  private readonly scan: PrefixScan;
  private readonly grid: DeviceGrid;
  private readonly trianglePacer = new Pacer(65_536, MAX_GROUPS * GROUP_SIZE);
  private readonly tilePacer = new Pacer(16_384, MAX_GROUPS * GROUP_SIZE);
  private hasVertices = false;
  private part: GridPart = { firstZ: 0, endZ: 0 };

  constructor(
    private readonly session: GpuSession,
    private readonly plan: RasterizerPlan,
  ) {
    this.grid = new DeviceGrid(session, plan);
    this.buffers = {
      vertices: session.buffer('vertices', 0),
      indices: session.buffer('indices', 12 * plan.trianglesPerBatch),
      tiles: session.buffer('tile counts', 4 * plan.trianglesPerBatch),
      grid: this.grid.words,
    };
    this.scan = new PrefixScan(session, plan.trianglesPerBatch);
  }

  begin(part: GridPart): void {
    this.part = part;
    this.session.clear(this.buffers.grid);
  }

  async draw({ vertices, indices }: GridTriangles, advance: (fraction: number) => Promise<void>): Promise<void> {
    const { session, buffers } = this;
    const triangleCount = indices.length / 3;
    const params = { ...this.part, ...this.plan, triangleCount };
    const dispatcher =
      (kernel: Kernel) =>
      (first: number, count: number): void =>
        session.dispatch(kernel, Math.ceil(count / GROUP_SIZE), buffers, { ...params, first, end: first + count });

    // Vertices that do not all fit go with each batch, three to a triangle.
    const fits = vertices.byteLength <= this.plan.vertexBytes;
    if (!this.hasVertices) {
      const bytes = fits ? vertices : gather(bytesOf(vertices), 12, indices);
      buffers.vertices = session.withRoom(buffers.vertices, bytes.byteLength);
      session.upload(buffers.vertices, bytes);
      this.hasVertices = fits;
    }
    session.upload(buffers.indices, fits ? indices : sequence(indices.length));
    await session.paced(this.trianglePacer, triangleCount, dispatcher(drawSmallTriangles), () => advance(0));
    this.scan.encode(buffers.tiles, triangleCount);
    const tileCount = await this.scan.readTotal();
    if (tileCount !== SCAN_OVERFLOW) return session.paced(this.tilePacer, tileCount, dispatcher(drawTiles), advance);

    const half = 3 * Math.floor(triangleCount / 2);
    await this.draw({ vertices, indices: indices.subarray(0, half) }, (fraction) => advance(fraction / 2));
    await this.draw({ vertices, indices: indices.subarray(half) }, (fraction) => advance(0.5 + fraction / 2));
  }

  readSlab(slab: number): Promise<BrickLookup> {
    return this.grid.readSlab(slab);
  }

  release(): void {
    for (const buffer of [this.buffers.vertices, this.buffers.indices, this.buffers.tiles]) this.session.free(buffer);
    this.grid.release();
    this.scan.release();
  }
}
