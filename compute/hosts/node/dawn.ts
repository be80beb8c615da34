import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  ADAPTER_KINDS,
  type BackendChoice,
  Gpu,
  type GpuOptions,
  runsOnGpu,
  summarizeAdapter,
} from '../../gpu/device.ts';
import { cacheFolder } from './folders.ts';

/** Dawn crashes if the object that made an adapter is collected first. */
const instances: GPU[] = [];

export function lavapipeFolder(): string {
  return join(cacheFolder(), 'lavapipe');
}

function lavapipeDriver(): string | undefined {
  const folder = join(lavapipeFolder(), 'share', 'vulkan', 'icd.d');
  const name = existsSync(folder) ? readdirSync(folder).find((file) => file.startsWith('lvp_icd')) : undefined;
  return name && join(folder, name);
}

/** The best adapter of the system's drivers, or of the one in a Vulkan driver file. */
export async function requestAdapter(driverFile?: string): Promise<GPUAdapter | undefined> {
  // Dawn does not load on a system that is too old for it; that is the same as having no adapter.
  const dawn = await import('webgpu').catch(() => undefined);
  if (!dawn) return undefined;
  if (process.platform === 'linux') process.env.XDG_RUNTIME_DIR ||= tmpdir();
  const before = process.env.VK_ICD_FILENAMES;
  if (driverFile) process.env.VK_ICD_FILENAMES = driverFile;
  try {
    const instance = dawn.create([]);
    instances.push(instance);
    return (await instance.requestAdapter({ powerPreference: 'high-performance' })) ?? undefined;
  } finally {
    if (before === undefined) delete process.env.VK_ICD_FILENAMES;
    else process.env.VK_ICD_FILENAMES = before;
  }
}

/** Best first. Meshwright's own lavapipe is tried only without hardware, and not if the user has named drivers. */
export async function findAdapters(): Promise<GPUAdapter[]> {
  const rank = (adapter: GPUAdapter): number => ADAPTER_KINDS.indexOf(summarizeAdapter(adapter).kind);
  const system = await requestAdapter();
  const isSettled = process.env.VK_ICD_FILENAMES || process.env.VK_DRIVER_FILES || (system && rank(system) === 0);
  const driver = isSettled ? undefined : lavapipeDriver();
  const own = driver ? await requestAdapter(driver) : undefined;
  return [own, system].filter((adapter) => adapter !== undefined).sort((a, b) => rank(a) - rank(b));
}

export function openAdapter(adapter: GPUAdapter, options: GpuOptions = {}): Promise<Gpu> {
  return Gpu.open(adapter, { ...options, wait: waitWithoutSpinning });
}

/** Undefined where the choice comes out as the CPU path. */
export async function openBackend(choice: BackendChoice): Promise<Gpu | undefined> {
  const [best] = choice === 'cpu' ? [] : await findAdapters();
  return runsOnGpu(choice, best && summarizeAdapter(best)) ? openAdapter(best) : undefined;
}

/** A nap is this share of the wait so far, within these bounds. */
const NAP = { share: 0.1, leastMs: 0.1, mostMs: 1 };
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

/** Dawn polls the device on every turn of the event loop, which would take a whole core from a software adapter. */
function waitWithoutSpinning<T>(result: Promise<T>): Promise<T> {
  const start = performance.now();
  const nap = (): void => {
    const napMs = NAP.share * (performance.now() - start);
    Atomics.wait(neverSignalled, 0, 0, Math.min(NAP.mostMs, Math.max(NAP.leastMs, napMs)));
    next = setImmediate(nap);
  };
  let next = setImmediate(nap);
  return result.finally(() => clearImmediate(next));
}
