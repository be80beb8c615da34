import type { Job } from '../../core/job.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { packLayers } from '../../geometry/voxel-dense.ts';
import { BRICK_SIDE, type GridFrame, INTENSITY, type VoxelData } from '../../geometry/voxel-grid.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { checkSide } from '../morphology/limits.ts';
import { ScalarVolume, type SharedVolume } from '../segmentation/scalar-volume.ts';
import { samplePlane } from './plane-samples.ts';
import type { Course, Station } from './stations.ts';

const FORMAT = { name: INTENSITY, type: 'float32', components: 1 } as const;

interface Slab {
  shared: SharedVolume;
  stations: Station[];
  side: number;
  pitch: number;
  /** For a place outside the scan. */
  blank: number;
  values: Float32Array;
}

export const SAMPLE_SECTIONS = defineLoop('straighten', ({ shared, stations, side, pitch, blank, values }: Slab) => {
  const volume = new ScalarVolume(shared);
  return (first, end) => {
    for (let z = first; z < end; z++) {
      const slice = samplePlane(
        volume,
        stations[z],
        side,
        pitch,
        values.subarray(z * side * side, (z + 1) * side * side),
      );
      for (let at = 0; at < slice.length; at++) if (Number.isNaN(slice[at])) slice[at] = blank;
    }
  };
});

/**
 * A straightened curved planar reformation (Kanitsar and others): slice z of the result is the scan's section square to
 * the line at the distance z along it, with the line at x = y = 0. Time is linear in the result's voxels.
 */
export async function straightened(
  job: Job,
  volume: ScalarVolume,
  course: Course,
  width: number,
  blank: number,
): Promise<VoxelData> {
  const pitch = Math.min(...volume.frame.voxelSize);
  const [side, depth] = [Math.ceil(width / pitch) | 1, Math.floor(course.length / pitch) + 1];
  const frame: GridFrame = {
    dims: [side, side, depth],
    origin: [(-side * pitch) / 2, (-side * pitch) / 2, -pitch / 2],
    voxelSize: [pitch, pitch, pitch],
  };
  checkSide(frame, frame);
  await job.store.needRoom(4 * side * side * depth);
  const all = course.stationsAt(
    Array.from({ length: depth }, (_, z) => z * pitch),
    2 * Math.max(...volume.frame.voxelSize),
  );
  const writer = new GridWriter(job.store, frame, [FORMAT]);
  const values = sharedArray(Float32Array, side * side * Math.min(depth, BRICK_SIDE));
  for (let z = 0; z < depth; z += BRICK_SIDE) {
    const stations = all.slice(z, z + BRICK_SIDE);
    const slab = { shared: volume.shared, stations, side, pitch, blank, values };
    await parallelFor(job, SAMPLE_SECTIONS, stations.length, slab, {
      stage: 'Straightening',
      progress: [z / depth, (z + stations.length) / depth],
    });
    await packLayers(writer, new Uint8Array(side * side * stations.length).fill(1), [{ format: FORMAT, values }]);
  }
  return writer.finish();
}
