import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { PLACED_POINTS, PlacedPoints } from '../visibility/placed-points.ts';
import { Projector } from '../visibility/projector.ts';
import type { VisibilityMask } from '../visibility/visibility.ts';
import { Footprints, type OpenPhoto, PhotoSampler } from './sampler.ts';
import type { Target } from './target.ts';
import { floatsFor, ViewRecords } from './view-records.ts';
import { fadeAtBorder, fadeAtDepthEdges, weighViews } from './weights.ts';

/** The points of a chunk that one photo sees. Its arrays are in shared memory. */
export interface ChunkView extends Pick<VisibilityMask, 'mask' | 'clearances'> {
  photo: number;
  chunk: Chunk;
  positions: Float32Array;
  normals: Float32Array;
  /** Where the record of each run starts, and last where they end. */
  starts: number[];
}

interface Sampling {
  target: Target;
  /** Distances are measured in this, which keeps weights within float32 at any scale. */
  unit: number;
  photos: Record<number, OpenPhoto>;
  views: ChunkView[];
  words: Int32Array;
}

/** Writes the records of each view. */
export const SAMPLE_VIEWS = defineLoop('sample-views', ({ target, unit, photos, views, words }: Sampling) => {
  const records = new ViewRecords(words, target);
  const [placed, footprints] = [new PlacedPoints(), new Footprints()];
  const [weights, values] = [new Float32Array(PLACED_POINTS), new (floatsFor(target))(target.bands * PLACED_POINTS)];
  const [weightBits, colors] = [new Int32Array(weights.buffer), new Int32Array(PLACED_POINTS)];
  const projectors = new Map<number, Projector>();
  return (first, end) => {
    for (const view of views.slice(first, end)) {
      const { chunk, positions, normals, mask, starts } = view;
      const { camera, lens } = photos[view.photo];
      const projector = projectors.get(camera.lens) ?? new Projector(lens);
      projectors.set(camera.lens, projector);
      const sampler = new PhotoSampler(photos[view.photo], target, footprints);
      for (let run = 0; run + 1 < starts.length; run++) {
        if (starts[run] === starts[run + 1]) continue;
        placed.place({ chunk, positions }, { cameraView: { camera, projector }, mask }, PLACED_POINTS * run);
        if (records.isPacked) sampler.samplePacked(placed, values, colors);
        else sampler.sample(placed, values);
        weighViews({ origin: chunk.origin, positions, normals }, camera, unit, placed, weights);
        fadeAtBorder(lens, placed, weights);
        fadeAtDepthEdges(view, placed, weights);
        if (records.isPacked) records.writePacked(starts[run], view.photo, placed, weightBits, colors);
        else records.write(starts[run], view.photo, placed, weights, values);
      }
    }
  };
});
