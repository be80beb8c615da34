import type { ParameterValues } from '../../geometry/layer.ts';
import type { Gpu } from '../../gpu/device.ts';
import { Kernel } from '../../gpu/kernel.ts';
import { SCAN_KERNELS } from '../../gpu/scan.ts';
import { turnsSource } from '../../gpu/turns.ts';
import wholeSource from '../../gpu/whole.wgsl?raw';
import { findNearest } from '../spatial/nearest-triangles.ts';
import cellsSource from './wgsl/cells.wgsl?raw';
import collapseSource from './wgsl/collapse.wgsl?raw';
import costSource from './wgsl/cost.wgsl?raw';
import cutSource from './wgsl/cut.wgsl?raw';
import examineSource from './wgsl/examine.wgsl?raw';
import listsSource from './wgsl/lists.wgsl?raw';
import meshSource from './wgsl/mesh.wgsl?raw';
import patchesSource from './wgsl/patches.wgsl?raw';
import resultsSource from './wgsl/results.wgsl?raw';
import staleSource from './wgsl/stale.wgsl?raw';
import startSource from './wgsl/start.wgsl?raw';
import surveySource from './wgsl/survey.wgsl?raw';

/** The shared sources declare their buffers read-only, which lets a device cache them. This opens those that are written. */
function writing(names: string, ...sources: string[]): string {
  const declarations = new RegExp(`var<storage, read> (${names.replaceAll(' ', '|')}):`, 'g');
  return [wholeSource, meshSource, ...sources].join('').replace(declarations, 'var<storage, read_write> $1:');
}

const EXAMINING = listsSource + costSource + examineSource;
const START = writing('vertices states fields', startSource);
const STALE = writing('states lists', listsSource, staleSource);
const SURVEY = writing('states', EXAMINING, surveySource);
const CELLS = writing('states', listsSource, cellsSource);
const CUT = writing('states corners lists', listsSource, cutSource);
const PATCHES = writing('vertices states corners wedges fields holds lists', EXAMINING, collapseSource, patchesSource);
const RESULTS = meshSource + resultsSource;
const MESH = ['vertices', 'states', 'corners'] as const;

/** The source of each entry point, and the buffers that it uses. */
const ENTRY_POINTS = {
  startVertices: [START, [...MESH, 'wedges', 'fields', 'seeds', 'channels', 'weights']],
  listAll: [STALE, ['lists']],
  listStale: [STALE, ['states', 'lists', 'marks', 'staleCounts']],
  costStale: [SURVEY, [...MESH, 'fields', 'holds', 'lists', 'staleCounts']],
  costDoubtful: [SURVEY, [...MESH, 'wedges', 'fields', 'holds', 'lists', 'staleCounts']],
  listKeys: [STALE, ['states', 'lists', 'marks']],
  countCells: [CELLS, ['vertices', 'states', 'lists', 'cells']],
  assignPatches: [CUT, ['states', 'lists', 'marks', 'cells']],
  lockBorders: [CUT, [...MESH, 'lists', 'marks']],
  collapsePatches: [PATCHES, [...MESH, 'wedges', 'fields', 'holds', 'lists', 'marks']],
  packPositions: [RESULTS, ['vertices', 'packed']],
  packRegions: [RESULTS, ['states', 'packed']],
  countCorners: [RESULTS, ['corners', 'runStarts']],
  packCorners: [RESULTS, ['corners', 'wedges', 'runStarts', 'packed']],
} as const;

/** A software adapter runs a workgroup's threads in turn, and pays for each at every barrier. */
const PATCH_THREADS = { hardware: 256, software: 64 };

export type EntryPoint = keyof typeof ENTRY_POINTS;
export type BufferName = (typeof ENTRY_POINTS)[EntryPoint][1][number];
export type Features = Record<'CHANNEL_COUNT' | 'HAS_WEDGES' | 'HAS_PLANES' | 'USES_VOLUME', number>;

const kernels = new Map<string, Kernel>();

/** The same object each time, so that a device compiles it once. */
export function kernelFor(
  entryPoint: EntryPoint,
  features: Features,
  gpu: Gpu,
): { kernel: Kernel; buffers: readonly BufferName[] } {
  const [source, buffers] = ENTRY_POINTS[entryPoint];
  const binds = (...names: BufferName[]): number => +buffers.some((buffer) => names.includes(buffer));
  // A kernel differs only with the features whose buffers it binds, so the rest are compiled once.
  const own = {
    CHANNEL_COUNT: features.CHANNEL_COUNT * binds('fields'),
    HAS_WEDGES: features.HAS_WEDGES * binds('wedges'),
    HAS_PLANES: features.HAS_PLANES * binds('holds'),
    USES_VOLUME: features.USES_VOLUME * binds('fields'),
    ...(source === PATCHES && { PATCH_THREADS: PATCH_THREADS[gpu.sharesCores ? 'software' : 'hardware'] }),
  };
  const hasSubgroups = gpu.offers('subgroups');
  const name = JSON.stringify([entryPoint, own, hasSubgroups]);
  const kernel =
    kernels.get(name) ?? new Kernel((source === STALE ? turnsSource(hasSubgroups) : '') + source, entryPoint, own);
  kernels.set(name, kernel);
  return { kernel, buffers };
}

/** For a mesh with no attributes or flat faces. */
export function usualKernels(gpu: Gpu, { method, cost, maxError }: ParameterValues): Kernel[] {
  if (method === 'cluster') return [];
  const features = { CHANNEL_COUNT: 0, HAS_WEDGES: 0, HAS_PLANES: 0, USES_VOLUME: Number(cost === 'volume') };
  const own = (Object.keys(ENTRY_POINTS) as EntryPoint[]).map((name) => kernelFor(name, features, gpu).kernel);
  return [...own, ...SCAN_KERNELS, ...(maxError === undefined ? [] : [findNearest])];
}
