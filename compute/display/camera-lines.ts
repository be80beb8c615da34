import { boundsOfPoints, diagonalOf } from '../geometry/bounds.ts';
import { type Camera, type CameraData, toWorld } from '../geometry/camera.ts';
import { add, length, scale, subtract, type Vec3 } from '../geometry/vector.ts';

export interface DrawnLines {
  origin: Vec3;
  /** Two ends for each line, relative to `origin`. */
  positions: Float32Array;
}

/** A wire pyramid for each camera, with a peak on the top edge of its image. */
export function cameraLines({ cameras, lenses }: CameraData): DrawnLines {
  const origin = cameras[0].centre;
  const size = pyramidSize(cameras);
  const ends = cameras.flatMap(({ centre, rotation, lens }) => {
    const { width, height, fx, fy, cx, cy } = lenses[lens];
    const apex = subtract(centre, origin);
    const depth = size / Math.max(1, width / fx);
    const at = (u: number, v: number): Vec3 =>
      add(apex, scale(toWorld(rotation, [(u * width - cx) / fx, (v * height - cy) / fy, 1]), depth));
    const corners = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)];
    const peak = at(0.5, -0.25);
    return [
      ...corners.flatMap((corner, i) => [apex, corner, corner, corners[(i + 1) % 4]]),
      at(0.35, 0),
      peak,
      peak,
      at(0.65, 0),
    ];
  });
  return { origin, positions: Float32Array.from(ends.flat()) };
}

/** The longer of a pyramid's depth and width: a fraction of the median distance from one station to the next. */
export function pyramidSize(cameras: Camera[]): number {
  const centres = cameras.map(({ centre }) => centre);
  const gaps = centres.slice(1).map((centre, i) => length(subtract(centre, centres[i])));
  const sorted = gaps.filter((gap) => gap > 0).sort((a, b) => a - b);
  // Most gaps in a rig's set are the centimetres between its own lenses.
  const withinRig = diagonalOf(boundsOfPoints(centres.flat())) / (50 * Math.sqrt(centres.length));
  const between = sorted.filter((gap) => gap > withinRig);
  const typical = 16 * between.length >= sorted.length ? between : sorted;
  return 0.4 * (typical[typical.length >> 1] ?? 1);
}
