import { isCancelled } from '../core/errors.ts';
import { bytesOf, dataViewOf } from '../core/scalars.ts';
import { StageClock } from '../core/stage-clock.ts';
import { piecesOf } from '../core/store.ts';
import type { Gpu } from './device.ts';
import type { Kernel } from './kernel.ts';
import { KernelTimer } from './kernel-timer.ts';
import type { Pacer } from './pacer.ts';
import { roundUp, type StructValues } from './struct-layout.ts';

/** WebGPU's flags, which are not globals under Node. */
const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128, indirect: 256 };
const MAP_READ = 1;
const PARAMS_SLOT_BYTES = 256;
const PARAMS_SLOTS = 256;

/** With one waiting behind another, the device never idles while this thread wakes up. */
const MAX_RUNNING = 2;
/** A wait this short was for work that had already ended. */
const PROMPT_MS = 2;

interface Submission {
  pacer: Pacer;
  count: number;
  start: number;
  done: Promise<unknown>;
}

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
  private readonly running: Submission[] = [];
  private lastEnd = 0;
  private readonly spareStaging: GPUBuffer[] = [];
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

  /** For a dispatch whose size only the device knows. A kernel writes its three counts of workgroups here. */
  indirectBuffer(label: string): GPUBuffer {
    return this.create(label, 16, USAGE.storage | USAGE.indirect);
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
    // Dawn's binding for Node crashes on shared memory.
    const isShared = from.buffer instanceof SharedArrayBuffer;
    for (const [at, piece] of piecesOf(from))
      this.gpu.device.queue.writeBuffer(buffer, offset + at, (isShared ? piece.slice() : piece) as BufferSource);
    this.clock.charge('uploadMs', start);
    this.traffic.uploadedBytes += from.byteLength;
  }

  clear(buffer: GPUBuffer, bytes = buffer.size, offset = 0): void {
    this.commands().clearBuffer(buffer, offset, bytes);
  }

  /** `buffers` must be just those that the kernel's entry point uses. `groups` may be an `indirectBuffer`. */
  dispatch(kernel: Kernel, groups: number | GPUBuffer, buffers: Record<string, GPUBuffer>, params: StructValues): void {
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
    if (typeof groups === 'number') pass.dispatchWorkgroups(groups);
    else pass.dispatchWorkgroupsIndirect(groups, 0);
    pass.end();
    this.traffic.dispatches++;
  }

  /**
   * Encodes `total` items in submissions of the pacer's size, and calls `advance` with the fraction begun after each.
   * The last may still be running when this returns, so that the caller can prepare more work meanwhile.
   */
  async paced(
    pacer: Pacer,
    total: number,
    encode: (first: number, count: number) => void,
    advance: (fraction: number) => Promise<void>,
  ): Promise<void> {
    for (let first = 0; first < total; ) {
      while (this.running.length >= (pacer.isTuned ? MAX_RUNNING : 1)) await this.settle();
      const count = Math.min(pacer.batch, total - first);
      encode(first, count);
      this.submit();
      const done = this.gpu.device.queue.onSubmittedWorkDone().catch(() => undefined);
      this.running.push({ pacer, count, start: performance.now(), done });
      first += count;
      await advance(first / total);
    }
  }

  async download<T extends ArrayBufferView>(buffer: GPUBuffer, into: T, offset = 0): Promise<T> {
    for (const [at, piece] of piecesOf(into)) await this.startDownload(buffer, piece, offset + at)();
    return into;
  }

  /** Copies what the commands given so far will leave in `buffer`. The function that it returns waits for the copy. */
  startDownload<T extends ArrayBufferView>(buffer: GPUBuffer, into: T, offset = 0): () => Promise<T> {
    const bytes = bytesOf(into);
    let staging = this.spareStaging.pop();
    if (!staging || staging.size < bytes.length) {
      if (staging) this.free(staging);
      staging = this.create(
        'readback',
        2 ** Math.ceil(Math.log2(Math.max(256, bytes.length))),
        USAGE.mapRead | USAGE.copyTarget,
      );
    }
    this.commands().copyBufferToBuffer(buffer, offset, staging, 0, bytes.length);
    this.submit();
    const [mapped, earlier] = [staging.mapAsync(MAP_READ, 0, bytes.length), this.running.at(-1)];
    // A job that fails meanwhile never asks for it.
    mapped.catch(() => undefined);
    return async () => {
      while (earlier && this.running.includes(earlier)) await this.settle();
      await this.waitFor(mapped);
      const start = performance.now();
      bytes.set(new Uint8Array(staging.getMappedRange(0, bytes.length)));
      staging.unmap();
      this.spareStaging.push(staging);
      this.clock.charge('readbackMs', start);
      this.traffic.readbacks++;
      this.traffic.downloadedBytes += bytes.length;
      return into;
    };
  }

  /** Milliseconds by kernel, on the device's clock; empty if it has none. Call it once, when the work is done. */
  kernelTimes(): Promise<Record<string, number>> {
    return this.timer.read(this.commands(), (buffer, into) => this.download(buffer, into));
  }

  /** Waits for the oldest paced submission, and tells its pacer how long it took. */
  private async settle(): Promise<void> {
    const { pacer, count, start, done } = this.running.shift() as Submission;
    const asked = performance.now();
    await this.waitFor(done);
    if (this.gpu.lostReason) throw new Error(this.gpu.lostReason);
    const end = performance.now();
    // One that was not waited for ended at some unknown time before, and so did the wait of the one behind it.
    const wasAwaited = end - asked > PROMPT_MS;
    pacer.record(count, end - Math.max(start, this.lastEnd), wasAwaited);
    if (wasAwaited) this.lastEnd = end;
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
