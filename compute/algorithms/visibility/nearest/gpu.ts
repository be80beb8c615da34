import type { Gpu } from '../../../gpu/device.ts';
import { Kernel } from '../../../gpu/kernel.ts';
import { type GpuPointBatch, withShared } from '../gpu-point-batch.ts';
import type { MethodKernels } from '../method.ts';
import source from './nearest.wgsl?raw';
import onePassSource from './one-pass.wgsl?raw';
import twoPassSource from './two-pass.wgsl?raw';

const PHASE = { test: 0, draw: 1, drawIndex: 2 };
const BUFFERS = ['projections', 'lenses', 'tasks', 'positions', 'sourceIndices', 'masks'];

const DRAWING = { pixels: 'cells', drawnPixels: 'spare' };
const TESTING = { pixels: 'spare', drawnPixels: 'cells' };

const TWO_PASS = {
  kernel: new Kernel(withShared(twoPassSource + source), 'projectBlocks'),
  phases: [PHASE.draw, PHASE.drawIndex],
};
const ONE_PASS = { kernel: new Kernel(withShared(onePassSource + source), 'projectBlocks'), phases: [PHASE.draw] };

export function pixelKernels(gpu: Gpu, loaded: GpuPointBatch): MethodKernels {
  const { kernel, phases } = gpu.offers('atomic-vec2u-min-max') ? ONE_PASS : TWO_PASS;
  return {
    async draw(advance) {
      for (const phase of phases) await loaded.run(kernel, BUFFERS, DRAWING, { phase }, advance);
    },
    test: (_, advance) => loaded.test(kernel, BUFFERS, TESTING, { phase: PHASE.test }, advance),
  };
}
