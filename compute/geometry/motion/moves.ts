import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type BlobRef, getBlob, putBlob } from '../../core/store.ts';
import { boundsOfPoints } from '../bounds.ts';
import { withCoordinates } from '../build-mesh.ts';
import type { CameraData, Rotation } from '../camera.ts';
import type { CurveData, CurveExtent } from '../curves.ts';
import { type Axes, type GridFrame, WORLD_AXES } from '../grid-frame.ts';
import { loadCoordinates, type MeshData } from '../mesh.ts';
import { moveSparseModels } from '../sparse-model.ts';
import { add, scale } from '../vector.ts';
import type { VoxelData } from '../voxel-grid.ts';
import { moveAttributes } from './move-attributes.ts';
import { isMirroring, moved, movedBounds, movedTriples, type Similarity, turned } from './similarity.ts';

export async function moveMesh(job: Job, mesh: MeshData, motion: Similarity): Promise<MeshData> {
  const points = movedTriples(motion, await loadCoordinates(job.store, mesh));
  return {
    ...(await withCoordinates(job.store, mesh, points)),
    attributes: await moveAttributes(job, mesh.attributes, motion),
    ...(isMirroring(motion) && { indices: await turnedOver(job, mesh.indices) }),
  };
}

/** A mirrored mesh's triangles are turned over, to keep facing outwards. */
async function turnedOver({ store }: Job, blob: BlobRef): Promise<BlobRef> {
  const indices = await getBlob(store, blob, Uint32Array);
  return putBlob(
    store,
    indices.map((_, at) => indices[at + 2 - 2 * (at % 3)]),
  );
}

function movedFrame({ dims, origin, voxelSize, axes: before = WORLD_AXES }: GridFrame, motion: Similarity): GridFrame {
  const axes = before.map((axis) => turned(motion.rotation, axis)) as Axes;
  const isOblique = axes.some((axis, index) => axis[index] < 1 - 1e-15);
  return {
    dims,
    origin: moved(motion, origin),
    voxelSize: scale(voxelSize, motion.scale),
    axes: isOblique ? axes : undefined,
  };
}

export async function moveGrid(job: Job, grid: VoxelData, motion: Similarity): Promise<VoxelData> {
  return {
    ...grid,
    ...movedFrame(grid, motion),
    bounds: grid.bounds && movedBounds(motion, grid.bounds),
    ...(grid.attributes && { attributes: await moveAttributes(job, grid.attributes, motion) }),
  };
}

/** The file's word on where the cameras lie no longer holds, so it goes. */
export async function moveCameras(
  job: Job,
  { frame: _frame, ...set }: CameraData,
  motion: Similarity,
): Promise<CameraData> {
  if (isMirroring(motion)) throw new InputError('cameras cannot be mirrored, because their photos would be too');
  const cameras = set.cameras.map((camera) => ({
    ...camera,
    centre: moved(motion, camera.centre),
    rotation: camera.rotation.map((axis) => turned(motion.rotation, axis)) as Rotation,
  }));
  if (!set.sparseModels) return { ...set, cameras };
  const sparseModels = await moveSparseModels(job, set.sparseModels, (triples) => movedTriples(motion, triples));
  return { ...set, cameras, sparseModels };
}

/** `warp` moves the nodes, where `motion` is only near to what is wanted. */
export async function moveCurves(
  job: Job,
  curves: CurveData,
  motion: Similarity,
  warp?: (triples: Float64Array) => Float64Array,
): Promise<CurveData> {
  const { detail, criticalPoints, field } = curves;
  const origin = moved(motion, curves.origin);
  const load = async (blob: BlobRef): Promise<Float32Array> => {
    const offsets = await getBlob(job.store, blob, Float32Array);
    if (!warp) return new Float32Array(movedTriples({ ...motion, shift: [0, 0, 0] }, offsets));
    const points = warp(Float64Array.from(offsets, (value, at) => value + curves.origin[at % 3]));
    return Float32Array.from(points, (value, at) => value - origin[at % 3]);
  };
  const nodes = await load(curves.positions);
  const extentOf = ({ nodeCount, measures }: CurveExtent): CurveExtent => {
    const { min, max } = boundsOfPoints(nodes.subarray(0, 3 * nodeCount));
    return {
      nodeCount,
      bounds: { min: add(min, origin), max: add(max, origin) },
      measures: { ...measures, length: measures.length * motion.scale },
    };
  };
  return {
    ...curves,
    ...extentOf(curves),
    origin,
    positions: await putBlob(job.store, nodes),
    attributes: await moveAttributes(job, curves.attributes, motion),
    detail: detail && { ...detail, steps: detail.steps.map((step) => ({ ...step, ...extentOf(step) })) },
    criticalPoints: criticalPoints && {
      ...criticalPoints,
      positions: await putBlob(job.store, await load(criticalPoints.positions)),
    },
    field: field && { ...field, ...movedFrame(field, motion) },
  };
}
