import { Kernel, MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import type { GpuSession } from '../../gpu/session.ts';
import { StructLayout } from '../../gpu/struct-layout.ts';
import { type Load, TASK_WORDS } from './loads.ts';
import source from './occlusion.wgsl?raw';
import type { LoadedPoints, ZBufferPlan, ZBuffers } from './z-buffers.ts';

const projectBlocks = new Kernel(source, 'projectBlocks');
const projectionLayout = new StructLayout(source, 'Projection');
const PHASE = { drawDepth: 0, drawIndex: 1, countNearest: 2, countSurface: 3 };

type BufferName =
  'projections' | 'tasks' | 'positions' | 'sourceIndices' | 'nearestKeys' | 'nearestIndices' | 'viewCounts';

export class GpuZBuffers implements ZBuffers {
  private readonly buffers: Record<BufferName, GPUBuffer>;
  private readonly counts: Uint32Array;
  private readonly pacer = new Pacer(1024, MAX_GROUPS);
  private taskCount = 0;
  private pointCount = 0;

  constructor(
    private readonly session: GpuSession,
    private readonly plan: ZBufferPlan,
  ) {
    const { nearest, maxPixels, maxPoints } = plan;
    this.buffers = {
      projections: session.buffer('projections', 0),
      tasks: session.buffer('tasks', 0),
      positions: session.buffer('positions', 12 * maxPoints),
      sourceIndices: session.buffer('source indices', nearest ? 4 * maxPoints : 0),
      nearestKeys: session.buffer('nearest depths', 4 * maxPixels),
      nearestIndices: session.buffer('nearest indices', nearest ? 4 * maxPixels : 0),
      viewCounts: session.buffer('view counts', 4 * maxPoints),
    };
    this.counts = new Uint32Array(maxPoints);
  }

  clear(pixels: number): void {
    this.session.clear(this.buffers.nearestKeys, 4 * pixels);
    if (this.plan.nearest) this.session.clear(this.buffers.nearestIndices, 4 * pixels);
  }

  take({ projections, tasks, pointCount }: Load, { positions, sourceIndices }: LoadedPoints): void {
    const contents = { projections: projectionLayout.pack(projections), tasks, positions, sourceIndices };
    for (const [name, content] of Object.entries(contents) as [BufferName, ArrayBufferView][]) {
      this.buffers[name] = this.session.withRoom(this.buffers[name], content.byteLength);
      this.session.upload(this.buffers[name], content);
    }
    this.taskCount = tasks.length / TASK_WORDS;
    this.pointCount = pointCount;
  }

  async draw(advance: () => Promise<void>): Promise<void> {
    await this.runPhase(PHASE.drawDepth, advance);
    if (this.plan.nearest) await this.runPhase(PHASE.drawIndex, advance);
  }

  async count(advance: () => Promise<void>): Promise<Uint32Array> {
    this.session.clear(this.buffers.viewCounts, 4 * this.pointCount);
    await this.runPhase(this.plan.nearest ? PHASE.countNearest : PHASE.countSurface, advance);
    return this.session.download(this.buffers.viewCounts, this.counts.subarray(0, this.pointCount));
  }

  private runPhase(phase: number, advance: () => Promise<void>): Promise<void> {
    const keepsIndices = Number(this.plan.nearest);
    const encode = (firstTask: number, count: number): void =>
      this.session.dispatch(projectBlocks, count, this.buffers, { firstTask, phase, keepsIndices });
    return this.session.paced(this.pacer, this.taskCount, encode, advance);
  }
}
