import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { CloudScan } from '../../geometry/cloud/scans.ts';
import { length } from '../../geometry/vector.ts';

/** How far from the middle of its points a scanner at zero may be, in diagonals of their box. */
const MAX_REACH = 5;

/**
 * Gives a newly read cloud its file's scans. Programs that write points already registered leave the pose at zero,
 * so a scanner there is believed only if the points are near.
 */
export function withScans(cloud: CloudData, scans: CloudScan[]): CloudData {
  const isNearZero = (bounds: Bounds): boolean => length(centreOf(bounds)) <= MAX_REACH * length(sizeOf(bounds));
  const mayBeAtZero = cloud.bounds !== null && isNearZero(cloud.bounds);
  const believed = scans.map(
    ({ pose, ...scan }): CloudScan => (pose && (mayBeAtZero || length(pose.position) > 0) ? { ...scan, pose } : scan),
  );
  return believed.length > 1 || believed[0]?.pose || believed[0]?.name ? { ...cloud, scans: believed } : cloud;
}
