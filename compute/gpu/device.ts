import type { Kernel } from './kernel.ts';

export const BACKENDS = ['auto', 'gpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKENDS)[number];

/** Best first. The CPU path ranks between lavapipe and any slower software adapter. */
export const ADAPTER_KINDS = ['hardware', 'lavapipe', 'slow software'] as const;
export type AdapterKind = (typeof ADAPTER_KINDS)[number];

export interface AdapterSummary {
  name: string;
  kind: AdapterKind;
}

export function summarizeAdapter({ info }: GPUAdapter): AdapterSummary {
  const identity = [info.vendor, info.architecture, info.device].filter(Boolean).join(' ');
  const name = info.description || identity || 'unnamed adapter';
  if (/llvmpipe|lavapipe/i.test(`${identity} ${name}`)) return { name: `${name} (software)`, kind: 'lavapipe' };
  const isSoftware = info.isFallbackAdapter || /swiftshader|basic render/i.test(`${identity} ${name}`);
  return isSoftware ? { name: `${name} (software)`, kind: 'slow software' } : { name, kind: 'hardware' };
}

/** Whether a job runs on `adapter` rather than on the CPU path. */
export function runsOnGpu(choice: BackendChoice, adapter: AdapterSummary | undefined): boolean {
  if (choice === 'gpu' && !adapter) {
    throw new Error(
      'no WebGPU adapter was found; use the CPU back end, or run "meshwright doctor" to see what to install',
    );
  }
  return choice === 'gpu' || (choice === 'auto' && adapter !== undefined && adapter.kind !== 'slow software');
}

const OPTIONAL_FEATURES = ['timestamp-query', 'subgroups', 'atomic-vec2u-min-max'] as const;

export interface GpuOptions {
  /** Asks for nothing beyond what every WebGPU device has. */
  defaultLimits?: boolean;
  /** Plans work as for a graphics card, whatever the adapter is, so that those paths can be tested without one. */
  asHardware?: boolean;
  /** Lets the host wait for the device in its own way. */
  wait?: <T>(result: Promise<T>) => Promise<T>;
}

/** A device and its compiled kernels. It outlives jobs, and runs one at a time. */
export class Gpu {
  /** Why the device stopped working, once it has. */
  lostReason: string | undefined;
  private readonly pipelines = new Map<Kernel, GPUComputePipeline>();
  /** By source, which several kernels may share. */
  private readonly modules = new Map<string, GPUShaderModule>();

  private constructor(
    readonly device: GPUDevice,
    readonly adapter: AdapterSummary,
    /** A software adapter runs on the CPU's own cores, where sorting and copying cost more as kernels than as loops. */
    readonly sharesCores: boolean,
    readonly wait: <T>(result: Promise<T>) => Promise<T>,
  ) {}

  static async open(
    adapter: GPUAdapter,
    { defaultLimits, asHardware, wait = (result) => result }: GpuOptions = {},
  ): Promise<Gpu> {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const requiredLimits = defaultLimits ? undefined : { maxBufferSize, maxStorageBufferBindingSize };
    const requiredFeatures = OPTIONAL_FEATURES.filter(
      (name) => !defaultLimits && adapter.features.has(name),
    ) as GPUFeatureName[];
    const summary = summarizeAdapter(adapter);
    const gpu = new Gpu(
      await adapter.requestDevice({ label: 'Meshwright', requiredLimits, requiredFeatures }),
      summary,
      summary.kind !== 'hardware' && !asHardware,
      wait,
    );
    void gpu.device.lost.then(({ message }) => {
      gpu.lostReason = message || 'no reason given';
    });
    return gpu;
  }

  /** The largest storage buffer that a kernel can be given. Kernels index it with 32-bit numbers. */
  get maxBindingBytes(): number {
    const { maxBufferSize, maxStorageBufferBindingSize } = this.device.limits;
    return Math.min(maxBufferSize, maxStorageBufferBindingSize, 2 ** 30);
  }

  offers(feature: (typeof OPTIONAL_FEATURES)[number]): boolean {
    return this.device.features.has(feature);
  }

  pipeline(kernel: Kernel): GPUComputePipeline {
    const pipeline = this.pipelines.get(kernel) ?? this.device.createComputePipeline(this.descriptorOf(kernel));
    this.pipelines.set(kernel, pipeline);
    return pipeline;
  }

  /** Compiles on the driver's own threads. A kernel that fails is left for the job that needs it to report. */
  async compileAhead(kernels: Kernel[]): Promise<void> {
    await Promise.allSettled(
      [...new Set(kernels)]
        .filter((kernel) => !this.pipelines.has(kernel))
        .map(async (kernel) => {
          this.pipelines.set(kernel, await this.device.createComputePipelineAsync(this.descriptorOf(kernel)));
        }),
    );
  }

  private descriptorOf({ entryPoint, source, constants: own }: Kernel): GPUComputePipelineDescriptor {
    const constants = source.includes('override SHARES_CORES')
      ? { ...own, SHARES_CORES: Number(this.sharesCores) }
      : own;
    const module = this.modules.get(source) ?? this.device.createShaderModule({ label: entryPoint, code: source });
    this.modules.set(source, module);
    return { label: entryPoint, layout: 'auto', compute: { module, entryPoint, constants } };
  }

  close(): void {
    this.device.destroy();
  }
}
