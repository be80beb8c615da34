import type { ScannerPose } from '../../geometry/cloud/scans.ts';
import { WORLD_AXES } from '../../geometry/grid-frame.ts';
import { channelsNamed, SPHERICAL } from './scan-layout.ts';
import type { E57Scan } from './scans.ts';

/**
 * Where a scan's scanner stood. Clouds that no scanner made have poses too: one that does nothing, or that adds the
 * round offset of map coordinates. Such a pose counts only if something else in the file speaks of a scanner.
 */
export function scannerPoseOf(scan: E57Scan, all: E57Scan[]): ScannerPose | undefined {
  const isScanned =
    scan.namesSensor ||
    channelsNamed(scan, SPHERICAL) ||
    scan.channels.some(({ name, maximum }) => name === 'rowIndex' && maximum > 0);
  // Scans are often registered to the first one, whose pose then does nothing.
  if (!isScanned && !isPlaced(scan) && !(scan.statesPose && all.some(isPlaced))) return undefined;
  return scan.pose ?? { rotation: WORLD_AXES, position: [0, 0, 0] };
}

function isPlaced({ pose }: E57Scan): boolean {
  if (!pose) return false;
  const [x, y, z] = pose.position;
  const isTurned = pose.rotation.some((row, axis) => row[axis] < 1);
  const isRound = [x, y, z].every(Number.isInteger) && (z === 0 || (x % 100 === 0 && y % 100 === 0));
  return isTurned || !isRound || Math.hypot(x, y) < 1000;
}
