// Small seeded models of every kind, anywhere and at any size.

import type { Job } from '../../compute/core/job.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import type { Column } from '../../compute/geometry/attribute.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { type CameraData, rotationOfQuaternion } from '../../compute/geometry/camera.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { graphOfPoints, storeCurves } from '../../compute/geometry/curves.ts';
import { GridWriter } from '../../compute/geometry/grid-writer.ts';
import type { DataOfKind, LayerKind } from '../../compute/geometry/layer.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import type { Pair } from '../../compute/geometry/raster/raster.ts';
import { type Vec3, vec3 } from '../../compute/geometry/vector.ts';
import { packLayers } from '../../compute/geometry/voxel-dense.ts';
import { MATERIAL, type VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { rasterOf } from '../support/rasters.ts';
import { ball } from '../support/shapes.ts';

/** A point `p` of a model about the origin, some 2 across, goes to `p * size + shift`. */
export interface Frame {
  size: number;
  shift: Vec3;
}

export const FRAMES = {
  plain: { size: 1, shift: [0, 0, 0] },
  tiny: { size: 2 ** -30, shift: [0, 0, 0] },
  huge: { size: 2 ** 30, shift: [0, 0, 0] },
  'far-off': { size: 1, shift: [500_000, 4_500_000, 120] },
} satisfies Record<string, Frame>;

export function placed(points: ArrayLike<number>, { size, shift }: Frame): Float64Array {
  return Float64Array.from(points, (value, at) => value * size + shift[at % 3]);
}

/** Multiples of 2 to the -12, which every frame holds exactly. */
export const coarse = (value: number): number => Math.round(4096 * value) / 4096;

function someColumns(count: number, random: () => number): Column[] {
  const colors = Uint8Array.from({ length: 3 * count }, () => 256 * random());
  const heats = Float32Array.from({ length: count }, () => coarse(random()));
  return [
    { name: 'color', type: 'uint8', components: 3, bytes: colors },
    { name: 'heat', type: 'float32', components: 1, bytes: bytesOf(heats) },
  ];
}

/** A closed, lumpy ball. */
export function lump(cuts: number, seed: number): RawMesh {
  const random = seededRandom(seed);
  const { points, indices } = ball(cuts);
  return { indices, points: points.map((value) => coarse(value * (0.9 + 0.1 * random()))) };
}

export function meshOf(job: Job, { points, indices }: RawMesh, frame: Frame): Promise<MeshData> {
  const columns = someColumns(points.length / 3, seededRandom(1));
  return buildMesh(job, { points: placed(points, frame), indices, columns });
}

export function cloudOf(job: Job, points: ArrayLike<number>, frame: Frame): Promise<CloudData> {
  return buildCloudFromColumns(job, placed(points, frame), someColumns(points.length / 3, seededRandom(1)));
}

/** A cube of voxels with the label that `labelAt` gives each centre, which runs from -1 to 1. */
export async function gridOf(job: Job, side: number, labelAt: (at: Vec3) => number, frame: Frame): Promise<VoxelData> {
  const values = Uint8Array.from({ length: side ** 3 }, (_, at) =>
    labelAt(vec3((axis) => (2 * (Math.floor(at / side ** axis) % side) + 1) / side - 1)),
  );
  const format = { name: MATERIAL, type: 'uint8', components: 1 } as const;
  const writer = new GridWriter(
    job.store,
    {
      dims: [side, side, side],
      origin: [...placed([-1, -1, -1], frame)] as Vec3,
      voxelSize: vec3(() => (2 * frame.size) / side),
    },
    [format],
  );
  await packLayers(writer, values.map(Math.sign), [{ format, values }]);
  return { ...writer.finish(), materials: [1, 2].map((label) => ({ label, name: `part ${label}` })) };
}

/** They look along z, from the given places. */
export function camerasOf(centres: number[], frame: Frame): CameraData {
  const points = placed(centres, frame);
  const lens = { width: 64, height: 48, fx: 50, fy: 51, cx: 32, cy: 24 };
  return {
    kind: 'cameras',
    lenses: [{ ...lens, radial: [0.01, 0, 0], rational: [0, 0, 0], tangential: [0.001, 0] }],
    cameras: Array.from({ length: points.length / 3 }, (_, index) => ({
      name: `photo ${index}.jpg`,
      lens: 0,
      centre: vec3((axis) => points[3 * index + axis]),
      rotation: rotationOfQuaternion([1, 0.02 * index, 0.01, 0.1 * index]),
    })),
  };
}

/** `detail` is 1 for the least that has every feature. */
type Maker<Kind extends LayerKind> = (
  job: Job,
  frame: Frame,
  seed: number,
  detail: number,
) => Promise<DataOfKind<Kind>>;

export const RANDOM_MODELS: { [Kind in LayerKind]: Maker<Kind> } = {
  mesh: (job, frame, seed, detail) => meshOf(job, lump(detail, seed), frame),
  cloud: (job, frame, seed, detail) => cloudOf(job, lump(2 * detail - 1, seed).points, frame),
  voxels: (job, frame, seed, detail) => {
    const random = seededRandom(seed);
    const labelAt = (at: Vec3): number => (Math.hypot(...at) < 0.8 + 0.1 * random() ? (at[0] < 0 ? 1 : 2) : 0);
    return gridOf(job, 4 * detail, labelAt, frame);
  },
  cameras: async (_, frame, seed) => {
    const random = seededRandom(seed);
    const centres = Array.from({ length: 9 }, (_, at) => coarse(random()) - (at % 3 === 2 ? 5 : 0.5));
    return camerasOf(centres, frame);
  },
  curves: (job, frame, seed, detail) => {
    const random = seededRandom(seed);
    const points = placed(lump(detail, seed).points, frame);
    const count = points.length / 3;
    const edges = Array.from({ length: count - 1 }, (_, node) => [Math.floor(random() * (node + 1)), node + 1]);
    const radii = Float32Array.from({ length: count }, () => coarse(0.1 + random()) * frame.size);
    return storeCurves(job.store, graphOfPoints(points, Uint32Array.from(edges.flat()), radii));
  },
  raster: (job, { size, shift }, seed, detail) => {
    const [random, side] = [seededRandom(seed), 4 * detail];
    const place = { corner: [shift[0] - size, shift[1] + size] as Pair, cell: (2 * size) / side, lift: shift[2] };
    const heightAt = (x: number, y: number): number =>
      size * coarse(1 - Math.hypot(x - shift[0], y - shift[1]) / size + 0.1 * random());
    return rasterOf(job, { ...place, dims: [side, side] }, heightAt);
  },
};
