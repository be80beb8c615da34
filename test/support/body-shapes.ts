// Kept apart from phantoms.ts, since the desktop's tests cannot load a SIMD module.
import { add, dot, length, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';

/** Below zero inside, and about the distance from the surface. */
export type Shape = (point: Vec3) => number;

export const ballAt =
  (centre: Vec3, radius: number): Shape =>
  (point) =>
    length(subtract(point, centre)) - radius;

export const either =
  (...shapes: Shape[]): Shape =>
  (point) =>
    Math.min(...shapes.map((shape) => shape(point)));

/** A straight vessel from `start` along `direction`, with a radius at each distance, and round ends. */
export function vessel(start: Vec3, direction: Vec3, reach: number, radiusAt: (distance: number) => number): Shape {
  const way = normalize(direction);
  return (point) => {
    const along = Math.max(0, Math.min(reach, dot(subtract(point, start), way)));
    return length(subtract(point, add(start, scale(way, along)))) - radiusAt(along);
  };
}

/** The factor on a radius that a smooth narrowing of `percent` gives. */
export const narrowing = (percent: number, at: number, reach: number) => (distance: number) =>
  Math.abs(distance - at) < reach ? 1 - (percent / 200) * (1 + Math.cos((Math.PI * (distance - at)) / reach)) : 1;
