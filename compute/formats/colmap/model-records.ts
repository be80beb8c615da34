// A camera set as the records of a COLMAP model, whichever form they are then written in.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type CameraData, quaternionOfRotation } from '../../geometry/camera.ts';
import type { Lens } from '../../geometry/lens.ts';
import { NO_POINT, POINT_FIELDS, type SparseModel, TRIPLE_BYTES } from '../../geometry/sparse-model.ts';
import { dot } from '../../geometry/vector.ts';
import type { ByteSink } from '../io/files.ts';
import { modelOfLens } from './lens-models.ts';

const RUN_POINTS = 2 ** 13;

export type ModelSinks = Record<'cameras' | 'images' | 'points', ByteSink>;

export interface LensRecord {
  id: number;
  lens: Lens;
  model: string;
  parameters: number[];
}

export interface ImageRecord {
  id: number;
  /** A quaternion and a translation. */
  pose: number[];
  lensId: number;
  name: string;
  /** x, y and a point's id. */
  keypoints: Float64Array;
}

export interface PointRecord {
  id: number;
  position: Float64Array;
  color: number[];
  error: number;
  /** An image's id and a keypoint's index, for each observation. */
  track: number[];
}

/** Ids are those that were read. After a merge, each model's follow on from those of the one before. */
export class ModelRecords {
  readonly lenses: LensRecord[];
  readonly imageCount: number;
  readonly pointCount: number;
  private readonly models: SparseModel[];
  private readonly imageIds: number[];
  private readonly pointOffsets: number[];

  constructor(
    private readonly job: Job,
    private readonly set: CameraData,
  ) {
    const models = set.sparseModels ?? [];
    const lensIds = idsOf(
      set.lenses.length,
      models.map(({ firstLens, lenses }) => [firstLens, lenses]),
    );
    const named = new Map(
      models.flatMap(({ firstLens, lenses }) => lenses.map(({ model }, at) => [firstLens + at, model])),
    );
    this.lenses = set.lenses.map((lens, index) => {
      const [model, parameters] = modelOfLens(lens, named.get(index));
      return { id: lensIds[index], lens, model, parameters };
    });
    this.models = models;
    this.imageCount = set.cameras.length;
    this.imageIds = idsOf(
      this.imageCount,
      models.map(({ firstCamera, images }) => [firstCamera, images]),
    );
    this.pointCount = models.reduce((sum, { pointCount }) => sum + pointCount, 0);
    this.pointOffsets = models.map((_, index) =>
      models.slice(0, index).reduce((sum, { lastPointId }) => sum + lastPointId + 1, 0),
    );
  }

  async *images(): AsyncGenerator<ImageRecord> {
    const { job, models } = this;
    const bytesRead = models.map(() => 0);
    for (const [index, { name, lens, centre, rotation }] of this.set.cameras.entries()) {
      await job.advance('Writing images', index / this.imageCount);
      const owner = models.findIndex(({ firstCamera, images }) => images[index - firstCamera]);
      const model: SparseModel | undefined = models[owner];
      const keypoints = new Float64Array(3 * (model?.images[index - model.firstCamera].keypoints ?? 0));
      if (model && keypoints.length > 0) {
        await job.store.read(model.keypoints.blob, bytesRead[owner], keypoints);
        bytesRead[owner] += keypoints.byteLength;
      }
      for (let at = 2; at < keypoints.length; at += 3)
        if (keypoints[at] !== NO_POINT) keypoints[at] += this.pointOffsets[owner];
      const pose = [...quaternionOfRotation(rotation), ...rotation.map((row) => -dot(row, centre))];
      yield { id: this.imageIds[index], pose, lensId: this.lenses[lens].id, name, keypoints };
    }
  }

  /** A run at a time. A track loses any image that its model no longer listed, which COLMAP would stop at. */
  async *points(): AsyncGenerator<PointRecord[]> {
    const { store } = this.job;
    for (const [index, model] of this.models.entries()) {
      const imageIds = new Map(model.images.map(({ id }, at) => [id, this.imageIds[model.firstCamera + at]]));
      for (let first = 0, bytesRead = 0; first < model.pointCount; first += RUN_POINTS) {
        await this.job.advance('Writing points', (index + first / model.pointCount) / this.models.length);
        const count = Math.min(RUN_POINTS, model.pointCount - first);
        const [positions, fields] = [new Float64Array(3 * count), new Float64Array(POINT_FIELDS * count)];
        await store.read(model.positions.blob, TRIPLE_BYTES * first, positions);
        await store.read(model.points.blob, 8 * POINT_FIELDS * first, fields);
        const lengths = fields.filter((_, at) => at % POINT_FIELDS === POINT_FIELDS - 1);
        const observations = lengths.reduce((sum, length) => sum + length, 0);
        if (lengths.some((length) => length >>> 0 !== length) || bytesRead + 8 * observations > model.tracks.bytes)
          throw new InputError("the reconstruction's tracks are damaged");
        const tracks = new Uint32Array(2 * observations);
        await store.read(model.tracks.blob, bytesRead, tracks);
        bytesRead += tracks.byteLength;

        let at = 0;
        yield Array.from(lengths, (length, point) => {
          const [id, rgb, error] = fields.subarray(POINT_FIELDS * point, POINT_FIELDS * (point + 1));
          const track: number[] = [];
          for (const end = at + 2 * length; at < end; at += 2) {
            const image = imageIds.get(tracks[at]);
            if (image !== undefined) track.push(image, tracks[at + 1]);
          }
          const [position, color] = [
            positions.subarray(3 * point, 3 * point + 3),
            [rgb >> 16, (rgb >> 8) & 255, rgb & 255],
          ];
          return { id: id + this.pointOffsets[index], position, color, error, track };
        });
      }
    }
  }
}

/** An id for each of `count` items. Each run has the place of its first item and the ids that it came with. */
function idsOf(count: number, runs: [first: number, items: { id: number }[]][]): number[] {
  const ids: number[] = [];
  let last = 0;
  for (const [first, items] of runs) {
    const offset = ids.length === 0 ? 0 : last + Number(items.some(({ id }) => id === 0));
    for (const [at, { id }] of items.entries()) {
      ids[first + at] = offset + id;
      last = Math.max(last, offset + id);
    }
  }
  return Array.from({ length: count }, (_, index) => ids[index] ?? ++last);
}
