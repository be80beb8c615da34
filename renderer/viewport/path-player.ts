import { create } from 'zustand';
import { add, normalize, scale, type Vec3 } from '../../compute/geometry/vector.ts';
import { viewer } from './editor-viewer.ts';
import type { Pose } from './orbit-camera.ts';

export interface ViewPath {
  title: string;
  /** Evenly spaced in time. */
  poses: Pose[];
  seconds: number;
}

/** `at` runs from 0 at the first pose to 1 at the last. */
export const usePathPlayer = create<{ path?: ViewPath; at: number; isPlaying: boolean }>(() => ({
  at: 0,
  isPlaying: false,
}));

let frame = 0;

/** Flies the view along a path, with a bar to pause, scrub and leave it. */
export function playPath(path: ViewPath): void {
  usePathPlayer.setState({ path, at: 0 });
  setPlaying(true);
}

export function setPlaying(isPlaying: boolean): void {
  cancelAnimationFrame(frame);
  const { path, at } = usePathPlayer.getState();
  usePathPlayer.setState({ isPlaying });
  if (!path || !isPlaying) return;
  const [from, start] = [at < 1 ? at : 0, performance.now()];
  const step = (): void => {
    const reached = Math.min(1, from + (performance.now() - start) / 1000 / path.seconds);
    seekPath(reached);
    if (reached < 1) frame = requestAnimationFrame(step);
    else setPlaying(false);
  };
  step();
}

export function seekPath(at: number): void {
  const { path } = usePathPlayer.getState();
  if (!path) return;
  usePathPlayer.setState({ at });
  viewer.lookThrough(poseAlong(path.poses, at), forgetPath);
}

function forgetPath(): void {
  setPlaying(false);
  usePathPlayer.setState({ path: undefined });
}

function poseAlong(poses: Pose[], at: number): Pose {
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
