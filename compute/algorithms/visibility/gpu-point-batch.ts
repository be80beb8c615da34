import { isDistorted } from '../../geometry/lens.ts';
import { subtract } from '../../geometry/vector.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import { MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import type { GpuSession } from '../../gpu/session.ts';
import { StructLayout, type StructValues } from '../../gpu/struct-layout.ts';
import wholeSource from '../../gpu/whole.wgsl?raw';
import type { Subview } from './camera-views.ts';
import lensSource from './lens.wgsl?raw';
import masksSource from './masks.wgsl?raw';
import type { Heartbeat, PendingMasks } from './method.ts';
import { type ChunkInView, DoubleBuffer, type PointBatch, TASK_WORDS } from './point-batches.ts';
import type { Projector } from './projector.ts';
import type { ResidentPoints } from './resident-points.ts';

const lensLayout = new StructLayout(lensSource, 'Lens');

export function withShared(source: string): string {
  return source + lensSource + masksSource + wholeSource;
}

export function packedLenses(pairs: ChunkInView<Subview>[]): Uint8Array {
  return lensLayout.pack(pairs.map(({ view }) => lensValues(view.cameraView.projector)));
}

function lensValues({ lens, radiusLimit }: Projector): StructValues {
  return {
    radialExcess: [...subtract(lens.radial, lens.rational), lens.radial8 ?? 0],
    rational: lens.rational,
    radiusLimitSquared: isDistorted(lens) ? radiusLimit ** 2 : 0,
    tangential: lens.tangential,
    tangentialGrowth: lens.tangentialGrowth ?? [0, 0],
    prism: lens.prism ?? [0, 0],
    focal: [lens.fx, lens.fy],
    principal: [lens.cx, lens.cy],
    size: [lens.width, lens.height],
    skew: lens.skew ?? 0,
    isFisheye: Number(lens.fisheye === true),
  };
}

type Renamed = Partial<Record<string, string>>;

/** The device's copy of the current load, in buffers that are named as the kernels name them. */
export class GpuPointBatch {
  private readonly buffers: Map<string, GPUBuffer>;
  private readonly pacers = new Map<string, Pacer>();
  private readonly masks = new DoubleBuffer(Uint32Array);
  private taskCount = 0;
  private maskWords = 0;

  constructor(
    private readonly session: GpuSession,
    points: ResidentPoints,
  ) {
    this.buffers = new Map(points.buffers);
  }

  /** Zeroes the first `bytes` of a buffer that has room for `capacity`. */
  clear(name: string, bytes: number, capacity = bytes): void {
    this.session.clear(this.withRoom(name, capacity), bytes);
  }

  take(
    { pairs, tasks, maskWords }: PointBatch<Subview>,
    maskSets: number,
    contents: Record<string, ArrayBufferView>,
  ): void {
    const lenses = packedLenses(pairs);
    for (const [name, content] of Object.entries({ ...contents, tasks, lenses }))
      this.session.upload(this.withRoom(name, content.byteLength), content);
    this.taskCount = tasks.length / TASK_WORDS;
    this.maskWords = maskSets * maskWords;
  }

  /** One workgroup for each task. `renamed` gives the buffer for each binding that has another name. */
  run(kernel: Kernel, names: string[], renamed: Renamed, params: StructValues, advance: Heartbeat): Promise<void> {
    const key = kernel.entryPoint + (params.phase ?? '');
    const pacer = this.pacers.get(key) ?? new Pacer(512, MAX_GROUPS);
    this.pacers.set(key, pacer);
    const bindings = [...names, ...Object.keys(renamed)];
    const buffers = Object.fromEntries(bindings.map((name) => [name, this.withRoom(renamed[name] ?? name, 0)]));
    const encode = (firstTask: number, taskCount: number): void =>
      this.session.dispatch(kernel, taskCount, buffers, { ...params, firstTask });
    return this.session.paced(pacer, this.taskCount, encode, advance);
  }

  /** Runs a kernel that fills in the masks. */
  async test(...request: Parameters<GpuPointBatch['run']>): Promise<PendingMasks> {
    this.clear('masks', 4 * this.maskWords);
    await this.run(...request);
    return this.session.startDownload(this.withRoom('masks', 0), this.masks.take(this.maskWords));
  }

  private withRoom(name: string, bytes: number): GPUBuffer {
    const existing = this.buffers.get(name);
    const buffer = existing ? this.session.withRoom(existing, bytes) : this.session.buffer(name, Math.max(256, bytes));
    this.buffers.set(name, buffer);
    return buffer;
  }
}
