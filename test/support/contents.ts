// Stored data as plain numbers.
import { getBlob } from '../../compute/core/store.ts';
import { columnValues, readColumn } from '../../compute/geometry/attribute.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { loadMeshShape, type MeshData } from '../../compute/geometry/mesh.ts';
import { brickCounts, loadSlab, type VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { store } from './workspace.ts';

/** Nine absolute coordinates for each triangle. */
export async function trianglesOf(data: MeshData) {
  const { positions, indices, origin } = await loadMeshShape(store, data);
  return [...indices].flatMap((index) => origin.map((start, axis) => start + positions[3 * index + axis]));
}

/** An attribute, or the exact coordinates as "position"; a cloud's in the order of its source. */
export async function valuesOf(data: MeshData | CloudData, name: string) {
  const all = data.kind === 'cloud' ? [data.coordinates, ...data.attributes] : data.attributes;
  const attribute = all.find((candidate) => candidate.name === name);
  if (!attribute) throw new Error(`no attribute named ${name}`);
  const count = data.kind === 'cloud' ? data.pointCount : data.vertexCount;
  const values = columnValues(await readColumn(store, attribute, 0, count));
  if (data.kind === 'mesh') return Array.from(values);
  const sourceIndices = await getBlob(store, data.sourceIndices, Uint32Array);
  const order = Uint32Array.from(sourceIndices.keys()).sort((a, b) => sourceIndices[a] - sourceIndices[b]);
  const { components } = attribute;
  return Array.from(values, (_, at) => values[order[Math.floor(at / components)] * components + (at % components)]);
}

/** The set voxels, each as `x + y * dx + z * dx * dy`, in ascending order. */
export async function voxelsOf(grid: VoxelData) {
  const [dx, dy] = grid.dims;
  const [alongX, alongY] = brickCounts(grid.dims);
  const set: number[] = [];
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    const brickAt = await loadSlab(store, grid, slab);
    for (let brick = 0; brick < alongX * alongY; brick++) {
      for (const [row, word] of brickAt(brick)?.entries() ?? []) {
        const rowStart =
          32 * Math.floor(brick / alongY) + dx * (32 * (brick % alongY) + (row % 32) + dy * (32 * slab + (row >> 5)));
        for (let x = 0; word !== 0 && x < 32; x++) if ((word >>> x) & 1) set.push(rowStart + x);
      }
    }
  }
  return Array.from(Float64Array.from(set).sort());
}

/** Quicker than `toEqual` on long lists, and with a shorter report. */
export function countDifferences(a: ArrayLike<number>, b: ArrayLike<number>) {
  let count = Math.abs(a.length - b.length);
  for (let i = 0; i < Math.min(a.length, b.length); i++) if (a[i] !== b[i]) count++;
  return count;
}
