import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import type { Gpu } from '../../compute/gpu/device.ts';
import { findAdapters, openAdapter, requestAdapter } from '../../compute/hosts/node/dawn.ts';
import { translateKernelsOf } from './other-back-ends.ts';

const SWIFTSHADER = join(dirname(process.env.MESHWRIGHT_TEST_ELECTRON ?? ''), 'vk_swiftshader_icd.json');
const hasSwiftShader = process.platform === 'linux' && existsSync(SWIFTSHADER);

export interface Backend {
  name: string;
  gpu: Gpu | undefined;
}

async function bestAdapter() {
  const adapter = (await findAdapters())[0] ?? (hasSwiftShader ? await requestAdapter(SWIFTSHADER) : undefined);
  if (!adapter) throw new Error('there is no WebGPU adapter; "npm test" sets one up, and "meshwright doctor" says how');
  return adapter;
}

export async function openTestGpu(defaultLimits = false) {
  return openAdapter(await bestAdapter(), { defaultLimits, asHardware: defaultLimits });
}

/** The best adapter at its own limits and at WebGPU's defaults, there planned as a graphics card; and Electron's SwiftShader. */
export const GPUS: (Backend & { gpu: Gpu })[] = [
  { name: 'the GPU', gpu: await openTestGpu() },
  { name: 'the GPU at default limits', gpu: await openTestGpu(true) },
];
const swiftShader = hasSwiftShader && (await requestAdapter(SWIFTSHADER));
if (swiftShader) GPUS.push({ name: 'SwiftShader', gpu: await openAdapter(swiftShader) });

export const BACKENDS: Backend[] = [...GPUS, { name: 'the CPU', gpu: undefined }];

afterAll(() => {
  for (const { gpu } of GPUS) gpu.close();
  for (const { gpu } of GPUS.slice(0, 2)) translateKernelsOf(gpu);
});
