import type { ParameterValues } from '../../geometry/layer.ts';
import type { Gpu } from '../../gpu/device.ts';
import { Kernel } from '../../gpu/kernel.ts';
import { SCAN_KERNELS } from '../../gpu/scan.ts';
import { turnsSource } from '../../gpu/turns.ts';
import wholeSource from '../../gpu/whole.wgsl?raw';
import { findNearest } from '../spatial/nearest-triangles.ts';
import collapseSource from './wgsl/collapse.wgsl?raw';
import costSource from './wgsl/cost.wgsl?raw';
import meshSource from './wgsl/mesh.wgsl?raw';
import passesSource from './wgsl/passes.wgsl?raw';
import resultsSource from './wgsl/results.wgsl?raw';
import startSource from './wgsl/start.wgsl?raw';

const MESH = ['vertices', 'states', 'corners'] as const;
const START = meshSource + startSource;
const RESULTS = meshSource + resultsSource;
const PASSES = wholeSource + meshSource + costSource + collapseSource + passesSource;

/** The source of each entry point, and the buffers that it uses. */
const ENTRY_POINTS = {
  startVertices: [START, [...MESH, 'wedges', 'fields', 'seeds', 'channels', 'weights']],
  packPositions: [RESULTS, ['vertices', 'packed']],
  packRegions: [RESULTS, ['states', 'packed']],
  countCorners: [RESULTS, ['corners', 'runStarts']],
  packCorners: [RESULTS, ['corners', 'wedges', 'runStarts', 'packed']],
  listStale: [PASSES, ['states', 'lists', 'tallies']],
  costStale: [PASSES, [...MESH, 'fields', 'holds', 'lists']],
  costDoubtful: [PASSES, [...MESH, 'wedges', 'fields', 'holds', 'lists']],
  listKeys: [PASSES, ['states', 'lists']],
  countCells: [PASSES, ['vertices', 'states', 'lists', 'cells']],
  assignPatches: [PASSES, ['states', 'lists', 'tallies', 'cells']],
  lockBorders: [PASSES, [...MESH, 'lists', 'tallies']],
  collapsePatches: [PASSES, [...MESH, 'wedges', 'fields', 'holds', 'lists', 'tallies']],
} as const;

export type EntryPoint = keyof typeof ENTRY_POINTS;
export type BufferName = (typeof ENTRY_POINTS)[EntryPoint][1][number];
export type Features = Record<'CHANNEL_COUNT' | 'HAS_WEDGES' | 'HAS_PLANES' | 'USES_VOLUME', number>;

const kernels = new Map<string, Kernel>();

/** The same object each time, so that a device compiles it once. */
export function kernelFor(
  entryPoint: EntryPoint,
  features: Features,
  hasSubgroups: boolean,
): { kernel: Kernel; buffers: readonly BufferName[] } {
  const [source, buffers] = ENTRY_POINTS[entryPoint];
  // Only the kernels that bind the planes differ with them, so the rest are compiled once.
  const own = { ...features, HAS_PLANES: features.HAS_PLANES * +buffers.some((buffer) => buffer === 'holds') };
  const name = JSON.stringify([entryPoint, own, hasSubgroups]);
  const kernel = kernels.get(name) ?? new Kernel(turnsSource(hasSubgroups) + source, entryPoint, own);
  kernels.set(name, kernel);
  return { kernel, buffers };
}

/** For a mesh with no attributes or flat faces. */
export function usualKernels(gpu: Gpu, { method, cost }: ParameterValues): Kernel[] {
  if (method === 'cluster') return [];
  const features = { CHANNEL_COUNT: 0, HAS_WEDGES: 0, HAS_PLANES: 0, USES_VOLUME: Number(cost === 'volume') };
  const own = (Object.keys(ENTRY_POINTS) as EntryPoint[]).map(
    (name) => kernelFor(name, features, gpu.offers('subgroups')).kernel,
  );
  return [...own, ...SCAN_KERNELS, findNearest];
}
