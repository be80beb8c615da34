import type { CameraData } from '../../../compute/geometry/camera.ts';
import { dot, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';
import type { Entry } from '../comparison/contest.ts';
import { someOf } from '../flights.ts';
import source from './open3d_project.py?raw';
import { runPythonPeer } from './python.ts';

/** It does the same work for every camera, so a few are timed and scaled. It has no lens distortion. */
export function projectWithOpen3d(points: string, origin: Vec3, flight: CameraData): Entry | undefined {
  const [{ width, height, fx, fy, cx, cy }] = flight.lenses;
  const cameras = someOf(flight).cameras.map(({ centre, rotation }) => ({
    width,
    height,
    intrinsics: [
      [fx, 0, cx],
      [0, fy, cy],
      [0, 0, 1],
    ],
    extrinsics: [...rotation.map((axis) => [...axis, dot(axis, subtract(origin, centre))]), [0, 0, 0, 1]],
  }));
  const entry = runPythonPeer('Open3D', source, [points, `${points}.npy`, JSON.stringify({ origin, cameras })]);
  if (!entry) return undefined;
  const gain = flight.cameras.length / cameras.length;
  const wholeMs = (entry.wholeMs as number) + (gain - 1) * entry.facts.loopMs;
  return { ...entry, computeMs: gain * entry.computeMs, wholeMs, isScaled: true };
}
