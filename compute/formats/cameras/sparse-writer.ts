import { BlobWriter, type Store } from '../../core/store.ts';
import { POINT_FIELDS, type SparseModel } from '../../geometry/sparse-model.ts';
import type { TiePoints } from './tie-points.ts';

/** What COLMAP writes for an error that was not measured. */
export const UNKNOWN_ERROR = -1;

/** Stores a reconstruction's keypoints and points as they are read. */
export class SparseWriter {
  private pointCount = 0;
  private lastPointId = 0;

  private constructor(private readonly blobs: Record<'keypoints' | 'positions' | 'points' | 'tracks', BlobWriter>) {}

  static async create(store: Store): Promise<SparseWriter> {
    const blob = (): Promise<BlobWriter> => BlobWriter.create(store);
    return new SparseWriter({
      keypoints: await blob(),
      positions: await blob(),
      points: await blob(),
      tracks: await blob(),
    });
  }

  /** The next image's, as x, y and a point's id. */
  async addKeypoints(triples: Float64Array): Promise<void> {
    for (let at = 2; at < triples.length; at += 3) this.lastPointId = Math.max(this.lastPointId, triples[at]);
    await this.blobs.keypoints.append(triples);
  }

  async addPoints(runs: AsyncIterable<TiePoints>): Promise<void> {
    for await (const { positions, colors, observed } of runs) {
      const rgb = Uint8ClampedArray.from(colors);
      const points = new Float64Array((POINT_FIELDS * positions.length) / 3);
      for (let point = 0, at = 0; at < points.length; point++) {
        const id = observed?.ids[point] ?? this.pointCount + point + 1;
        this.lastPointId = Math.max(this.lastPointId, id);
        points[at++] = id;
        points[at++] = (rgb[3 * point] << 16) | (rgb[3 * point + 1] << 8) | rgb[3 * point + 2];
        points[at++] = observed?.errors[point] ?? UNKNOWN_ERROR;
        points[at++] = observed?.trackLengths[point] ?? 0;
      }
      this.pointCount += positions.length / 3;
      await this.blobs.positions.append(Float64Array.from(positions));
      await this.blobs.points.append(points);
      await this.blobs.tracks.append(Uint32Array.from(observed?.tracks ?? []));
    }
  }

  finish(images: SparseModel['images'] = [], lenses: SparseModel['lenses'] = []): SparseModel {
    const { pointCount, lastPointId, blobs } = this;
    return {
      firstCamera: 0,
      firstLens: 0,
      images,
      lenses,
      keypoints: blobs.keypoints.ref,
      pointCount,
      lastPointId,
      positions: blobs.positions.ref,
      points: blobs.points.ref,
      tracks: blobs.tracks.ref,
    };
  }
}
