// A layer's stored data as the plain arrays that the library hands out.

import { UsageError } from '../../../core/errors.ts';
import { bytesOf, isNumberType } from '../../../core/scalars.ts';
import type { BlobRef, StoreReader } from '../../../core/store.ts';
import { columnValues, readColumn } from '../../../geometry/attribute.ts';
import { readExactPoints } from '../../../geometry/cloud/exact-points.ts';
import { WORLD_AXES } from '../../../geometry/grid-frame.ts';
import { attributesOf, type DataOfKind, type LayerData, type LayerKind } from '../../../geometry/layer.ts';
import type { MeshData } from '../../../geometry/mesh.ts';
import { rasterGridOf } from '../../../geometry/raster/raster.ts';
import { readCells } from '../../../geometry/raster/read-cells.ts';
import { unpackMask, unpackValues } from '../../../geometry/voxel-dense.ts';
import type * as Api from './api.d.ts';
import type { JobQueue } from './job-queue.ts';

type Run = Required<Api.Range>;
type Read<T> = (store: StoreReader, run: Run) => Promise<T>;
/** Makes the method that reads any range of `total` elements. */
type Ranged = <T>(total: number, read: Read<T>) => (range?: Api.Range) => Promise<T>;
type Arrays<Kind extends LayerKind> = Kind extends unknown
  ? Omit<Api.ModelOf<Kind>, Exclude<keyof Api.Model, 'kind'>>
  : never;

const ARRAYS: { [Kind in LayerKind]: (data: DataOfKind<Kind>, ranged: Ranged) => Arrays<Kind> } = {
  mesh: (data, ranged) => ({
    kind: data.kind,
    vertexCount: data.vertexCount,
    triangleCount: data.triangleCount,
    ...attributesIn(data, ranged, data.vertexCount),
    positions: ranged(data.vertexCount, positionsIn(data)),
    triangles: ranged(data.triangleCount, indicesIn(data.indices, 3)),
  }),
  cloud: (data, ranged) => ({
    kind: data.kind,
    pointCount: data.pointCount,
    ...attributesIn(data, ranged, data.pointCount),
    positions: ranged(data.pointCount, (store, run) => readExactPoints(store, data, run)),
    sourceIndices: ranged(data.pointCount, indicesIn(data.sourceIndices, 1)),
  }),
  voxels(data, ranged) {
    const { kind, voxelCount, dims, origin, voxelSize, axes = WORLD_AXES } = data;
    return {
      ...structuredClone({ kind, voxelCount, dims, origin, voxelSize, axes }),
      ...attributesIn(data, ranged, dims[2], async (store, attribute, first, count) => ({
        ...attribute,
        type: isNumberType(attribute.type) ? attribute.type : 'float64',
        bytes: bytesOf(await unpackValues(store, data, attribute, first, first + count)),
      })),
      mask: ranged(dims[2], (store, { first, count }) => unpackMask(store, data, first, first + count)),
    };
  },
  curves: (data, ranged) => ({
    kind: data.kind,
    nodeCount: data.nodeCount,
    edgeCount: data.measures.edges,
    ...attributesIn(data, ranged, data.nodeCount),
    positions: ranged(data.nodeCount, positionsIn(data)),
    edges: ranged(data.measures.edges, indicesIn(data.edges, 2)),
  }),
  cameras: ({ kind, cameras }) => ({
    kind,
    cameras: structuredClone(cameras.map(({ name, centre, rotation }) => ({ name, centre, rotation }))),
  }),
  raster: (data, ranged) => ({
    kind: data.kind,
    ...structuredClone(rasterGridOf(data)),
    ...attributesIn(data, ranged, data.dims[1], async (store, band, top, height) => ({
      ...band,
      bytes: bytesOf(await readCells(store, data, band, { left: 0, top, width: data.dims[0], height })),
    })),
  }),
};

export function arraysOf<Kind extends LayerKind>(
  queue: JobQueue,
  data: DataOfKind<Kind> & { kind: Kind },
): Arrays<Kind> {
  return ARRAYS[data.kind as Kind](
    data,
    (total, read) => (range) => queue.add(({ store }) => read(store, runWithin(total, range))),
  );
}

function runWithin(total: number, { first = 0, count = total }: Api.Range = {}): Run {
  if (![first, count].every((value) => Number.isInteger(value) && value >= 0))
    throw new UsageError("a range's first and count must be whole numbers of 0 or more");
  const start = Math.min(first, total);
  return { first: start, count: Math.min(count, total - start) };
}

function indicesIn(ref: BlobRef, width: number): Read<Uint32Array> {
  return async (store, run) => {
    const indices = new Uint32Array(width * run.count);
    await store.read(ref.blob, 4 * width * run.first, indices);
    return indices;
  };
}

function positionsIn(data: Pick<MeshData, 'positions' | 'origin' | 'coordinates'>): Read<Float64Array> {
  return async (store, run) => {
    const stored = new (data.coordinates ? Float64Array : Float32Array)(3 * run.count);
    await store.read((data.coordinates ?? data.positions).blob, 3 * stored.BYTES_PER_ELEMENT * run.first, stored);
    const positions = new Float64Array(stored);
    if (!data.coordinates) for (let at = 0; at < positions.length; at++) positions[at] += data.origin[at % 3];
    return positions;
  };
}

function attributesIn(
  data: LayerData,
  ranged: Ranged,
  total: number,
  read = readColumn,
): Pick<Api.Mesh, 'attributes' | 'attribute'> {
  const attributes = attributesOf(data);
  return {
    attributes: attributes.map(({ name, components }) => ({ name, components })),
    attribute: (name, range) =>
      ranged(total, async (store, { first, count }) => {
        const attribute = attributes.find((candidate) => candidate.name === name);
        if (attribute) return columnValues(await read(store, attribute, first, count));
        const names = attributes.map((other) => other.name).join(', ');
        throw new UsageError(`there is no attribute named ${name}; this has ${names || 'none'}`);
      })(range),
  };
}
