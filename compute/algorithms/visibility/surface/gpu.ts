import { Kernel } from '../../../gpu/kernel.ts';
import { type GpuPointBatch, withShared } from '../gpu-point-batch.ts';
import type { MethodKernels } from '../method.ts';
import gridSource from './grid.wgsl?raw';
import type { Occluder } from './occluder.ts';
import surfelsSource from './surfels.wgsl?raw';
import * as TOLERANCES from './tolerances.ts';
import trianglesSource from './triangles.wgsl?raw';

function kernelsOf(source: string, testBindings: string[]) {
  const kernel = (entryPoint: string, WITH_CLEARANCE = 0): Kernel =>
    new Kernel(withShared(gridSource + source), entryPoint, { ...TOLERANCES, WITH_CLEARANCE });
  return {
    draw: kernel('draw'),
    test: kernel('testPoints'),
    testWithClearance: kernel('testPoints', 1),
    testBindings: ['projections', 'tasks', 'cells', 'lenses', 'positions', 'masks', ...testBindings],
  };
}

const KERNELS = {
  surfels: kernelsOf(surfelsSource, ['elements', 'surfelOf']),
  triangles: kernelsOf(trianglesSource, []),
};
const DRAW_BINDINGS = ['projections', 'tasks', 'elements'];

export function gridKernels(loaded: GpuPointBatch, kind: Occluder['kind'], withClearance: boolean): MethodKernels {
  const { draw, test, testWithClearance, testBindings } = KERNELS[kind];
  return {
    draw: (advance) => loaded.run(draw, DRAW_BINDINGS, { drawnCells: 'cells' }, { maskWords: 0 }, advance),
    test: (maskWords, advance) =>
      loaded.test(withClearance ? testWithClearance : test, testBindings, {}, { maskWords }, advance),
  };
}
