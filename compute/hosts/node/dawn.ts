import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '../../core/errors.ts';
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

export function lavapipeDriver(): string | undefined {
  const folder = join(lavapipeFolder(), 'share', 'vulkan', 'icd.d');
  const name = existsSync(folder) ? readdirSync(folder).find((file) => file.startsWith('lvp_icd')) : undefined;
  return name && join(folder, name);
}

const DAWN_NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'macOS 15 or later',
  win32: "Microsoft's Visual C++ runtime",
};

/** Why Dawn does not load on this system, if it does not. */
export function dawnProblem(): Promise<string | undefined> {
  const needs = DAWN_NEEDS[process.platform] ?? 'current C and C++ libraries';
  return import('webgpu').then(
    () => undefined,
    (error: unknown) => `Dawn, the WebGPU library, did not load: it needs ${needs} (${describeError(error)})`,
  );
}

/** The Vulkan loader reads which drivers to load from the environment. */
async function requestAdapterWith(variables: Record<string, string>): Promise<GPUAdapter | undefined> {
  if (await dawnProblem()) return undefined;
  const dawn = await import('webgpu');
  if (process.platform === 'linux') process.env.XDG_RUNTIME_DIR ||= tmpdir();
  const before = Object.keys(variables).map((name) => ({ name, value: process.env[name] }));
  Object.assign(process.env, variables);
  try {
    const instance = dawn.create([]);
    instances.push(instance);
    return (await instance.requestAdapter({ powerPreference: 'high-performance' })) ?? undefined;
  } finally {
    for (const { name, value } of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** The best adapter of the system's drivers, or of the one in a Vulkan driver file. */
export function requestAdapter(driverFile?: string): Promise<GPUAdapter | undefined> {
  return requestAdapterWith(driverFile ? { VK_ICD_FILENAMES: driverFile } : {});
}

/** Best first. Meshwright's own lavapipe is tried only without hardware, and not if the user has named drivers. */
export async function findAdapters(triesOwnLavapipe = true): Promise<GPUAdapter[]> {
  const { VK_ICD_FILENAMES, VK_DRIVER_FILES, VK_LOADER_DRIVERS_DISABLE } = process.env;
  const driver = VK_ICD_FILENAMES || VK_DRIVER_FILES ? undefined : lavapipeDriver();
  if (!driver) return [await requestAdapter()].filter((adapter) => adapter !== undefined);
  // The system's lavapipe would keep its older libraries loaded, and ours cannot start on those.
  const leftOut = [VK_LOADER_DRIVERS_DISABLE, 'lvp_icd*'].filter(Boolean).join();
  const system = await requestAdapterWith({ VK_LOADER_DRIVERS_DISABLE: leftOut });
  const rank = (adapter: GPUAdapter): number => ADAPTER_KINDS.indexOf(summarizeAdapter(adapter).kind);
  if (system && rank(system) === 0) return [system];
  if (!triesOwnLavapipe) return system ? [system] : [];
  const lavapipe = (await requestAdapter(driver)) ?? (system ? undefined : await requestAdapter());
  return [lavapipe, system].filter((adapter) => adapter !== undefined).sort((a, b) => rank(a) - rank(b));
}

export function openAdapter(adapter: GPUAdapter, options: GpuOptions = {}): Promise<Gpu> {
  return Gpu.open(adapter, { ...options, wait: waitWithoutSpinning });
}

/** Undefined where the choice comes out as the CPU path. */
export async function openBackend(
  choice: BackendChoice,
  warn?: (message: string) => void,
  isSlowOnSoftware = false,
): Promise<Gpu | undefined> {
  if (choice === 'cpu') return undefined;
  const problem = await dawnProblem();
  if (problem && choice === 'gpu') throw new Error(problem);
  if (problem) warn?.(`this runs on the CPU. ${problem}`);
  const wantsHardware = choice === 'auto' && isSlowOnSoftware;
  const [best] = await findAdapters(!wantsHardware);
  const adapter = best && summarizeAdapter(best);
  if (wantsHardware && adapter?.kind !== 'hardware') return undefined;
  return runsOnGpu(choice, adapter) ? openAdapter(best) : undefined;
}

/** A nap is this fraction of the wait so far, within these bounds. */
const NAP = { fraction: 0.1, leastMs: 0.1, mostMs: 1 };
/** No nap on Windows is shorter than 15.6 ms, so there a short wait takes none. */
const NAPS_AFTER_MS = process.platform === 'win32' ? 15.6 / NAP.fraction : 0;
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

/** Dawn polls the device on every turn of the event loop, which would take a whole core from a software adapter. */
function waitWithoutSpinning<T>(result: Promise<T>): Promise<T> {
  const start = performance.now();
  const nap = (): void => {
    const waitedMs = performance.now() - start;
    if (waitedMs >= NAPS_AFTER_MS)
      Atomics.wait(neverSignalled, 0, 0, Math.min(NAP.mostMs, Math.max(NAP.leastMs, NAP.fraction * waitedMs)));
    next = setImmediate(nap);
  };
  let next = setImmediate(nap);
  return result.finally(() => clearImmediate(next));
}
