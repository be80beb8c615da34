import type { BlobRef, StoreReader } from '../../../core/store.ts';
import { readExactPoints } from '../../../geometry/cloud/exact-points.ts';
import { summaryOfSystem } from '../../../geometry/coordinate-system.ts';
import { UNITS, UP_AXES } from '../../../geometry/frame.ts';
import { WORLD_AXES } from '../../../geometry/grid-frame.ts';
import { attributesOf, boundsOf, type Model } from '../../../geometry/layer.ts';
import { unpackMask } from '../../../geometry/voxel-dense.ts';
import { checkNotJoinedInto } from '../own-outputs.ts';
import { writeResult } from '../write-result.ts';
import type * as Api from './api.d.ts';
import { type Run, readAttribute, readIndices, readPositions, runWithin } from './arrays.ts';
import { checkChoice } from './check-choice.ts';
import type { JobQueue } from './job-queue.ts';

type Reader<T> = (range?: Api.Range) => Promise<T>;

/** What a caller holds of a model. It shares no object with the model, which tools go on using. `sources` are the paths that it was opened from. */
export function handleOf(queue: JobQueue, model: Model, warnings: string[], sources: string[]): Api.Model {
  const { data, units, up } = model;
  const reader =
    <T>(total: number, read: (store: StoreReader, run: Run) => Promise<T>): Reader<T> =>
    (range) =>
      queue.add(({ store }) => read(store, runWithin(total, range)));
  const indices = (total: number, ref: BlobRef, width: number): Reader<Uint32Array> =>
    reader(total, (store, run) => readIndices(store, ref, width, run));
  const common = {
    units,
    up,
    crs: summaryOfSystem(model.crs),
    bounds: structuredClone(boundsOf(data)),
    warnings,
    save: (path: string, options: Api.SaveOptions = {}) =>
      queue.add(async (job) => {
        checkChoice('toUnits', options.toUnits, UNITS.slice(1));
        checkChoice('toUp', options.toUp, UP_AXES);
        checkNotJoinedInto(path, sources);
        await writeResult(job, { ...model, summary: {} }, { ...options, output: path, force: true, sources });
        return { warnings: job.warnings };
      }, options),
  };
  const withAttributes = (total: number): typeof common & Pick<Api.Mesh, 'attributes' | 'attribute'> => ({
    ...common,
    attributes: attributesOf(data).map(({ name, components }) => ({ name, components })),
    attribute: (name, range) => reader(total, (store, run) => readAttribute(store, data, name, run))(range),
  });

  switch (data.kind) {
    case 'mesh':
      return {
        kind: data.kind,
        vertexCount: data.vertexCount,
        triangleCount: data.triangleCount,
        ...withAttributes(data.vertexCount),
        positions: reader(data.vertexCount, (store, run) => readPositions(store, data, run)),
        triangles: indices(data.triangleCount, data.indices, 3),
      };
    case 'cloud':
      return {
        kind: data.kind,
        pointCount: data.pointCount,
        ...withAttributes(data.pointCount),
        positions: reader(data.pointCount, (store, run) => readExactPoints(store, data, run)),
        sourceIndices: indices(data.pointCount, data.sourceIndices, 1),
      };
    case 'voxels': {
      const { voxelCount, dims, origin, voxelSize, axes = WORLD_AXES } = data;
      return {
        kind: data.kind,
        ...structuredClone({ voxelCount, dims, origin, voxelSize, axes }),
        ...withAttributes(dims[2]),
        mask: reader(dims[2], (store, { first, count }) => unpackMask(store, data, first, first + count)),
      };
    }
    case 'curves':
      return {
        kind: data.kind,
        nodeCount: data.nodeCount,
        edgeCount: data.measures.edges,
        ...withAttributes(data.nodeCount),
        positions: reader(data.nodeCount, (store, run) => readPositions(store, data, run)),
        edges: indices(data.measures.edges, data.edges, 2),
      };
    case 'cameras':
      return {
        kind: data.kind,
        ...common,
        cameras: structuredClone(data.cameras.map(({ name, centre, rotation }) => ({ name, centre, rotation }))),
      };
  }
}
