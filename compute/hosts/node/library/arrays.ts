// A layer's stored data as the plain arrays that the library hands out.
import { UsageError } from '../../../core/errors.ts';
import { bytesOf, isNumberType, type NumberArray } from '../../../core/scalars.ts';
import type { BlobRef, StoreReader } from '../../../core/store.ts';
import { columnValues, readColumn } from '../../../geometry/attribute.ts';
import type { CurveData } from '../../../geometry/curves.ts';
import { attributesOf, type LayerData } from '../../../geometry/layer.ts';
import type { MeshData } from '../../../geometry/mesh.ts';
import { unpackValues } from '../../../geometry/voxel-dense.ts';
import type { Range } from './api.d.ts';

export type Run = Required<Range>;

export function runWithin(total: number, { first = 0, count = total }: Range = {}): Run {
  if (![first, count].every((value) => Number.isInteger(value) && value >= 0))
    throw new UsageError("a range's first and count must be whole numbers of 0 or more");
  const start = Math.min(first, total);
  return { first: start, count: Math.min(count, total - start) };
}

export async function readIndices(store: StoreReader, ref: BlobRef, width: number, run: Run): Promise<Uint32Array> {
  const indices = new Uint32Array(width * run.count);
  await store.read(ref.blob, 4 * width * run.first, indices);
  return indices;
}

export async function readPositions(store: StoreReader, data: MeshData | CurveData, run: Run): Promise<Float64Array> {
  if (data.kind === 'mesh' && data.coordinates) {
    const exact = new Float64Array(3 * run.count);
    await store.read(data.coordinates.blob, 24 * run.first, exact);
    return exact;
  }
  const relative = new Float32Array(3 * run.count);
  await store.read(data.positions.blob, 12 * run.first, relative);
  const positions = new Float64Array(relative);
  for (let at = 0; at < positions.length; at++) positions[at] += data.origin[at % 3];
  return positions;
}

export async function readAttribute(store: StoreReader, data: LayerData, name: string, run: Run): Promise<NumberArray> {
  const attributes = attributesOf(data);
  const attribute = attributes.find((candidate) => candidate.name === name);
  if (!attribute) {
    const names = attributes.map((other) => other.name).join(', ');
    throw new UsageError(`there is no attribute named ${name}; this has ${names || 'none'}`);
  }
  if (data.kind !== 'voxels') return columnValues(await readColumn(store, attribute, run.first, run.count));
  const dense = await unpackValues(store, data, attribute, run.first, run.first + run.count);
  const type = isNumberType(attribute.type) ? attribute.type : 'float64';
  return columnValues({ ...attribute, type, bytes: bytesOf(dense) });
}
