import { isCancelled } from '../core/errors.ts';
import { bytesOf, dataViewOf } from '../core/scalars.ts';
import { StageClock } from '../core/stage-clock.ts';
import { PIECE_BYTES, piecesOf } from '../core/store.ts';
import type { Gpu } from './device.ts';
import type { Kernel } from './kernel.ts';
import { KernelTimer } from './kernel-timer.ts';
import type { Pacer } from './pacer.ts';
import { roundUp, type StructValues } from './struct-layout.ts';

/** WebGPU's flags, which are not globals under Node. */
const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128 };
const MAP_READ = 1;
const PARAMS_SLOT_BYTES = 256;
const PARAMS_SLOTS = 256;

export class GpuFullError extends Error {}

export interface GpuTraffic {
  dispatches: number;
  readbacks: number;
  uploadedBytes: number;
  downloadedBytes: number;
}

/** One job's use of a device. Commands run in the order given; buffers are freed when the job ends. */
export class GpuSession {
  readonly traffic: GpuTraffic = { dispatches: 0, readbacks: 0, uploadedBytes: 0, downloadedBytes: 0 };
  private readonly buffers = new Set<GPUBuffer>();
  private readonly params = new Uint8Array(PARAMS_SLOTS * PARAMS_SLOT_BYTES);
  private readonly paramsBuffer: GPUBuffer;
  private paramsUsed = 0;
  private encoder: GPUCommandEncoder | undefined;
  private staging: GPUBuffer | undefined;

  private readonly timer: KernelTimer;

  private constructor(
    readonly gpu: Gpu,
    private readonly clock: StageClock,
  ) {
    this.timer = new KernelTimer(gpu, (...request) => this.create(...request));
    this.paramsBuffer = this.create('params', this.params.length, USAGE.uniform | USAGE.copyTarget);
  }

  /** Runs `work`, and fails if the device reported any error meanwhile, since its results are then void. */
  static async run<T>(gpu: Gpu, work: (session: GpuSession) => Promise<T>, clock = new StageClock()): Promise<T> {
    const filters: GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];
    for (const filter of filters) gpu.device.pushErrorScope(filter);
    const session = new GpuSession(gpu, clock);
    const [outcome] = await Promise.allSettled([work(session)]);
    for (const buffer of session.buffers) buffer.destroy();
    session.timer.close();
    const [outOfMemory, ...others] = await gpu.wait(
      Promise.all(filters.map(() => gpu.device.popErrorScope().catch(() => null))),
    );

    if (outcome.status === 'rejected' && isCancelled(outcome.reason)) throw outcome.reason;
    if (gpu.lostReason) throw new Error(`the GPU stopped working (${gpu.lostReason}); run the job again`);
    if (outOfMemory) throw new GpuFullError('the GPU ran out of memory');
    const fault = others.find(Boolean);
    if (fault) throw new Error(`the GPU rejected the job: ${fault.message}`);
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  }

  /** A storage buffer, filled with zeros. */
  buffer(label: string, bytes: number): GPUBuffer {
    return this.create(label, roundUp(Math.max(bytes, 16), 4), USAGE.storage | USAGE.copySource | USAGE.copyTarget);
  }

  /** `buffer` if it has room for `bytes`; otherwise a larger, empty one in its place. */
  withRoom(buffer: GPUBuffer, bytes: number): GPUBuffer {
    if (buffer.size >= bytes) return buffer;
    this.free(buffer);
    return this.buffer(
      buffer.label,
      Math.min(Math.max(bytes, 2 * buffer.size), Math.max(bytes, this.gpu.maxBindingBytes)),
    );
  }

  free(buffer: GPUBuffer): void {
    this.submit();
    buffer.destroy();
    this.buffers.delete(buffer);
  }

  /** `from` may be reused as soon as this returns. */
  upload(buffer: GPUBuffer, from: ArrayBufferView, offset = 0): void {
    this.submit();
    const start = performance.now();
    for (const [at, piece] of piecesOf(from))
      this.gpu.device.queue.writeBuffer(buffer, offset + at, piece as BufferSource);
    this.clock.charge('uploadMs', start);
    this.traffic.uploadedBytes += from.byteLength;
  }

  clear(buffer: GPUBuffer, bytes = buffer.size): void {
    this.commands().clearBuffer(buffer, 0, bytes);
  }

  /** `buffers` must be just those that the kernel's entry point uses. */
  dispatch(kernel: Kernel, groups: number, buffers: Record<string, GPUBuffer>, params: StructValues): void {
    if (this.paramsUsed === this.params.length) this.submit();
    const offset = this.paramsUsed;
    this.paramsUsed += PARAMS_SLOT_BYTES;
    kernel.params.write(dataViewOf(this.params), offset, params);

    const pipeline = this.gpu.pipeline(kernel);
    const entries = [
      { binding: kernel.bindingOf('params'), resource: { buffer: this.paramsBuffer, offset, size: PARAMS_SLOT_BYTES } },
      ...Object.entries(buffers).map(([name, buffer]) => ({ binding: kernel.bindingOf(name), resource: { buffer } })),
    ];
    const timestampWrites = this.timer.writesFor(kernel.entryPoint, this.commands());
    const pass = this.commands().beginComputePass({
      label: kernel.entryPoint,
      ...(timestampWrites && { timestampWrites }),
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.gpu.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(groups);
    pass.end();
    this.traffic.dispatches++;
  }

  /** Encodes `total` items in submissions of the pacer's size, and calls `advance` with the share done after each. */
  async paced(
    pacer: Pacer,
    total: number,
    encode: (first: number, count: number) => void,
    advance: (fraction: number) => Promise<void>,
  ): Promise<void> {
    await this.finish();
    for (let first = 0; first < total; ) {
      const count = Math.min(pacer.batch, total - first);
      const start = performance.now();
      encode(first, count);
      await this.finish();
      pacer.record(count, performance.now() - start);
      first += count;
      await advance(first / total);
    }
  }

  async download<T extends ArrayBufferView>(buffer: GPUBuffer, into: T, offset = 0): Promise<T> {
    for (const [at, piece] of piecesOf(into)) {
      if (!this.staging || this.staging.size < piece.length) {
        if (this.staging) this.free(this.staging);
        const size = Math.min(PIECE_BYTES, 2 ** Math.ceil(Math.log2(piece.length)));
        this.staging = this.create('readback', size, USAGE.mapRead | USAGE.copyTarget);
      }
      this.commands().copyBufferToBuffer(buffer, offset + at, this.staging, 0, piece.length);
      this.submit();
      await this.waitFor(this.staging.mapAsync(MAP_READ, 0, piece.length));
      const start = performance.now();
      piece.set(new Uint8Array(this.staging.getMappedRange(0, piece.length)));
      this.staging.unmap();
      this.clock.charge('readbackMs', start);
      this.traffic.readbacks++;
    }
    this.traffic.downloadedBytes += bytesOf(into).length;
    return into;
  }

  /** Waits for every command given so far. */
  async finish(): Promise<void> {
    this.submit();
    await this.waitFor(this.gpu.device.queue.onSubmittedWorkDone());
    if (this.gpu.lostReason) throw new Error(this.gpu.lostReason);
  }

  /** Milliseconds by kernel, on the device's clock; empty if it has none. Call it once, when the work is done. */
  kernelTimes(): Promise<Record<string, number>> {
    return this.timer.read(this.commands(), (buffer, into) => this.download(buffer, into));
  }

  private async waitFor(result: Promise<unknown>): Promise<void> {
    const start = performance.now();
    await this.gpu.wait(result);
    this.clock.charge('deviceMs', start);
  }

  private create(label: string, size: number, usage: number): GPUBuffer {
    const buffer = this.gpu.device.createBuffer({ label, size, usage });
    this.buffers.add(buffer);
    return buffer;
  }

  private commands(): GPUCommandEncoder {
    this.encoder ??= this.gpu.device.createCommandEncoder();
    return this.encoder;
  }

  private submit(): void {
    if (!this.encoder) return;
    const { queue } = this.gpu.device;
    if (this.paramsUsed > 0) queue.writeBuffer(this.paramsBuffer, 0, this.params, 0, this.paramsUsed);
    queue.submit([this.encoder.finish()]);
    this.encoder = undefined;
    this.paramsUsed = 0;
  }
}
