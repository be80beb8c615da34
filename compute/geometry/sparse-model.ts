import type { Job } from '../core/job.ts';
import { type BlobRef, BlobWriter } from '../core/store.ts';
import type { Report } from './report.ts';

/** Of `keypoints` and of `positions`, which have three float64 for each element. */
export const TRIPLE_BYTES = 24;
export const POINT_FIELDS = 4;
/** The point of a keypoint that has none. */
export const NO_POINT = -1;
const RUN_POINTS = 2 ** 16;

/** A reconstruction's own 3D points and their observations. They go with its cameras, so that it can be written whole. */
export interface SparseModel {
  /** Where its cameras and lenses start in the set, which may have been merged from several. */
  firstCamera: number;
  firstLens: number;
  /** Each camera's id and count of keypoints, and each lens's id and model, in COLMAP. Empty for another program's. */
  images: { id: number; keypoints: number }[];
  lenses: { id: number; model: string }[];
  /** x and y in pixels and the id of a point, for one image after another. */
  keypoints: BlobRef;
  pointCount: number;
  /** The greatest that a point or a keypoint names. */
  lastPointId: number;
  /** x, y, z. */
  positions: BlobRef;
  /** Four float64 for each point: its id, its colour as 0xRRGGBB, its error in pixels and the length of its track. */
  points: BlobRef;
  /** Two uint32 for each observation, one track after another: an image's id and the index of a keypoint in it. */
  tracks: BlobRef;
}

export function sparseReport(models: readonly SparseModel[] = []): Report {
  const tiePoints = models.reduce((sum, { pointCount }) => sum + pointCount, 0);
  const observations = models.reduce((sum, { tracks }) => sum + tracks.bytes / 8, 0);
  return tiePoints > 0 ? { tiePoints, observations } : {};
}

/** The models with their points elsewhere. `move` takes and gives x, y, z triples. */
export async function moveSparseModels(
  job: Job,
  models: readonly SparseModel[],
  move: (triples: Float64Array) => Float64Array,
): Promise<SparseModel[]> {
  const moved: SparseModel[] = [];
  for (const model of models) {
    const writer = await BlobWriter.create(job.store);
    for (let first = 0; first < model.pointCount; first += RUN_POINTS) {
      await job.advance('Moving points', first / model.pointCount);
      const run = new Float64Array(3 * Math.min(RUN_POINTS, model.pointCount - first));
      await job.store.read(model.positions.blob, TRIPLE_BYTES * first, run);
      await writer.append(move(run));
    }
    moved.push({ ...model, positions: writer.ref });
  }
  return moved;
}
