// Grids made from formulas, and the voxel-editing tools run on them.
import { expect } from 'vitest';
import { rotationOfQuaternion } from '../../compute/geometry/camera.ts';
import { type GridFrame, gridToWorld } from '../../compute/geometry/grid-frame.ts';
import type { LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import { add, dot, length, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { packGrid, unpackMask, unpackValues } from '../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { newJob, store } from './workspace.ts';

export type Shape = (point: Vec3) => boolean;

/** Centred on `middle`. */
export function frameOf(
  dims: Vec3,
  voxelSize: Vec3 = [1, 1, 1],
  isOblique = false,
  middle: Vec3 = [0, 0, 0],
): GridFrame {
  const axes = isOblique ? rotationOfQuaternion([0.9, 0.1, -0.3, 0.25]) : undefined;
  const frame = { dims, voxelSize, origin: middle, ...(axes && { axes }) };
  return { ...frame, origin: gridToWorld(frame, scale(dims, -0.5)) };
}

const knownCentres = new Map<string, Vec3[]>();

export function centresOf(frame: GridFrame): Vec3[] {
  const key = JSON.stringify([frame.dims, frame.origin, frame.voxelSize, frame.axes]);
  knownCentres.set(key, knownCentres.get(key) ?? listCentres(frame));
  return knownCentres.get(key) ?? [];
}

function listCentres(frame: GridFrame): Vec3[] {
  const [width, height, depth] = frame.dims;
  return Array.from({ length: width * height * depth }, (_, at) =>
    gridToWorld(frame, [
      (at % width) + 0.5,
      (Math.floor(at / width) % height) + 0.5,
      Math.floor(at / (width * height)) + 0.5,
    ]),
  );
}

/** With `isTagged`, each voxel has its own centre as the attribute "centre". */
export function gridOf(frame: GridFrame, shape: Shape, isTagged = false): Promise<VoxelData> {
  const centres = centresOf(frame);
  const format = { name: 'centre', type: 'float64', components: 3 } as const;
  const columns = isTagged ? [{ format, values: Float64Array.from(centres.flat()) }] : [];
  return packGrid(
    store,
    frame,
    Uint8Array.from(centres, (centre) => Number(shape(centre))),
    columns,
  );
}

export function ballShape(radius: number, centre: Vec3 = [0, 0, 0]): Shape {
  return (point) => length(subtract(point, centre)) < radius;
}

export function boxShape(halves: Vec3, centre: Vec3 = [0, 0, 0]): Shape {
  return (point) => point.every((value, axis) => Math.abs(value - centre[axis]) < halves[axis]);
}

export function fromSegment(point: Vec3, from: Vec3, to: Vec3): number {
  const along = subtract(to, from);
  const share = Math.min(1, Math.max(0, dot(subtract(point, from), along) / dot(along, along) || 0));
  return length(subtract(point, add(from, scale(along, share))));
}

export async function edit(name: string, layers: LayerData[], parameters: ParameterValues = {}, memoryMb?: number) {
  const [job, tool] = [newJob({ memoryMb }), toolNamed(name)];
  const inputs = Object.fromEntries(layers.map((data, at) => [tool.inputs[at].name, data]));
  const result = await runTool(job, tool, inputs, parameters, undefined, { runTask: tasksInPlace(job, nodeFiles) });
  // biome-ignore lint/suspicious/noExplicitAny: a test knows which kind of data a tool gives
  return { ...result, facts: result.report.facts, warnings: job.warnings } as any;
}

/** The centres at which a grid differs from a shape. */
export async function mismatches(grid: VoxelData, shape: Shape): Promise<Vec3[]> {
  const mask = await unpackMask(store, grid);
  return centresOf(grid).filter((centre, at) => shape(centre) !== mask[at] > 0);
}

/** Each set voxel's centre, with its values of an attribute. */
export async function valuesAt(grid: VoxelData, name: string): Promise<[Vec3, number[]][]> {
  const attribute = grid.attributes?.find((candidate) => candidate.name === name);
  if (!attribute) throw new Error(`no attribute named ${name}`);
  const [mask, values] = [await unpackMask(store, grid), await unpackValues(store, grid, attribute)];
  const size = attribute.components;
  return centresOf(grid).flatMap((centre, at): [Vec3, number[]][] =>
    mask[at] ? [[centre, [...values.subarray(size * at, size * (at + 1))]]] : [],
  );
}

/** The grid is just the shape, and each voxel of it still has its tag. */
export async function expectTagged(grid: VoxelData, shape: Shape) {
  expect((await mismatches(grid, shape)).length).toBe(0);
  const tags = await valuesAt(grid, 'centre');
  expect(tags.filter(([centre, tag]) => !(length(subtract(centre, tag as Vec3)) < 1e-6)).length).toBe(0);
}
