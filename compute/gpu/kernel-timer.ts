import type { Gpu } from './device.ts';

/** Two timestamps each fill the largest query set that WebGPU allows. */
const PASSES_PER_SET = 2048;
const SET_BYTES = 16 * PASSES_PER_SET;
const RESOLVE_USAGE = 512 | 4;

/** Times each dispatch on the device's own clock, where it has one. */
export class KernelTimer {
  private readonly names: string[] = [];
  private readonly results: GPUBuffer[] = [];
  private querySet: GPUQuerySet | undefined;

  /** `createBuffer` gives buffers that are freed with the job. */
  constructor(
    private readonly gpu: Gpu,
    private readonly createBuffer: (label: string, bytes: number, usage: number) => GPUBuffer,
  ) {}

  /** For the next pass of `encoder`. */
  writesFor(kernel: string, encoder: GPUCommandEncoder): GPUComputePassTimestampWrites | undefined {
    const { device } = this.gpu;
    if (!device.features.has('timestamp-query')) return undefined;
    const slot = this.names.length % PASSES_PER_SET;
    if (slot === 0) this.resolve(encoder);
    this.querySet ??= device.createQuerySet({ type: 'timestamp', count: 2 * PASSES_PER_SET });
    this.names.push(kernel);
    return { querySet: this.querySet, beginningOfPassWriteIndex: 2 * slot, endOfPassWriteIndex: 2 * slot + 1 };
  }

  /** Milliseconds by kernel. Call it once, when the work is done. */
  async read(
    encoder: GPUCommandEncoder,
    download: (buffer: GPUBuffer, into: BigInt64Array) => Promise<BigInt64Array>,
  ): Promise<Record<string, number>> {
    this.resolve(encoder);
    const totals: Record<string, number> = {};
    for (const [set, buffer] of this.results.entries()) {
      const stamps = await download(buffer, new BigInt64Array(2 * PASSES_PER_SET));
      for (const [slot, name] of this.names.slice(set * PASSES_PER_SET, (set + 1) * PASSES_PER_SET).entries()) {
        // A device may reset its clock at any time.
        totals[name] = (totals[name] ?? 0) + Math.max(0, Number(stamps[2 * slot + 1] - stamps[2 * slot]) / 1e6);
      }
    }
    return totals;
  }

  close(): void {
    this.querySet?.destroy();
  }

  private resolve(encoder: GPUCommandEncoder): void {
    const passes = this.names.length - this.results.length * PASSES_PER_SET;
    if (!this.querySet || passes <= 0) return;
    const buffer = this.createBuffer('timestamps', SET_BYTES, RESOLVE_USAGE);
    encoder.resolveQuerySet(this.querySet, 0, 2 * passes, buffer, 0);
    this.results.push(buffer);
  }
}
