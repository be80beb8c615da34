// NRRD and NIfTI files built by hand from the formats' specifications, and grids as points in the world.
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { unpackValues } from '../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { voxelsOf } from './contents.ts';
import { store } from './workspace.ts';

export function nrrd(lines: string[], body: Uint8Array | string = '', lineEnd = '\n') {
  return Buffer.concat([
    Buffer.from(['NRRD0004', '# a comment: here', ...lines, '', ''].join(lineEnd)),
    Buffer.from(body),
  ]);
}

/** NIfTI-1. Each patch is a byte offset, a type and values. */
export function nifti(
  sizes: number[],
  body: Uint8Array,
  patches: [number, string, ...number[]][],
  isBigEndian = false,
) {
  const header = new DataView(new ArrayBuffer(352));
  const defaults = [
    [0, 'Int32', 348],
    [40, 'Int16', sizes.length, ...sizes],
    [70, 'Int16', 2, 8],
    [108, 'Float32', 352],
    [344, 'Uint8', 0x6e, 0x2b, 0x31],
  ];
  for (const [at, type, ...values] of [...defaults, ...patches])
    for (const [index, value] of values.entries())
      header[`set${type}`](at + (index * Number(type.replace(/\D/g, ''))) / 8, value, !isBigEndian);
  return Buffer.concat([new Uint8Array(header.buffer), body]);
}

function describePoint(point: number[], value: number) {
  return `${point.map((at) => Math.round(100 * at + 0.123) / 100)}: ${value}`;
}

/** "x,y,z: value" for each sample that is not zero, where `place` gives the centre of sample i, j, k. */
export function samplePoints(
  [di, dj]: number[],
  samples: ArrayLike<number>,
  place: (i: number, j: number, k: number) => number[],
) {
  return Array.from(samples)
    .flatMap((value, at) =>
      value === 0 ? [] : describePoint(place(at % di, Math.floor(at / di) % dj, Math.floor(at / (di * dj))), value),
    )
    .sort();
}

/** The same for a grid's set voxels, with the stored values of its first attribute. */
export async function gridPoints(grid: VoxelData) {
  const [dx, dy] = grid.dims;
  const values = grid.attributes && (await unpackValues(store, grid, grid.attributes[0]));
  const centreOf = (at) =>
    gridToWorld(grid, [(at % dx) + 0.5, (Math.floor(at / dx) % dy) + 0.5, Math.floor(at / (dx * dy)) + 0.5]);
  return (await voxelsOf(grid)).map((at) => describePoint(centreOf(at), values?.[at] ?? 1)).sort();
}
