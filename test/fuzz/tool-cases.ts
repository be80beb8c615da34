// Small inputs and quick settings for every tool, in any frame.

import type { Job } from '../../compute/core/job.ts';
import { encodeImage } from '../../compute/formats/images/codecs.ts';
import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import type { LayerData, LayerKind, ParameterValues } from '../../compute/geometry/layer.ts';
import { moveData } from '../../compute/geometry/motion/move-data.ts';
import { aboutPivot, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import { pebble } from '../support/part-scans.ts';
import { rasterOf } from '../support/rasters.ts';
import { cube, sheet, soup } from '../support/shapes.ts';
import { MemoryFiles } from './memory.ts';
import {
  camerasOf,
  cloudOf,
  coarse,
  FRAMES,
  type Frame,
  gridOf,
  lump,
  meshOf,
  placed,
  RANDOM_MODELS,
} from './models.ts';

type Settings = (at: (...points: number[]) => number[], size: number) => ParameterValues[];

const resolution = 16;

/** By the tool's name. One that is absent runs with its defaults. */
const SETTINGS: Record<string, Settings | undefined> = {
  voxelize: () => [{ resolution }, { resolution, solid: true }],
  labels: () => [{ keep: '1' }],
  threshold: () => [{ attribute: 'material', min: 2 }],
  grow: (at) => [{ at: at(0.01, 0.01, 0.01), min: 1 }],
  paint: (at, size) => [{ strokes: [...at(0.1, 0.4, 0.1), 0.35 * size] }],
  morph: (_, size) => [{ operation: 'open', radius: 0.2 * size }],
  straighten: (_, size) => [{ width: 0.9 * size }],
  drill: (at, size) => [
    { resolution, from: at(0.1, -0.02, 1), to: at(0.1, -0.02, 0.03), diameter: 0.5 * size },
    { mesh: true, from: at(0.1, -0.02, 1), to: at(0.1, -0.02, 0.03), diameter: 0.5 * size },
  ],
  surface: () => [{ resolution }],
  boolean: () => [{ resolution }, { mesh: true }],
  carve: (at, size) => [{ resolution, strokes: [...at(0.75, 0, 0), 0.45 * size] }],
  sweep: (_, size) => [{ resolution, depth: size / 2 }],
  cut: (at) => [
    { resolution, at: at(0, 0, 0.2) },
    { mesh: true, at: at(0, 0, 0.2) },
  ],
  offset: (_, size) => [{ resolution, distance: 0.3 * size }],
  hollow: (_, size) => [
    { resolution, wall: 0.2 * size },
    { resolution, mesh: true, wall: 0.2 * size },
  ],
  thickness: () => [{ resolution }],
  distance: () => [{ resolution }],
  decimate: () => [{ ratio: 0.5 }, { ratio: 0.5, method: 'cluster' }],
  bake: () => [{ textureSize: 128 }],
  remesh: (_, size) => [{ edge: 0.2 * size }],
  compare: (_, size) => [{ samples: 1000 }, { samples: 1000, signed: true, tolerance: 0.3 * size }],
  section: (at) => [{ at: at(0.03, 0.02, 0.11), normal: [0.1, 0.2, 1] }],
  sample: (_, size) => [{ points: 200 }, { spacing: 0.3 * size }],
  skeleton: () => [{ resolution }],
  'centre-line': () => [{ resolution }],
  isoptic: (_, size) => [{ angle: [1], step: 1.5 * size, decimate: false }],
  'solid-angle': (at) => [{ at: at(3, 1, 2) }],
  'solid-angle-slice': () => [{ resolution: 8 }],
  'camera-path': () => [{ views: 4 }],
  coverage: () => [{ samples: 1000 }],
  'photos-of-point': (at) => [{ at: at(0, 0, -1) }],
  colorize: () => [{ images: '/photos' }],
  'place-cameras': (_, size) => [{ shift: [size, 0, 0] }],
  crop: (at) => [{ min: at(-0.3, -2, -2), max: at(2, 2, 0.3) }],
  subsample: (_, size) => [{ spacing: 0.6 * size }],
  filter: () => [{ attribute: 'heat', min: 0.5 }],
  transform: (at, size) => [{ move: [size, 0, 0], rotate: [0, 0, 90], scale: 2, pivot: at(0, 0, 0) }],
  align: (at) => [{ from: at(0, 0, 0, 1, 0, 0, 0, 1, 0), to: at(1, 0, 0, 1, 1, 0, 0, 0, 0) }],
  // These inputs have no system, so they are given one.
  reproject: () => [{ to: 'EPSG:32633' }],
  select: (at) => [{ outline: at(0.1, -3, 0, 3, 0, 0, 0.1, 3, 0) }],
  raster: (_, size) => [{ cell: size / 4 }, { cell: size / 4, of: 'heat' }],
  contours: (_, size) => [{ cell: size / 4, interval: size / 4, of: 'surface' }],
  volume: (at, size) => [
    { cell: size / 4, level: at(0, 0, 0)[2], corners: at(-0.3, -0.3, 0, 0.4, -0.2, 0, 0, 0.3, 0) },
  ],
  nearest: (at) => [{ at: at(2, 1, 3) }],
};

export function settingsOf({ name }: ToolDeclaration, kind: LayerKind, frame: Frame): ParameterValues[] {
  const all = SETTINGS[name]?.((...points) => [...placed(points, frame)], frame.size) ?? [{}];
  // Only a mesh is given a resolution to work at, and a cloud has no inside.
  if (kind === 'cloud') return all.filter(({ solid }) => !solid);
  return kind === 'mesh' ? all : all.map(({ resolution: _, ...rest }) => rest);
}

/** `first` and whatever else the tool needs, which lies partly over it. */
export async function inputsOf(
  job: Job,
  tool: ToolDeclaration,
  first: LayerData,
  frame: Frame,
): Promise<Record<string, LayerData>> {
  const [{ name, isRepeated }, ...others] = tool.inputs;
  const aside = { size: frame.size / 2, shift: [...placed([0.5, 0.25, 0.5], frame)] } as Frame;
  const inputs = { [name]: first };
  // Its two meshes must be of one thing.
  if (tool.name === 'bake') return { ...inputs, high: first };
  if (tool.name === 'register') {
    const pose = aboutPivot(rotationOfDegrees([90, 0, 180]), 1, frame.shift, aside.shift);
    return { ...inputs, fixed: await moveData(job, first, pose) };
  }
  if (isRepeated) inputs[`${name}#2`] = await RANDOM_MODELS[first.kind](job, aside, 2, 2);
  for (const { name, kinds, isOptional } of others)
    if (!isOptional) inputs[name] = await RANDOM_MODELS[kinds[0]](job, kinds[0] === 'cameras' ? frame : aside, 2, 2);
  return inputs;
}

const PHOTO = encodeImage({ width: 64, height: 48, data: new Uint8Array(4 * 64 * 48).fill(255) }, true);
/** What the cameras of `camerasOf` took. */
export const PHOTOS = new MemoryFiles(Object.fromEntries([0, 1, 2].map((at) => [`/photos/photo ${at}.jpg`, PHOTO])));

/** Longer than it is wide, since the centre line of a ball is a point. */
export function typicalInput(job: Job, kind: LayerKind, frame: Frame, tool = ''): Promise<LayerData> {
  // These need a smooth surface with a shape of its own.
  if (tool === 'register' || tool === 'reconstruct') {
    const { points, indices } = pebble(1, 14);
    const raw = { indices, points: points.map(coarse) };
    return kind === 'mesh' ? meshOf(job, raw, frame) : cloudOf(job, raw.points, frame);
  }
  if (kind === 'voxels')
    return gridOf(job, 16, ([x, y, z]) => (Math.hypot(x / 2.2, y, z) < 0.45 ? (x < 0.6 ? 1 : 2) : 0), frame);
  if (kind !== 'mesh') return RANDOM_MODELS[kind](job, frame, 1, 3);
  const { points, indices } = lump(3, 1);
  return meshOf(job, { indices, points: points.map((value, at) => (at % 3 === 0 ? value : value / 2)) }, frame);
}

const mesh = (raw: RawMesh) => (job: Job) => meshOf(job, raw, FRAMES.plain);
const cloud = (points: number[]) => (job: Job) => cloudOf(job, points, FRAMES.plain);
const times = (count: number, item: (index: number) => number[]): number[] =>
  Array.from({ length: count }, (_, index) => item(index)).flat();

export const DEGENERATE: Record<LayerKind, Record<string, (job: Job) => Promise<LayerData>>> = {
  mesh: {
    'a triangle at one point': mesh(soup(times(3, () => [0.5, 0.5, 0.5]))),
    'triangles on one line': mesh(soup(times(6, (index) => [index / 4, index / 4, 0]))),
    'a flat sheet': mesh(sheet(2, (u, v) => [u, v, 0])),
    'one triangle four times': mesh(soup(times(4, () => [0, 0, 0, 1, 0, 0, 0, 1, 1]))),
    'a needle': mesh(cube(1, ([x, y, z]) => [x, 1e-9 * y, 1e-9 * z])),
  },
  cloud: {
    'no points': cloud([]),
    'one point': cloud([0.5, 0.5, 0.5]),
    'one point forty times': cloud(times(40, () => [0.5, 0.5, 0.5])),
    'points on one line': cloud(times(40, (index) => [index / 32, 0, 0])),
  },
  voxels: {
    'an empty grid': (job) => gridOf(job, 4, () => 0, FRAMES.plain),
    'one voxel': (job) => gridOf(job, 1, () => 1, FRAMES.plain),
    'a full grid': (job) => gridOf(job, 4, () => 2, FRAMES.plain),
  },
  raster: {
    'one cell': (job) => rasterOf(job, { dims: [1, 1], corner: [0, 1], cell: 1 }, () => 0),
    'no data': (job) => rasterOf(job, { dims: [4, 4], corner: [-1, 1], cell: 0.5 }, () => Number.NaN),
  },
  cameras: { 'cameras at one point': async () => camerasOf([0, 0, 0, 0, 0, 0], FRAMES.plain) },
  curves: { 'curves at one point': (job) => RANDOM_MODELS.curves(job, { size: 0, shift: [1, 1, 1] }, 1, 1) },
};
