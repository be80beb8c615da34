import { add, normalize, scale, type Vec3 } from '../../compute/geometry/vector.ts';
import { viewer } from './editor-viewer.ts';
import type { ViewPose } from './orbit-camera.ts';
import { useViewStatus, type ViewPath } from './view-status.ts';

let animation = 0;

/** Flies the view along a path from `start`, with a bar to pause, scrub and leave it. */
export function playPath(path: ViewPath, start = 0): void {
  const startTime = performance.now();
  const step = (): void => {
    const reached = Math.min(1, start + (performance.now() - startTime) / 1000 / path.seconds);
    seekPath(path, reached, reached < 1);
    if (reached < 1) animation = requestAnimationFrame(step);
  };
  step();
}

/** Puts the view at a fraction of the way along a path. */
export function seekPath(path: ViewPath, at: number, isPlaying = false): void {
  cancelAnimationFrame(animation);
  viewer.lookThrough(poseAlong(path.poses, at), forgetPath);
  useViewStatus.setState({ flight: { path, at, isPlaying } });
}

function forgetPath(): void {
  cancelAnimationFrame(animation);
  useViewStatus.setState({ flight: undefined });
}

function poseAlong(poses: ViewPose[], at: number): ViewPose {
  const place = at * (poses.length - 1);
  const [from, to, fraction] = [poses[Math.floor(place)], poses[Math.ceil(place)], place % 1];
  const between = (part: 'eye' | 'forward' | 'up'): Vec3 =>
    add(scale(from[part], 1 - fraction), scale(to[part], fraction));
  return {
    eye: between('eye'),
    forward: normalize(between('forward')),
    up: normalize(between('up')),
    fieldOfView: from.fieldOfView,
  };
}
