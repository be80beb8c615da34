import { MEGABYTE } from '../../../core/scalars.ts';
import { type AdapterSummary, runsOnGpu, summarizeAdapter } from '../../../gpu/device.ts';
import { dawnProblem, findAdapters, lavapipeDriver, lavapipeFolder } from '../dawn.ts';
import { cacheFolder } from '../folders.ts';
import { printJson } from './print.ts';

const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupsPerDimension',
] as const;

export async function runDoctor(asJson: boolean | undefined): Promise<void> {
  const adapters = (await findAdapters()).map((adapter) => ({
    ...summarizeAdapter(adapter),
    limits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
    subgroupSize: adapter.info.subgroupMinSize,
    features: [...adapter.features].sort(),
  }));
  const backend = runsOnGpu('auto', adapters[0]) ? 'gpu' : 'cpu';
  const problem = await dawnProblem();
  const advice = problem ? [`${problem}.`] : adviceFor(adapters[0]);
  if (asJson) {
    printJson({
      adapters,
      limits: adapters[0]?.limits ?? null,
      backend,
      advice,
      cacheFolder: cacheFolder(),
      lavapipeFolder: lavapipeFolder(),
    });
    return;
  }
  const lines = adapters.flatMap(({ name, limits }) => [
    `Adapter: ${name}`,
    `  largest binding ${Math.floor(limits.maxStorageBufferBindingSize / MEGABYTE)} MB, workgroup memory ${limits.maxComputeWorkgroupStorageSize / 1024} KB`,
  ]);
  if (adapters.length === 0) lines.push('No WebGPU adapter was found.');
  lines.push(
    `Tools will run on ${backend === 'gpu' ? `${adapters[0].name}, or on the CPU where that is quicker` : 'the CPU'}.`,
    ...advice,
  );
  process.stdout.write(`${lines.join('\n')}\n`);
}

function adviceFor(best: AdapterSummary | undefined): string[] {
  if (best?.kind === 'hardware') return [];
  if (process.platform !== 'linux') return ["To use a graphics card, install its maker's current driver."];
  const advice = [
    'To use a graphics card, install its Vulkan driver (Debian: libvulkan1, and mesa-vulkan-drivers or nvidia-vulkan-icd).',
  ];
  if (best?.kind !== 'lavapipe') {
    advice.push(
      `Without one, install libvulkan1 and a software adapter: micromamba create -y -p "${lavapipeFolder()}" -c conda-forge mesa-lavapipe`,
    );
    const driver = lavapipeDriver();
    if (driver)
      advice.push(`If other drivers keep the installed one from loading, name it alone: VK_ICD_FILENAMES="${driver}"`);
  }
  return advice;
}
