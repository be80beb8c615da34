// Which scan each point of a cloud is from, and where its scanner stood.
import type { Rotation } from '../camera.ts';
import { transposed } from '../camera.ts';
import { isMirroring, moved, type Similarity, turned } from '../motion/similarity.ts';
import { scale, type Vec3 } from '../vector.ts';

/** Takes a point from the scanner's own axes to the cloud's. */
export interface ScannerPose {
  /** By rows. */
  rotation: Rotation;
  position: Vec3;
}

/** The points whose source indices run from `first` up to the next scan's. Tools keep those, so a scan needs no column. */
export interface CloudScan {
  first: number;
  name?: string;
  /** Absent where the file does not say where the scanner stood. */
  pose?: ScannerPose;
}

/** The place in `scans` of the one that a point is from. */
export function scanIndexOf(scans: readonly CloudScan[], sourceIndex: number): number {
  let low = 0;
  for (let high = scans.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if (scans[middle].first <= sourceIndex) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** `move` gives a scanner's new place, where the motion only stands for a map that bends. */
export function movedScans(
  scans: readonly CloudScan[],
  motion: Similarity,
  move = (place: Vec3): Vec3 => moved(motion, place),
): CloudScan[] {
  return scans.map((scan) => {
    if (!scan.pose) return scan;
    const axes = transposed(scan.pose.rotation).map((axis) => turned(motion.rotation, axis)) as Rotation;
    // A pose has to stay a rotation, so a mirrored scanner is taken to have turned the other way.
    if (isMirroring(motion)) axes[1] = scale(axes[1], -1);
    return { ...scan, pose: { rotation: transposed(axes), position: move(scan.pose.position) } };
  });
}

/** The scans of joined clouds. Cloud `i` has the source indices from `starts[i]` up to `starts[i + 1]`. */
export function joinedScans(parts: readonly (CloudScan[] | undefined)[], starts: readonly number[]): CloudScan[] {
  return parts.flatMap((scans = [{ first: 0 }], part) =>
    scans
      .map((scan) => ({ ...scan, first: starts[part] + scan.first }))
      .filter(({ first }) => first < starts[part + 1]),
  );
}
